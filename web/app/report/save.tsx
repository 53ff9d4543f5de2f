import { render } from "preact";
import { type Opened, OpenedContext } from "../opening/opened";
import { download } from "../ui/download";
import { afterTurns } from "../ui/turns";
import { Report, type ReportOptions } from "./report";
import { settled, snapshot } from "./snapshot";

/** Draws the report out of sight with the page's own components, and saves what they drew. */
export async function saveReport(opened: Opened, options: ReportOptions): Promise<void> {
  const stage = document.body.appendChild(document.createElement("div"));
  stage.className = "report-stage";
  stage.dataset.theme = "light";
  stage.inert = true;
  const root = stage.appendChild(document.createElement("main"));
  root.className = "report stack";
  try {
    render(
      <OpenedContext.Provider value={opened}>
        <Report {...options} />
      </OpenedContext.Provider>,
      root,
    );
    await settled(root);
    await new Promise<void>((resolve) => afterTurns(resolve));
    const name = opened.whole.files[0]?.name ?? "binlog";
    const html = snapshot(root, `${name} · binlogscope report`);
    download(`${name}.report.html`, new Blob([html], { type: "text/html" }));
  } finally {
    render(null, root);
    stage.remove();
  }
}
