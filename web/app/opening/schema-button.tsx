import { FileButton } from "../ui/file-button";
import { Icon } from "../ui/icon";
import { addDumps } from "./adding";

export function SchemaButton() {
  return (
    <FileButton onPick={(file) => void addDumps([file])}>
      <Icon name="file" /> Add a schema dump
    </FileButton>
  );
}

export function SchemaTimeButtons() {
  return (
    <span class="row">
      {(["before", "after"] as const).map((time) => (
        <button key={time} type="button" onClick={() => void addDumps([], { schemaTime: time })}>
          The dump is from {time} the log
        </button>
      ))}
    </span>
  );
}
