"""Applies an archive's changes as DuckDB reads them, and prints each table's rows in the server's spelling."""

import json
import sys
from pathlib import Path

import duckdb

db = duckdb.connect()
db.sql("SET TimeZone = 'UTC'")
tables = {}
for file in sorted(Path(sys.argv[1]).glob("*/*/*.parquet"), key=lambda file: file.name):
    changes = db.read_parquet(str(file))
    types = {name: str(kind) for name, kind in changes.select("after").types[0].children}

    def cell(name):
        value = f'after."{name}"'
        return {"BLOB": f"'0x' || hex({value})", "TIMESTAMP WITH TIME ZONE": f"{value}::TIMESTAMP::VARCHAR"}.get(types[name], f"{value}::VARCHAR")

    fields = f'schema, "table", op, before.id::VARCHAR, missing, unfit, ambiguous, {", ".join(map(cell, types))}'
    for schema, table, op, old_id, missing, unfit, ambiguous, *cells in changes.order("eventOffset, payloadOffset, row").select(fields).fetchall():
        assert ambiguous is None, ambiguous
        rows = tables.setdefault(f"{schema}.{table}", {})
        row = rows.pop(old_id) if old_id is not None else {}
        unfit, missing = json.loads(unfit or "{}"), json.loads(missing or "[]")
        for (name, kind), text in zip(types.items(), cells):
            if f"after.{name}" in unfit:
                row[name] = ["unfit", unfit[f"after.{name}"]]
            elif f"after.{name}" not in missing:
                row[name] = [kind, text]
        if op != "delete":
            rows[row["id"][1]] = row
print(json.dumps(tables))
