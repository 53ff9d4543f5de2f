"""Turns a fleet's binlogs into one Parquet archive, and asks it two questions. README.md has the commands."""

import argparse
import functools
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

# The fields that every file has, whatever its table.
COMMON_FIELDS = "schema string, table string, op string, rolledBack boolean, time timestamp"
LOG_ORDER = ["serverId", "file", "eventOffset", "payloadOffset", "row"]


def convert(log: str, command: list[str]) -> tuple[str, int, str]:
    """Runs on an executor. A second run on the same log replaces the files of the first."""
    done = subprocess.run([*command, "--", log], capture_output=True, text=True, errors="replace", check=False)
    return log, done.returncode, done.stderr


def load(spark: SparkSession, options: argparse.Namespace) -> int:
    logs = sorted({str(Path(log).resolve()) for log in options.logs})
    command = [options.binlogscope, "rows", "--workers=1", f"--parquet={options.archive}"]
    command += [f"--schema={Path(dump).resolve()}" for dump in options.schema]
    outcomes = spark.sparkContext.parallelize(logs, len(logs)).map(lambda log: convert(log, command)).collect()
    for log, _, messages in outcomes:
        print(f"{log}: {messages}", end="", file=sys.stderr)
    failed = [log for log, status, _ in outcomes if status != 0]
    if failed:
        print(f"The archive lacks all or part of: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def growth(spark: SparkSession, options: argparse.Namespace) -> DataFrame:
    # By a pattern, since in a folder Spark would pass over the tables whose names start with an underscore.
    changes = spark.read.schema(COMMON_FIELDS).parquet(f"{options.archive}/*/*/*.parquet").where(~f.col("rolledBack"))
    counts = [f.count_if(f.col("op") == op).alias(name) for op, name in
              [("insert", "inserted"), ("update", "updated"), ("delete", "deleted")]]
    by_day = changes.groupBy(f.to_date("time").alias("day"), "schema", "table").agg(*counts)
    return by_day.withColumn("grew", f.col("inserted") - f.col("deleted")).orderBy("day", f.desc("grew"), "table")


def history(spark: SparkSession, options: argparse.Namespace) -> DataFrame:
    # A file's name ends in a checksum of its columns. Spark cannot merge two types of one column.
    shapes = defaultdict(list)
    for file in (options.archive / options.folder).glob("*.parquet"):
        shapes[file.stem.rsplit("-", 1)[-1]].append(re.sub(r"([\\*?{}\[\]])", r"\\\1", str(file)))
    if not shapes:
        sys.exit(f"The archive has no files in {options.folder}")
    key = [part.split("=", 1) for part in options.key]

    def changes_of(files: list[str]) -> DataFrame:
        changes = spark.read.parquet(*files)
        types = {field.name: field.dataType for field in changes.schema["after"].dataType}
        if lacking := [name for name, _ in key if name not in types]:
            sys.exit(f"{files[0]} has no column {lacking[0]}")
        before, after = (
            functools.reduce(lambda a, b: a & b, [f.col(side)[name] == f.lit(value).cast(types[name]) for name, value in key])
            for side in ("before", "after"))
        images = [f.to_json(side, {"ignoreNullFields": "false"}).alias(side) for side in ("before", "after")]
        return changes.where(before | after).select("time", "gtid", *LOG_ORDER, "op", "rolledBack", *images, "missing", "unfit")

    return functools.reduce(DataFrame.union, map(changes_of, shapes.values())).orderBy("time", *LOG_ORDER)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=lambda path: Path(path).resolve(), help="a folder that all executors share")
    commands = parser.add_subparsers(dest="command", required=True)
    loading = commands.add_parser("load", help="add logs to the archive")
    loading.add_argument("logs", nargs="+")
    loading.add_argument("--schema", action="append", default=[], help="a dump, for logs that name no columns")
    loading.add_argument("--binlogscope", default="binlogscope", help="the command's path on the executors")
    commands.add_parser("growth", help="which tables grew, by day")
    asking = commands.add_parser("history", help="every change to one row")
    asking.add_argument("folder", help="SCHEMA/TABLE")
    asking.add_argument("key", nargs="+", metavar="COLUMN=VALUE")
    options = parser.parse_args()

    spark = (
        SparkSession.builder.appName("binlogscope archive")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED")
        .getOrCreate()
    )
    if options.command == "load":
        return load(spark, options)
    answer = {"growth": growth, "history": history}[options.command](spark, options)
    for row in answer.toJSON().toLocalIterator():
        # Again, so that control characters from the log are escaped.
        print(json.dumps(json.loads(row)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
