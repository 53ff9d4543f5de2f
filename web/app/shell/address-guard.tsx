import type { Log } from "binlogscope";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Link } from "../address/link";
import { navigate, useAddress } from "../address/navigation";
import { misreadNames } from "../filter/address";
import { NOTHING_OF_A_LOG, fitsLog, identityOf, otherLogId } from "../opening/identity";
import { useOpened } from "../opening/opened";
import { pickFiles } from "../opening/pickers";
import { Query } from "../query/query";
import { summaryQuery } from "../query/summary";
import { useQuery } from "../query/use-query";
import { Notice } from "../ui/notice";

const OTHER_NAMES = new Set([...Object.keys(NOTHING_OF_A_LOG), "view", "zone"]);

/** A view's settings have a dot in their names, and show their values in their own fields. */
function wrongNames(address: URLSearchParams): string[] {
  const unknown = [...address.keys()].filter((name) => !OTHER_NAMES.has(name) && !name.includes("."));
  return [...new Set([...unknown, ...misreadNames(address)])];
}

/** A link's log id, and whether the link has a stop position. */
type Claim = [string, boolean] | null;

const fitQuery = new Query(
  async (log: Log, claim: Claim) => !claim || fitsLog(log, await summaryQuery.ask(log, {}), ...claim),
);

function Question({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <main class="view">
      <div class="boxed" role="alert">
        <Notice severity="warning" title={title}>
          {children}
        </Notice>
      </div>
    </main>
  );
}

/** Shows no figure under an address that would be misread. Any other address is given the log's name. */
export function AddressGuard({ children }: { children: ComponentChildren }) {
  const [address, opened] = [useAddress(), useOpened()];
  const [identity, otherId, wrong] = [identityOf(opened), otherLogId(address, opened), wrongNames(address)];
  const asked: Claim = otherId === null ? null : [otherId, address.has("stopPosition")];
  useQuery(fitQuery, asked);
  const fits = asked === null || fitQuery.known(opened.log, asked);
  useLayoutEffect(() => {
    if (fits && wrong.length === 0) navigate(identity, { replace: true });
  });
  if (wrong.length > 0) {
    const parts = wrong.flatMap((name) => address.getAll(name).map((value) => `${name}=${value}`));
    return (
      <Question title={`Part of this address is not understood: ${parts.join(", ")}.`}>
        <p>
          Correct it, or{" "}
          <Link to={Object.fromEntries(wrong.map((name) => [name, null]))}>go on without that part</Link>,
          which may choose more transactions.
        </p>
      </Question>
    );
  }
  if (fits === undefined) return <main class="view" aria-busy="true" />;
  if (fits) return <>{children}</>;
  return (
    <Question title={`This link is for another log: ${address.get("log") ?? "it gives no name"}.`}>
      <p>Its positions and its transactions would mean something else in the open {identity.log}.</p>
      <p class="row">
        <button type="button" class="primary" onClick={pickFiles}>
          Open that log
        </button>
        <button type="button" onClick={() => navigate(NOTHING_OF_A_LOG)}>
          Show all of this log
        </button>
        <button type="button" onClick={() => navigate(identity)}>
          Use the link here anyway
        </button>
      </p>
    </Question>
  );
}
