import type { ComponentChildren } from "preact";
import { Link } from "../address/link";
import { useAddress } from "../address/navigation";
import { QUESTIONS, viewOf } from "../shell/views";
import { Icon } from "../ui/icon";
import { Notice } from "../ui/notice";
import { openFiles, openSample } from "./adding";
import { pickFiles, pickFolder, pickLiveFolder } from "./pickers";

/** The chosen one is answered first when a log has opened. */
function Questions() {
  const current = viewOf(useAddress());
  return (
    <nav class="questions" aria-label="Questions">
      {QUESTIONS.map(({ title, answer, views }) => (
        <Link key={title} to={{ view: views[0] }} aria-current={views.includes(current) || undefined}>
          <strong>{title}</strong>
          <span class="muted">{answer}</span>
        </Link>
      ))}
    </nav>
  );
}

/** The first screen. `children` say why the last file did not open. */
export function Welcome({ children }: { children?: ComponentChildren }) {
  const awaited = useAddress().get("log");
  return (
    <main class="welcome">
      <div>
        <h1>Ask a binlog what went wrong</h1>
        <p class="lead">It names the cause, and writes the repair. For MySQL, Percona Server and MariaDB.</p>
      </div>
      {children}
      {awaited === null ? (
        <Questions />
      ) : (
        <div class="boxed" role="status">
          <Notice severity="info" title={`This link is for ${awaited}.`}>
            <p>A link holds no data. Open your copy of that log to see what it shows.</p>
          </Notice>
        </div>
      )}
      <div class="drop-zone">
        <Icon name="file" />
        <h2>Drop binlogs or a folder here</h2>
        <p class="muted">
          Binary or relay logs of any size, also compressed, in tar or zip, or encrypted, with their key file.
          Add a schema dump for column names.
        </p>
        <div class="row">
          <button type="button" class="primary" onClick={pickFiles}>
            Choose files
          </button>
          <button type="button" onClick={pickFolder}>
            Choose a folder
          </button>
          {window.showDirectoryPicker && (
            <button type="button" onClick={pickLiveFolder}>
              Follow a folder
            </button>
          )}
          <button type="button" onClick={() => void openSample()}>
            Try a sample
          </button>
        </div>
        <p class="muted privacy">
          <Icon name="lock" /> Read in this tab. Your file never leaves this machine.
        </p>
      </div>
      <button type="button" class="quiet" onClick={() => void openFiles({ files: [] })}>
        No log at hand? Explore the reorder buffer without one <Icon name="next" />
      </button>
    </main>
  );
}
