import { createHash } from "node:crypto";

interface Sources {
  script: string;
  style: string;
  /** Where the engine and the sample are fetched from. */
  assets: string;
  worker: string;
}

/** No directive names another origin, which is what keeps a log on its machine. */
export function policyTag({ script, style, assets, worker }: Sources): string {
  const directives = [
    "default-src 'none'",
    `script-src ${script} 'wasm-unsafe-eval'`,
    `style-src ${style}`,
    `worker-src ${worker}`,
    `connect-src ${assets}`,
    `img-src ${assets}`,
    `manifest-src ${assets}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<meta http-equiv="Content-Security-Policy" content="${directives.join("; ")}" />`;
}

export function hashSource(inline: string): string {
  return `'sha256-${createHash("sha256").update(inline).digest("base64")}'`;
}

/** A policy governs only what follows it, so it goes right after the charset. */
export function withHeadTags(html: string, ...tags: string[]): string {
  return html.replace(/<meta charset[^>]*>/, (charset) => [charset, ...tags].join("\n    "));
}
