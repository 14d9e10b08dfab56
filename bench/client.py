"""The agent's commands, `eval` and `stats`, each as a whole process."""

import json
import random
import shutil
from functools import partial
from pathlib import Path

from harness import SHARED, Bench, Command, Usage, call

QUERIES = 1_000


def run(bench: Bench) -> None:
    real = bench.folder("real")
    call([bench.binary, "build", SHARED / "corpus/wshobson", "--out", real], bench.scratch)
    sites = [("181 public skills", SHARED / "corpus/wshobson", real)]
    sites += [(f"{n:,} skills", bench.catalog(n), bench.dist(n)) for n in (1_000, 10_000)]
    for name, source, dist in sites:
        skills = json.loads((dist / "index.json").read_bytes())["skills"]
        requests = {skill["id"]: " ".join(skill["intent"].split()[:8]) for skill in skills}
        with bench.server([bench.binary, "serve", dist, "--listen", "127.0.0.1:0"]) as server:
            read(bench, name, dist, server.url, requests)
            install(bench, server.url, min(requests))
        evaluate(bench, source, requests)
    shutil.rmtree(real)
    for count in (10_000, 100_000, 1_000_000):
        stats(bench, count)


def read(bench: Bench, name: str, dist: Path, url: str, requests: dict[str, str]) -> None:
    skill, request = min(requests.items())
    cached = ["--cache-dir", str(bench.folder("cache"))]
    commands: dict[str, Command] = {
        f"get from the cache, {name}": ["get", url, skill, *cached],
        "  get, revalidated": ["get", url, skill, "--refresh", *cached],
        "  get, no cache": ["get", url, skill, "--no-cache"],
        "  list from the cache": ["list", url, *cached],
        "  search, asking the server": ["search", url, request, "--no-cache"],
        "  search, ranking a folder": ["search", dist, request],
    }
    for what, arguments in commands.items():
        bench.report(what, in_ms(bench.measure([bench.binary, *arguments], runs=21)))


def install(bench: Bench, url: str, skill: str) -> None:
    project = bench.folder("project")
    command = [str(bench.binary), "install", "--no-cache"]
    empty = partial(bench.folder, "project")
    one = bench.measure([*command, url, skill], 11, project, empty)
    bench.report("  install one skill", in_ms(one))
    bench.report("  install all", bench.measure([*command, url, "--all"], 3, project, empty))
    bench.report("  install again, with nothing to do", bench.measure(command, 3, project))
    empty()


def evaluate(bench: Bench, source: Path, requests: dict[str, str]) -> None:
    chosen = random.Random(bench.seed).choices(sorted(requests), k=QUERIES)
    queries = bench.scratch / "queries.jsonl"
    lines = (json.dumps({"query": requests[skill], "skills": [skill]}) for skill in chosen)
    queries.write_text("\n".join(lines))
    usage = bench.measure([bench.binary, "eval", source, "--queries", queries], runs=3)
    bench.report(f"  eval of {QUERIES:,} requests", usage)


def stats(bench: Bench, count: int) -> None:
    """One line in ten is a search, unlike any other, that found nothing."""
    chance = random.Random(bench.seed)
    log = bench.scratch / "access.jsonl"
    with log.open("w") as file:
        for number in range(count):
            asked: dict[str, object] = (
                {"route": "skill", "skill": f"skill-{chance.randrange(1_000)}", "version": "1.0.0"}
                if number % 10
                else {"route": "search", "query": f"request number {number}", "hits": 0}
            )
            who = {"time": "2027-01-02T09:30:00.120Z", "agent": f"agent-{chance.randrange(50)}"}
            print(json.dumps({**who, **asked, "status": 200, "duration_ms": 0.004}), file=file)
    bench.report(f"stats of {count:,} lines", bench.measure([bench.binary, "stats", log], runs=3))
    log.unlink()


def in_ms(usage: Usage) -> str:
    return f"{usage.seconds * 1000:.1f} ms"
