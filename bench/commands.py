"""One project's life, for the commands that no other area times. Each step runs once."""

import json
import shutil
from pathlib import Path

from harness import Bench, call

SIZES = (100, 10_000)

Step = tuple[str, list[str | Path]]


def run(bench: Bench) -> None:
    for count in SIZES:
        author, agent = bench.folder("author"), bench.folder("agent")
        shutil.copytree(bench.catalog(count), author / "skills")
        first, second = sorted(path.name for path in (author / "skills").iterdir())[:2]
        bench.report(f"{count:,} skills", "")
        publish(bench, author, first, second)
        serve = [str(bench.binary), "serve", "--listen", "127.0.0.1:0"]
        with bench.server(serve, author) as server:
            use(bench, agent, server.url, author / "dist", first)
        bring_in(bench, author, count)
    for name in ("author", "agent", "importer"):
        bench.folder(name)


def take(bench: Bench, folder: Path, steps: list[Step]) -> None:
    for what, arguments in steps:
        bench.report(f"  {what}", call([bench.binary, *arguments], folder))


def publish(bench: Bench, project: Path, edited: str, withdrawn: str) -> None:
    take(bench, project, [("init", ["init"]), ("release, the first", ["release"])])
    with (project / "skills" / edited / "SKILL.md").open("a") as skill:
        skill.write("\nOne more line.\n")
    steps: list[Step] = [
        ("release of one edit", ["release"]),
        ("deprecate", ["deprecate", withdrawn, "--reason", "Replaced."]),
        ("retire", ["retire", withdrawn]),
        ("restore", ["restore", withdrawn]),
        ("build, with a ledger", ["build"]),
        ("build --check", ["build", "--check"]),
        ("check --against", ["check", "--against", "dist"]),
        ("new", ["new", "one-more"]),
    ]
    take(bench, project, steps)
    shutil.rmtree(project / "skills/one-more")


def use(bench: Bench, project: Path, url: str, dist: Path, edited: str) -> None:
    listed = json.loads((dist / "skills" / edited / "versions.json").read_bytes())
    new, old = (entry["version"] for entry in listed["versions"])
    cache: list[str | Path] = ["--cache-dir", bench.folder("cache")]
    steps: list[Step] = [
        ("verify, a folder", ["verify", dist]),
        ("verify, a server", ["verify", url]),
        ("site add", ["site", "add", "team", url]),
        ("install --all", ["install", "--all", *cache]),
        ("install --check", ["install", "--check", *cache]),
        ("install --update", ["install", "--update", *cache]),
        ("outdated", ["outdated", *cache]),
        ("diff", ["diff", edited, old, new, *cache]),
    ]
    take(bench, project, steps)


def bring_in(bench: Bench, repository: Path, count: int) -> None:
    shutil.rmtree(repository / "dist")
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init"], ["add", "skills"], [*identity, "commit", "-m", "Skills"]):
        call(["git", *arguments], repository)
    answers = {"200": {"description": "The item."}}
    paths = {
        f"/items{number}": {"get": {"summary": f"List the items {number}", "responses": answers}}
        for number in range(count)
    }
    api = {"openapi": "3.1.0", "info": {"title": "Items", "version": "1"}, "paths": paths}
    project = bench.folder("importer")
    description = project / "api.json"
    description.write_text(json.dumps({**api, "servers": [{"url": "https://api.example.com"}]}))
    steps: list[Step] = [
        ("import git", ["import", "git", repository]),
        ("import --update", ["import", "--update"]),
        ("import openapi", ["import", "openapi", description]),
    ]
    take(bench, project, steps)
