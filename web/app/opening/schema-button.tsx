import { FileButton } from "../ui/file-button";
import { Icon } from "../ui/icon";
import { addDumps } from "./session";

export function SchemaButton() {
  return (
    <FileButton onPick={(file) => void addDumps([file])}>
      <Icon name="file" /> Add a schema dump
    </FileButton>
  );
}
