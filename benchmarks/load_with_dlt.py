"""Merges a CSV or Singer file into out/ with dlt. Usage: load_with_dlt.py sqlite|duckdb FILE"""

import os
import sys

os.environ.update(RUNTIME__DLTHUB_TELEMETRY="false", NORMALIZE__WORKERS="2", DATA_WRITER__FILE_MAX_ITEMS="100000")

import dlt
from dlt.common import json


def arrow_batches(path):
    from pyarrow import csv

    yield from csv.open_csv(path, read_options=csv.ReadOptions(block_size=16 << 20))


def record_pages(path):
    with open(path, "rb") as lines:
        while page := lines.readlines(1 << 20):
            yield [message["record"] for message in map(json.loadb, page) if message["type"] == "RECORD"]


if __name__ == "__main__":
    kind, path = sys.argv[1:]
    is_csv = path.endswith(".csv")
    if kind == "sqlite":
        destination, dataset = dlt.destinations.sqlalchemy("sqlite:///out/db.db"), "main"
    else:
        destination, dataset = dlt.destinations.duckdb("out/db.duckdb"), "bench"
    dlt.pipeline("benchmark", "out/work", destination=destination, dataset_name=dataset).run(
        arrow_batches(path) if is_csv else record_pages(path),
        table_name="events",
        write_disposition="merge",
        primary_key="id",
        loader_file_format="parquet" if is_csv else None,
    )
