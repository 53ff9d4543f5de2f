/** The runtime's AES, which uses the processor's own instructions. Wasm has none. */

import type { Bytes } from "../messages.ts";

export class Aes {
  private last: { name: string; secret: Bytes; key: CryptoKey } | undefined;

  /** Rejects where the runtime lacks the cipher: on a page from plain HTTP, or for some key lengths. */
  async decrypt(secret: Bytes, isCbc: boolean, iv: Bytes, bytes: Bytes): Promise<ArrayBuffer> {
    const cipher = isCbc ? { name: "AES-CBC", iv } : { name: "AES-CTR", counter: iv, length: 128 };
    const { name } = cipher;
    if (this.last?.name === name && this.last.secret.join() === secret.join())
      return crypto.subtle.decrypt(cipher, this.last.key, bytes);

    // The arguments lie in wasm memory, which may move while this waits.
    const copies = [secret.slice(), isCbc, iv.slice(), bytes.slice()] as const;
    const key = await crypto.subtle.importKey("raw", secret, name, false, ["decrypt"]);
    this.last = { name, secret: copies[0], key };
    return this.decrypt(...copies);
  }
}
