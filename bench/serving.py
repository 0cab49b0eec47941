"""The server under wrk: the server on core 0, and wrk on core 1."""

import json
import os
import re
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

from cities import CERCA, WORK, city, imported, show

SECONDS = 3
ROUNDS = 3


@contextmanager
def serving(db: Path, cores: str) -> Iterator[tuple[int, str]]:
    command = ["taskset", "-c", cores, CERCA, "serve", "--db", str(db), "--port", "0", "--threads", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        try:
            yield server.pid, json.loads(server.stderr.readline())["message"].split()[0]
        finally:
            server.terminate()


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def wrk(url: str, connections: int, script: str, *arguments: object) -> "subprocess.Popen[str]":
    options = ["-t1", f"-c{connections}", f"-d{SECONDS}", "--latency", "-s", f"bench/{script}.lua", url, "--"]
    return subprocess.Popen(
        ["taskset", "-c", "1", "wrk", *options, *map(str, arguments)], stdout=subprocess.PIPE, text=True
    )


def outcome(process: "subprocess.Popen[str]") -> tuple[int, float]:
    """How many requests were answered, and their 99th percentile in milliseconds."""
    text = process.communicate()[0]
    assert "Non-2xx" not in text and "Socket errors" not in text, text
    latency, unit = re.findall(r"99%\s+([\d.]+)(\w+)", text)[0]
    return int(re.findall(r"(\d+) requests in", text)[0]), float(latency) * {"us": 1e-3, "ms": 1, "s": 1e3}[unit]


def cpu_microseconds(pid: int, url: str, paths: Path) -> float:
    before = cpu_seconds(pid)
    searches, _ = outcome(wrk(url, 16, "search", paths))
    return (cpu_seconds(pid) - before) / searches * 1e6


def bench_server() -> None:
    for providers in (100_000, 1_000_000):
        folder = city(providers)
        db, _ = imported(folder)
        paths, ids = WORK / "paths.txt", WORK / "ids.txt"
        with (folder / "queries.jsonl").open() as queries, (folder / "providers.csv").open() as rows:
            paths.write_text("".join(f"/v1/search?{urlencode(json.loads(line))}\n" for line in queries))
            ids.write_text("".join(row.split(",")[0] + "\n" for row in islice(rows, 1, None)))

        os.sync()  # Or the disk would still be taking the import.
        with serving(db, "0") as (pid, url):
            best = min(cpu_microseconds(pid, url, paths) for _ in range(ROUNDS))
            show(f"{providers:,}: server CPU for a logged search over HTTP, µs", best, "≤ 17")
            metrics = urllib.request.urlopen(url + "/metrics").read().decode()
            show(
                f"{providers:,}: searches that the log dropped",
                float(re.findall(r"\ncerca_log_dropped_total (\S+)", metrics)[0]),
                "0",
            )
            show(
                f"{providers:,}: durable presence updates a second, 64 connections",
                max(outcome(wrk(url, 64, "presence", ids, 0))[0] for _ in range(ROUNDS)) / SECONDS,
                "≥ 20,000",
            )
        os.sync()
        # The writer and the log need a core to share with wrk here, or they would take turns with the searches.
        with serving(db, "0,1") as (pid, url):
            writes = wrk(url, 12, "presence", ids, 10)
            _, p99 = outcome(wrk(url, 1, "search", paths))
            show(f"{providers:,}: search p99, ms, with {outcome(writes)[0] // SECONDS:,} writes a second", p99, "< 1")
