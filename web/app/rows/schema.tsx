import type { GridTable } from "binlogscope";
import { tableName } from "../format/names";
import { SchemaButton, SchemaTimeButtons } from "../opening/schema-button";
import { CodeBlock } from "../ui/copy";
import { Notice, sentence } from "../ui/notice";

/** Says how to get the column names that the log lacks, and why a definition was not used. */
export function SchemaAdvice({ tables }: { tables: GridTable[] }) {
  const rejections = tables.flatMap((table) =>
    table.rejection === null
      ? []
      : [sentence(`The definition of ${tableName(table)} is not used: ${table.rejection}`)],
  );
  const unnamed = tables.some((table) => table.names === "unknown");
  return (
    <>
      {[...new Set(rejections)].map((rejection) => (
        <Notice key={rejection} severity="warning" title={rejection} />
      ))}
      {tables.some((table) => table.needsSchemaTime) && (
        <div class="boxed">
          <Notice severity="info" title="The dump fits more than one point of this log.">
            <p>Only what holds at all of them is used.</p>
            <SchemaTimeButtons />
          </Notice>
        </div>
      )}
      {unnamed && (
        <div class="boxed">
          <Notice severity="info" title="This log does not name its columns.">
            <p>
              For names, keys, exact values and SQL, drop a dump of the schema on this page. It is made with:
            </p>
            <div class="row">
              <CodeBlock text="mysqldump --no-data --all-databases > schema.sql" what="command" />
              <SchemaButton />
            </div>
          </Notice>
        </div>
      )}
    </>
  );
}
