import { Link } from "../address/link";
import { navigate } from "../address/navigation";
import { formatCount } from "../format/numbers";

/** Transactions are numbered from 1 in log order; the engine's ids start at 0. */
export function transactionName(id: number): string {
  return `#${formatCount(id + 1)}`;
}

export function showTransaction(id: number | null | undefined): void {
  navigate({ transaction: id });
}

export function TransactionLink({ id }: { id: number }) {
  return (
    <Link to={{ transaction: id }} class="figure" aria-label={`Transaction ${transactionName(id)}`}>
      {transactionName(id)}
    </Link>
  );
}
