import { Link } from "../address/link";
import { useOpened } from "../opening/opened";
import { Empty } from "../ui/notice";
import { NO_FILTER } from "./address";

export function NoMatch() {
  const { whole } = useOpened();
  if (whole.transactions === 0) {
    return (
      <Empty>
        {whole.partial ? "No whole transaction could be read." : "This log holds no transactions."}
      </Empty>
    );
  }
  return (
    <Empty>
      No transaction matches the filter. <Link to={NO_FILTER}>Clear the filter</Link>
    </Empty>
  );
}
