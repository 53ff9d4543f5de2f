import { Link } from "../address/link";
import { listing } from "../filter/use-filter";
import { tableName } from "../format/names";

export function TableLink({ table }: { table: { schema: string; name: string } }) {
  const name = tableName(table);
  return (
    <Link to={listing({ tables: [name] })} title={`List the transactions that change ${name}`}>
      {name}
    </Link>
  );
}
