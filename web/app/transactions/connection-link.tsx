import { Link } from "../address/link";
import { filterChanges } from "../filter/address";

/** Leads to all that a connection did, whatever the filter was. Each server counts its own connections. */
export function ConnectionLink({ threadId, serverId }: { threadId: number; serverId: number }) {
  const to = { ...filterChanges({ threadId, serverId }), view: "transactions", transaction: null };
  return (
    <Link to={to} class="figure" title="List all that this connection did">
      {threadId}
    </Link>
  );
}
