"""What the sandbox adds to a script.

A gateway fetches a skill's files once, so a call through it times the sandbox without them. That
figure still includes the gateway's own share. `run` is timed as a whole process, fetching included.
"""

import http.client
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from harness import Bench, Command, call

ROUNDS = 101
# The sandbox reads the system's programs, and not those of a virtual environment.
SYSTEM_PATH = "/usr/bin:/bin"
# By skill: the interpreter, the script's name and its text.
SCRIPTS = {
    "shell": ("sh", "answer.sh", "echo 42\n"),
    "python": ("python3", "answer.py", "print(42)\n"),
    "node": ("node", "answer.js", "console.log(42)\n"),
}

SKILL = """---
name: {name}
description: Give the answer. Use when asked for it.
permission_level: read-only
command: {{script: {script}}}
---
Call it.
"""

SETTINGS = """
agent_tokens = "agents.txt"
grants = [{ agents = ["bench"], skills = ["*"], expires = 2999-01-01 }]
"""


def run(bench: Bench) -> None:
    folder = make_site(bench)
    gateway: Command = ["env", f"PATH={SYSTEM_PATH}", bench.binary, "gateway", "dist"]
    with (
        bench.server([*gateway, "--listen", "127.0.0.1:0"], folder) as server,
        closing(http.client.HTTPConnection(server.url.removeprefix("http://"))) as connection,
    ):
        for name in SCRIPTS:
            compare(bench, folder, connection, name)
    bench.folder("sandbox")


def make_site(bench: Bench) -> Path:
    folder = bench.folder("sandbox")
    for name, (interpreter, script, text) in SCRIPTS.items():
        skill = folder / "skills" / name
        skill.mkdir(parents=True)
        (skill / "SKILL.md").write_text(SKILL.format(name=name, script=script))
        (skill / script).write_text(f"#!{find(interpreter)}\n{text}")
    call([bench.binary, "build"], folder)
    (folder / "agents.txt").write_text("bench: bench-token\n")
    (folder / "gateway.toml").write_text(SETTINGS)
    return folder


def find(interpreter: str) -> str:
    return shutil.which(interpreter, path=SYSTEM_PATH) or sys.exit(f"needs {interpreter}")


def compare(bench: Bench, folder: Path, connection: http.client.HTTPConnection, name: str) -> None:
    interpreter, script, _ = SCRIPTS[name]
    directly: Command = [find(interpreter), folder / "skills" / name / script]
    whole: Command = [bench.binary, "run", "dist", name, "--", script]

    def output(command: Command) -> bytes:
        environment = {"PATH": SYSTEM_PATH, "HOME": str(folder)}
        return subprocess.check_output(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL
        )

    def invoke() -> bytes:
        headers = {"authorization": "Bearer bench-token"}
        connection.request("POST", f"/skills/{name}/invoke", None, headers)
        return connection.getresponse().read()

    # In turns, so that a slow spell of the machine hits them all.
    ways = [lambda: output(directly), invoke, lambda: output(whole)]
    rounds = [[timed(way) for way in ways] for _ in range(ROUNDS)]
    bare, sandboxed, fetched = (statistics.median(times) for times in zip(*rounds, strict=True))
    bench.report(f"a {name} script, started directly", f"{bare:.1f} ms")
    bench.report("  the sandbox adds", f"{sandboxed - bare:.1f} ms")
    bench.report("  `run` adds, with its start and the fetch", f"{fetched - bare:.1f} ms")


def timed(way: Callable[[], bytes]) -> float:
    """The milliseconds of one run, which must give the answer."""
    started = time.perf_counter()
    answer = way()
    milliseconds = (time.perf_counter() - started) * 1000
    if not answer.endswith((b"42\n", b'"result":42}\n')):
        sys.exit(f"the script gave {answer!r}")
    return milliseconds
