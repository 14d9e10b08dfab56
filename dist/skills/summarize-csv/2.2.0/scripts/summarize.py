#!/usr/bin/env python3
"""Prints the number of rows of a CSV file and a description of each column, as JSON."""

import argparse
import csv
import json
import math
import sys
from collections import Counter


def describe(name: str, cells: Counter[str]) -> dict[str, object]:
    empty = cells.pop("", 0)
    column: dict[str, object] = {"name": name, "empty": empty, "distinct": len(cells)}
    try:
        numbers = [float(cell) for cell in cells]
    except ValueError:
        return column
    if numbers and all(map(math.isfinite, numbers)):
        column.update(min=min(numbers), max=max(numbers))
    return column


def summarize(path: str, delimiter: str) -> dict[str, object]:
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = filter(None, csv.reader(file, delimiter=delimiter))
        header = next(rows, [])
        columns: list[Counter[str]] = [Counter() for _ in header]
        count = 0
        for row in rows:
            count += 1
            for position, cells in enumerate(columns):
                cells[row[position].strip() if position < len(row) else ""] += 1
    return {"rows": count, "columns": list(map(describe, header, columns))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?")
    source.add_argument("--stdin", action="store_true", help="read the inputs as JSON from stdin")
    parser.add_argument("--delimiter", default=",")
    args = parser.parse_args()
    inputs = json.load(sys.stdin) if args.stdin else vars(args)
    try:
        summary = summarize(inputs["file"], inputs.get("delimiter", ","))
    except (OSError, ValueError, TypeError, csv.Error) as error:
        if args.stdin:
            print(json.dumps({"error": {"code": "UNREADABLE"}}))
        sys.exit(f"{inputs['file']} cannot be read: {error}")
    print(json.dumps(summary, ensure_ascii=False))


if __name__ == "__main__":
    main()
