import { Link } from "../address/link";
import { NO_CHOICES } from "./choices";

/** A transaction's id, the rows that the search has found, or all that passes the filter. */
export type Mistake = number | "search" | "filter";

export function TakeBackLink({ mistake, label }: { mistake: Mistake; label?: string }) {
  const to = {
    ...NO_CHOICES,
    view: "repair",
    transaction: null,
    mistake: mistake === "filter" ? null : mistake,
  };
  return (
    <Link to={to} class="take-back" aria-label={label && `Take this back: ${label}`}>
      Take this back
    </Link>
  );
}
