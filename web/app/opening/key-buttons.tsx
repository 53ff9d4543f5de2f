import { useState } from "preact/hooks";
import { FileButton } from "../ui/file-button";
import { Icon } from "../ui/icon";
import { addKeys, addPassphrase } from "./adding";

export function KeyButton() {
  return (
    <FileButton onPick={(file) => void addKeys([file])}>
      <Icon name="lock" /> Add the key file
    </FileButton>
  );
}

/** Not a form, so that the browser does not offer to store the passphrase. */
export function PassphraseField() {
  const [typed, setTyped] = useState("");
  const unlock = () => void addPassphrase(typed);
  return (
    <span class="row">
      <input
        type="password"
        aria-label="Passphrase"
        autocomplete="off"
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && unlock()}
      />
      <button type="button" onClick={unlock}>
        Unlock
      </button>
      <FileButton onPick={(file) => void addPassphrase(file)}>Take it from a file</FileButton>
    </span>
  );
}
