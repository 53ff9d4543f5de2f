import { useEffect } from "preact/hooks";
import { navigate, useZone } from "../address/navigation";
import { useStore } from "../address/store";
import { ExportButton } from "../export/export-button";
import { useFilter } from "../filter/use-filter";
import { formatBytes } from "../format/numbers";
import { UpdateOffer } from "../offline/update-offer";
import { describeFiles } from "../opening/files";
import { LiveSwitch } from "../opening/live";
import type { Opened } from "../opening/opened";
import { pickFiles } from "../opening/pickers";
import { closeSession } from "../opening/session";
import { ReportButton } from "../report/report-button";
import { Segmented } from "../ui/fields";
import { Icon, IconButton, Logo } from "../ui/icon";
import { setTheme, theme } from "./theme";

function ThemeButton() {
  const dark = useStore(theme) === "dark";
  return (
    <IconButton
      icon={dark ? "sun" : "moon"}
      label={dark ? "Switch to light" : "Switch to dark"}
      onClick={() => setTheme(dark ? "light" : "dark")}
    />
  );
}

function ZoneSwitch() {
  return (
    <Segmented
      label="Time zone"
      names={{ utc: "UTC", local: "Local" }}
      value={useZone()}
      onChange={(zone) => navigate({ zone: zone === "utc" ? null : zone }, { replace: true })}
    />
  );
}

/** As stored, or for a log that grows, as read so far. */
function sizeOf({ handles, files, whole }: Opened): number {
  const sizes = handles ? whole.files.map(({ bytes }) => bytes) : files.map(({ size }) => size);
  return sizes.reduce((sum, size) => sum + size, 0);
}

export function Header({ opened }: { opened: Opened | null }) {
  const filter = useFilter();
  const title = opened && describeFiles(opened.whole.files);
  useEffect(() => {
    document.title = title ? `${title} · binlogscope` : "binlogscope";
  }, [title]);
  return (
    <header class="masthead">
      <span class="brand">
        <Logo /> binlogscope
      </span>
      {opened && (
        <div class="open-file">
          <h1>{title}</h1>
          {opened.files.length > 0 && <span class="muted">{formatBytes(sizeOf(opened))}</span>}
          {opened.handles && <LiveSwitch opened={opened} />}
          <IconButton icon="close" label="Close the log" onClick={closeSession} />
        </div>
      )}
      <div class="row masthead-actions">
        <UpdateOffer />
        {opened && (
          <button type="button" onClick={pickFiles}>
            <Icon name="folder" /> Open
          </button>
        )}
        {opened && opened.files.length > 0 && (
          <>
            <ExportButton
              title="Export what the filter lets through"
              filter={filter}
              format="rowsJson"
              mistake="filter"
            >
              Export
            </ExportButton>
            <ReportButton />
            <ZoneSwitch />
          </>
        )}
        <ThemeButton />
      </div>
    </header>
  );
}
