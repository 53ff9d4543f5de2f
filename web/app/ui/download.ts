/** Browsers read the Blob after the click, so its URL has to outlive it. */
const URL_LIFETIME_MILLIS = 60_000;

export function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, URL_LIFETIME_MILLIS);
}
