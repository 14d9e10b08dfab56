"""`gateway`: what it adds to an endpoint, and its memory under overload."""

import http.client
import re
import socket
import statistics
import subprocess
import sys
import time
from contextlib import AbstractContextManager, closing
from pathlib import Path

from harness import Bench, Server, call
from serve import peak_mb

CALLS = 3_000
OVERLOAD_SECONDS = 5
HEADERS = {"authorization": "Bearer bench-token"}
INPUT = '{"city":"Oslo"}'

MOCK = r"""
import socketserver
ANSWER = b'HTTP/1.1 200 OK\r\ncontent-length: 14\r\n\r\n{"celsius":21}'
class Api(socketserver.StreamRequestHandler):
    def handle(self):
        for line in self.rfile:
            if line == b"\r\n":
                self.wfile.write(ANSWER)
server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Api)
print(f"http://127.0.0.1:{server.server_address[1]}", flush=True)
server.serve_forever()
"""

SKILL = """---
name: {name}
description: Tell the weather. Use when asked for it.
permission_level: read-only
endpoint: {{url: "{url}", method: {method}, auth: {{type: bearer, env: API_KEY}}, retries: 0}}
inputs: {{type: object, required: [city], properties: {{city: {{type: string}}}}}}
outputs: {{type: object, required: [celsius], properties: {{celsius: {{type: number}}}}}}
---
Give the city.
"""

SETTINGS = """
agent_tokens = "agents.txt"
allow_hosts = ["127.0.0.1"]
allow_keys = ["API_KEY={quick}", "API_KEY={stuck}"]
grants = [{{ agents = ["bench"], skills = ["*"], expires = 2999-01-01 }}]
defaults = {{ quota = "1000000/second" }}
"""

# Each request has an input just under the limit.
WRK_SCRIPT = """
wrk.method = "POST"
wrk.headers["authorization"] = "Bearer bench-token"
wrk.body = '{"city":"' .. string.rep("a", 250000) .. '"}'
"""


def run(bench: Bench) -> None:
    with (
        bench.server([sys.executable, "-c", MOCK]) as mock,
        # It takes connections and never answers.
        socket.create_server(("127.0.0.1", 0), backlog=1024) as stuck,
    ):
        folder = make_site(bench, mock.url, f"http://127.0.0.1:{stuck.getsockname()[1]}")
        with gateway(bench, folder) as server:
            latency(bench, mock, server)
        for connections in (100, 1_000, 4_000):
            with gateway(bench, folder) as server:
                overload(bench, server, connections)
                # It would otherwise wait for the stuck calls.
                call(["sh", "-c", f"kill -KILL {server.pid}"])
    bench.folder("gateway")


def make_site(bench: Bench, quick: str, stuck: str) -> Path:
    folder = bench.folder("gateway")
    (folder / "skills").mkdir()
    for name, url, method in (("weather", quick, "GET"), ("stuck", stuck, "POST")):
        (folder / f"skills/{name}.md").write_text(SKILL.format(name=name, url=url, method=method))
    call([bench.binary, "build"], folder)
    (folder / "agents.txt").write_text("bench: bench-token\n")
    (folder / "gateway.toml").write_text(SETTINGS.format(quick=quick, stuck=stuck))
    return folder


def gateway(bench: Bench, folder: Path) -> AbstractContextManager[Server]:
    command = ["env", "API_KEY=bench-key", str(bench.binary), "gateway", "dist"]
    return bench.server([*command, "--listen", "127.0.0.1:0"], folder)


def latency(bench: Bench, mock: Server, server: Server) -> None:
    direct, relayed = [], []
    with closing(connect(mock)) as to_mock, closing(connect(server)) as to_gateway:
        # In turns, so that a slow spell of the machine hits both.
        for _ in range(CALLS):
            direct.append(timed(to_mock, "GET", "/?city=Oslo", None))
            relayed.append(timed(to_gateway, "POST", "/skills/weather/invoke", INPUT))
    bench.report("an endpoint, called directly", spread(direct))
    bench.report("  through the gateway, with its audit log", spread(relayed))
    added = statistics.median(relayed) - statistics.median(direct)
    bench.report("  the gateway adds, at the median", f"{added:.3f} ms")
    bench.report("  peak memory", f"{peak_mb(server):.0f} MB")


def overload(bench: Bench, server: Server, connections: int) -> None:
    """Floods the skill that never answers, and meanwhile calls the other."""
    script = bench.scratch / "flood.lua"
    script.write_text(WRK_SCRIPT)
    flood = ["wrk", "-t1", f"-c{connections}", f"-d{OVERLOAD_SECONDS}", "-s", str(script)]
    flood.append(f"{server.url}/skills/stuck/invoke")
    # wrk needs a descriptor for each connection.
    raised = ["sh", "-c", 'ulimit -n "$(ulimit -Hn)" && exec "$@"', "sh"]
    times = []
    with (
        subprocess.Popen([*raised, *flood], stdout=subprocess.PIPE, text=True) as wrk,
        closing(connect(server)) as connection,
    ):
        while wrk.poll() is None:
            times.append(timed(connection, "POST", "/skills/weather/invoke", INPUT))
            time.sleep(0.02)
        summary = wrk.communicate()[0]
    refused = re.search(r"Non-2xx or 3xx responses: (\d+)", summary)
    if refused is None:
        sys.exit(f"the gateway was not overloaded:\n{summary}")
    what = f"{connections:,} connections flood a stuck skill with 250 kB inputs"
    bench.report(what, f"{peak_mb(server):.0f} MB at the peak, {int(refused[1]):,} refused")
    bench.report("  another skill meanwhile", spread(times))


def connect(server: Server) -> http.client.HTTPConnection:
    return http.client.HTTPConnection(server.url.removeprefix("http://"))


def timed(
    connection: http.client.HTTPConnection, method: str, target: str, body: str | None
) -> float:
    """The milliseconds of one request, which must give the weather."""
    started = time.perf_counter()
    connection.request(method, target, body, HEADERS)
    answer = connection.getresponse().read()
    milliseconds = (time.perf_counter() - started) * 1000
    if b'{"celsius":21}' not in answer:
        sys.exit(f"{target} answered {answer!r}")
    return milliseconds


def spread(times: list[float]) -> str:
    p99 = sorted(times)[len(times) * 99 // 100]
    return f"median {statistics.median(times):.3f} ms, p99 {p99:.3f} ms"
