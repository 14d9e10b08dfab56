"""`dev`: the time from a save until a waiting page has been told and has loaded the edit."""

import json
import shutil
import statistics
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from harness import SHARED, Bench, call

EDITS = 11


def run(bench: Bench) -> None:
    preview(bench, "181 public skills", SHARED / "corpus/wshobson")
    preview(bench, "1,000 skills", bench.catalog(1_000))
    preview(bench, "1,000 released skills", bench.catalog(1_000), is_released=True)


def preview(bench: Bench, name: str, catalog: Path, is_released: bool = False) -> None:
    source = bench.folder("dev") / "skills"
    shutil.copytree(catalog, source)
    if is_released:
        call([bench.binary, "release", source], bench.scratch)
    edited = min(source.glob("**/SKILL.md"))
    edited.chmod(0o644)
    with (
        bench.server([bench.binary, "dev", source, "--listen", "127.0.0.1:0"]) as server,
        closing(HTTPConnection(server.url.removeprefix("http://"))) as browser,
    ):
        times = [seconds_to_show(browser, edited, f"Edit number {n}.") for n in range(EDITS)]
    median, worst = statistics.median(times) * 1000, max(times) * 1000
    bench.report(f"dev shows an edit, {name}", f"median {median:.0f} ms, worst {worst:.0f} ms")
    bench.report("  ready", f"{server.seconds_to_start:.2f} s")
    bench.folder("dev")


def seconds_to_show(browser: HTTPConnection, edited: Path, text: str) -> float:
    # An author pauses between saves.
    time.sleep(0.2)
    before = state = json.loads(get(browser, "/_preview/state"))
    started = time.perf_counter()
    edited.write_bytes(edited.read_bytes() + f"\n{text}\n".encode())
    while state["site"] == before["site"] and time.perf_counter() < started + 30:
        state = json.loads(get(browser, f"/_preview/state?{state['seen']}"))
    if text not in get(browser, f"/browse/{edited.parent.name}/"):
        sys.exit(f"the edit to {edited} is not shown: {state['errors']}")
    return time.perf_counter() - started


def get(browser: HTTPConnection, target: str) -> str:
    browser.request("GET", target)
    return browser.getresponse().read().decode()
