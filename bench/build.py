"""`build` and `check`, beside Hugo on the same catalogue."""

import shutil
from functools import partial
from pathlib import Path

from harness import SHARED, Bench, Usage, call

# More than a skill takes in the output and in the process.
BYTES_PER_SKILL = 130_000


def run(bench: Bench) -> None:
    for count in (1_000, 10_000):
        ours = cold_build(bench, bench.catalog(count))
        bench.report(f"cold build, {count:,} skills", ours)
        if count == 1_000:
            check = bench.measure([bench.binary, "check", bench.catalog(count)])
            bench.report("  check", check)
        else:
            rebuild = rebuild_after_edit(bench, bench.catalog(count))
            share = rebuild.seconds / ours.seconds
            bench.report("  rebuild after one edit", f"{rebuild}; {share:.2f} of cold")
        bench.report("  cp -r of that output", copy_output(bench))
        peer = hugo(bench, bench.catalog(count), runs=3 if count == 1_000 else 1)
        bench.report("  Hugo", f"{peer}; {peer.seconds / ours.seconds:.1f}x")

    real = SHARED / "corpus/wshobson"
    bench.report("cold build, 181 public skills", cold_build(bench, real))

    small, large = (on_warm_memory(bench, count) for count in (10_000, 100_000))
    bench.report("cold build on warm memory, 10,000 skills", small)
    bench.report("  100,000 skills", f"{large}; {large.seconds / small.seconds:.1f}x")
    shutil.rmtree(bench.catalog(100_000))
    bench.folder("out")


def cold_build(bench: Bench, source: Path, runs: int = 5) -> Usage:
    command = [str(bench.binary), "build", str(source), "--out", "out"]
    return bench.measure(command, runs, prepare=partial(bench.folder, "out"))


def on_warm_memory(bench: Bench, count: int) -> Usage:
    """A virtual machine pays its host for each page that it has not used lately, which only a large
    build runs into. So the room for the output is filled and freed just before."""

    def prepare() -> None:
        with (bench.folder("out") / "filler").open("wb") as filler:
            for _ in range(count // 10):
                filler.write(bytes(10 * BYTES_PER_SKILL))
        bench.folder("out")

    command = [str(bench.binary), "build", str(bench.catalog(count)), "--out", "out"]
    return bench.measure(command, 3, prepare=prepare)


def rebuild_after_edit(bench: Bench, catalog: Path) -> Usage:
    source = Path(shutil.copytree(catalog, bench.folder("edited"), dirs_exist_ok=True))
    command = [str(bench.binary), "build", str(source), "--out", "out"]
    call(command, bench.scratch)
    edited = min(source.glob("*/SKILL.md"))
    usage = bench.measure(command, prepare=lambda: edited.write_bytes(edited.read_bytes() + b"x\n"))
    shutil.rmtree(source)
    return usage


def copy_output(bench: Bench) -> Usage:
    usage = bench.measure(["cp", "-r", "out", "copy"], 3, prepare=partial(bench.folder, "copy"))
    bench.folder("copy")
    return usage


def hugo(bench: Bench, catalog: Path, runs: int) -> Usage:
    site = Path(shutil.copytree(SHARED / "tools/hugo", bench.folder("hugo"), dirs_exist_ok=True))
    site.chmod(0o755)
    shutil.copytree(catalog, site / "content")
    for path in list(site.glob("content/**/*.md")):
        is_page = path.name == "SKILL.md"
        path.rename(path.with_name("index.md") if is_page else path.with_suffix(".txt"))
    command = ["hugo", "--quiet", "--destination", str(bench.scratch / "public")]
    usage = bench.measure(command, runs, cwd=site, prepare=partial(bench.folder, "public"))
    bench.folder("hugo")
    bench.folder("public")
    return usage
