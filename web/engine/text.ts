/** Decodes text for `crates/encoding`. The page uses the browser's decoder. The package has its own, as Node's maps some characters wrongly. */

import { TextDecoder } from "@exodus/bytes/encoding-browser.js";

const exact = new Map<string, InstanceType<typeof TextDecoder>>();

/** Undefined if the bytes are malformed. */
export function decodeExactly(encoding: string, bytes: Uint8Array): string | undefined {
  const decoder = exact.get(encoding) ?? new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  // Some browsers' decoders keep a malformed sequence's start for their next call.
  exact.delete(encoding);
  try {
    const text = decoder.decode(bytes);
    exact.set(encoding, decoder);
    return text;
  } catch {
    return undefined;
  }
}

export class TextStream {
  private readonly decoder: InstanceType<typeof TextDecoder>;

  constructor(encoding: string) {
    this.decoder = new TextDecoder(encoding);
  }

  /** No bytes end the text. */
  push(bytes: Uint8Array): string {
    return this.decoder.decode(bytes, { stream: bytes.length > 0 });
  }
}
