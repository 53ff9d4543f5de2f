import { extname, posix } from "node:path";
import { hashSource, policyTag, withHeadTags } from "./policy.ts";

/** The site's files by their path in it. */
export type Site = Map<string, Buffer>;

const MEDIA_TYPES: Partial<Record<string, string>> = {
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

export function contentOf(site: Site, path: string): Buffer {
  const content = site.get(posix.normalize(path));
  if (!content) throw new Error(`${path} is not among the built files`);
  return content;
}

function dataUrl(site: Site, path: string): string {
  const type = MEDIA_TYPES[extname(path)] ?? "application/octet-stream";
  return `data:${type};base64,${contentOf(site, path).toString("base64")}`;
}

function findTag(html: string, pattern: RegExp): { tag: string; path: string } {
  const [tag, path] = pattern.exec(html) ?? [];
  if (tag === undefined || path === undefined) throw new Error(`index.html has no match for ${pattern}`);
  return { tag, path };
}

/** Folds the site into one HTML file: the script and styles inline, other assets as data: URLs. */
export function oneFilePage(site: Site): string {
  const html = contentOf(site, "index.html").toString();
  const scriptTag = findTag(html, /<script type="module"[^>]* src="([^"]+)"><\/script>/);
  const styleTag = findTag(html, /<link rel="stylesheet"[^>]* href="([^"]+)">/);
  const icon = findTag(html, /(?<=<link rel="icon" href=")([^"]+)/);

  const style = contentOf(site, styleTag.path).toString();
  const script = contentOf(site, scriptTag.path)
    .toString()
    .replace(/\.\/assets\/[\w-]+\.(?:wasm|binlog)/g, (path) => dataUrl(site, path))
    // Either of these would end the script element, or change how its end is found.
    .replace(/<(?=\/script|!--)/gi, "\\x3C");

  const policy = policyTag({
    script: hashSource(script),
    style: hashSource(style),
    assets: "data:",
    worker: "blob:",
  });
  return withHeadTags(html, policy)
    .replace(icon.tag, () => dataUrl(site, icon.path))
    .replace(styleTag.tag, () => `<style>${style}</style>`)
    .replace(scriptTag.tag, () => `<script type="module">${script}</script>`);
}
