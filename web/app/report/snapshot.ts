// The report runs no script and can load nothing, wherever it is opened.
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

function styleSheets(): string {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  return rules.map((rule) => rule.cssText).join("\n");
}

/** Resolves once no part of `root` is waiting for the engine. */
export function settled(root: HTMLElement): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      if (root.querySelector('[aria-busy="true"]')) return;
      changes.disconnect();
      resolve();
    };
    const changes = new MutationObserver(check);
    changes.observe(root, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
    check();
  });
}

/** A self-contained HTML document that looks like `root`, with its charts as images and no live controls. */
export function snapshot(root: HTMLElement, title: string): string {
  const page = document.implementation.createHTMLDocument(title);
  const append = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag) =>
    page.head.appendChild(page.createElement(tag));
  page.documentElement.lang = "en";
  page.documentElement.dataset.theme = "light";
  page.head.prepend(page.createElement("meta"));
  page.head.firstElementChild?.setAttribute("charset", "utf-8");
  Object.assign(append("meta"), { httpEquiv: "Content-Security-Policy", content: POLICY });
  Object.assign(append("meta"), { name: "viewport", content: "width=device-width, initial-scale=1" });

  const copy = page.body.appendChild(page.importNode(root, true));
  const frames = copy.querySelectorAll(".chart-frame");
  root.querySelectorAll<HTMLElement>(".chart-canvas").forEach((chart, index) => {
    const image = page.createElement("img");
    image.alt = chart.dataset.label ?? "";
    image.src = chart.querySelector("canvas")?.toDataURL() ?? "";
    frames[index]?.replaceWith(image);
  });
  for (const link of copy.querySelectorAll("a")) {
    const text = Object.assign(page.createElement("span"), { className: link.className });
    text.append(...link.childNodes);
    link.replaceWith(text);
  }
  for (const pager of copy.querySelectorAll(".pager > :first-child"))
    pager.append("; the rest are left out of this report");
  for (const button of copy.querySelectorAll("button")) button.tabIndex = -1;
  // The page's own policy forbids making a style element, even in this document, so it is added as text.
  const html = page.documentElement.outerHTML.replace(
    "</head>",
    () => `<style>${styleSheets()}</style></head>`,
  );
  return `<!doctype html>\n${html}`;
}
