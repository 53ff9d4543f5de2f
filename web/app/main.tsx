import { render } from "preact";
import { keepOffline } from "./offline/updates";
import { warmEngine } from "./opening/engine";
import { rehearse } from "./opening/rehearsal";
import { whileIdle } from "./opening/session";
import { App } from "./shell/app";
import { followSystemTheme } from "./shell/theme";
import "./styles/index.css";

warmEngine();
followSystemTheme();
render(<App />, document.getElementById("app") ?? document.body);
// A failure in it will recur with the real log, and be shown then.
rehearse(whileIdle()).catch(() => undefined);
void keepOffline();
