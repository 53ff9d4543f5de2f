import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Link } from "../address/link";
import { navigate, useAddress } from "../address/navigation";
import { misreadNames } from "../filter/address";
import { NOTHING_OF_A_LOG, identityOf, isForAnotherLog } from "../opening/identity";
import { useOpened } from "../opening/opened";
import { pickFiles } from "../opening/pickers";
import { Notice } from "../ui/notice";

const OTHER_NAMES = new Set([...Object.keys(NOTHING_OF_A_LOG), "view", "zone"]);

/** A view's settings have a dot in their names, and show their values in their own fields. */
function wrongNames(address: URLSearchParams): string[] {
  const unknown = [...address.keys()].filter((name) => !OTHER_NAMES.has(name) && !name.includes("."));
  return [...new Set([...unknown, ...misreadNames(address)])];
}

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
  const [address, { whole }] = [useAddress(), useOpened()];
  const [identity, isForeign, wrong] = [
    identityOf(whole),
    isForAnotherLog(address, whole),
    wrongNames(address),
  ];
  useLayoutEffect(() => {
    if (!isForeign && wrong.length === 0) navigate(identity, { replace: true });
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
  if (!isForeign) return <>{children}</>;
  return (
    <Question title={`This link is for another log: ${address.get("log") ?? "it gives no name"}.`}>
      <p>Its filter and its transactions would mean something else in the open {identity.log}.</p>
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
