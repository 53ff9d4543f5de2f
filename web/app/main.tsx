import { render } from "preact";
import { keepOffline } from "./offline/updates";
import { warmEngine } from "./opening/engine";
import { session } from "./opening/state";
import { App } from "./shell/app";
import { followSystemTheme } from "./shell/theme";
import "./styles/index.css";

warmEngine();
followSystemTheme();
render(<App />, document.getElementById("app") ?? document.body);
void keepOffline(() => session.value.state === "reading");
