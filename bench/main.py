"""Runs each area's benchmark. An area is a module beside this one with a `run(bench)`."""

import argparse
import importlib
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import REPOSITORY, Bench

AREAS = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - {"main", "harness"})


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run")
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
    parser.add_argument("--seed", type=int, default=2, help="for the generated catalogues")
    parser.add_argument("--scratch", default="/dev/shm", help="a folder in memory")
    args = parser.parse_args()
    if unknown := set(args.areas) - set(AREAS):
        parser.error(f"no such area: {', '.join(unknown)}")

    binary = Path(os.environ.get("SKILLSITE", REPOSITORY / "target/release/skillsite")).resolve()
    with tempfile.TemporaryDirectory(prefix="skillsite-bench-", dir=args.scratch) as scratch:
        bench = Bench(binary, Path(scratch), args.seed)
        for area in args.areas or AREAS:
            print(f"\n## {area}", flush=True)
            # A child's peak memory counts its parent's, so each area gets a fresh parent.
            with ProcessPoolExecutor(max_workers=1) as fresh:
                fresh.submit(importlib.import_module(area).run, bench).result()


if __name__ == "__main__":
    main()
