import type { ComponentChildren } from "preact";
import { Icon } from "../ui/icon";
import { pickFiles, pickFolder } from "./pickers";
import { openFiles, openSample } from "./session";

const PROMISES = [
  [
    "What happened",
    "Throughput, the largest and longest transactions, the busiest tables, and every changed row.",
  ],
  ["What it does downstream", "Spills in a reorder buffer, lag on a replica, memory in a CDC pipeline."],
  ["How to get back", "Safe cut points, XA transactions in doubt, undo SQL and binlog slices."],
];

/** The first screen. `children` say why the last file did not open. */
export function Welcome({ children }: { children?: ComponentChildren }) {
  return (
    <main class="welcome">
      <div>
        <h1>See what is in a binlog</h1>
        <p class="lead">
          And what it will do to the systems downstream. For MySQL, Percona Server and MariaDB.
        </p>
      </div>
      {children}
      <div class="drop-zone">
        <Icon name="file" />
        <h2>Drop binlogs or a folder here</h2>
        <p class="muted">
          Binary or relay logs of any size, plain or in gzip or zstd. Add a schema dump (.sql) for column
          names.
        </p>
        <div class="row">
          <button type="button" class="primary" onClick={pickFiles}>
            Choose files
          </button>
          <button type="button" onClick={pickFolder}>
            Choose a folder
          </button>
          <button type="button" onClick={() => void openSample()}>
            Try a sample
          </button>
        </div>
        <p class="muted privacy">
          <Icon name="lock" /> Read in this tab. Your file never leaves this machine.
        </p>
      </div>
      <div class="promises">
        {PROMISES.map(([title, text]) => (
          <section key={title}>
            <h2>{title}</h2>
            <p class="muted">{text}</p>
          </section>
        ))}
      </div>
      <button type="button" class="quiet" onClick={() => void openFiles([])}>
        No log at hand? Explore the reorder buffer without one <Icon name="next" />
      </button>
    </main>
  );
}
