"""`release` and `build` as the ledger grows to 20 versions of each of 1,000 skills."""

import shutil
from functools import partial

from harness import Bench, call

SKILLS = 1_000


def run(bench: Bench) -> None:
    source = bench.folder("released")
    shutil.copytree(bench.catalog(SKILLS), source, dirs_exist_ok=True)
    for number in range(1, 21):
        for path in source.glob("*/SKILL.md"):
            path.write_bytes(path.read_bytes() + f"\nEdit {number}.\n".encode())
        release = call([bench.binary, "release", source], bench.scratch)
        if number in (1, 5, 10, 20):
            command = [str(bench.binary), "build", str(source), "--out", "out"]
            build = bench.measure(command, 3, prepare=partial(bench.folder, "out"))
            bench.report(f"release number {number} of {SKILLS:,} skills", release)
            bench.report(f"  cold build of {number * SKILLS:,} versions", build)
    bench.report("release with nothing changed", bench.measure([bench.binary, "release", source]))
    shutil.rmtree(source)
    bench.folder("out")
