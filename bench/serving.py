"""A server, and wrk against it: the server on core 0, and wrk on core 1."""

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

from cities import CERCA, WORK, cpu_seconds


@dataclass
class Server:
    pid: int
    url: str

    def wrk(self, script: str, *arguments: object, connections: int, seconds: int) -> "subprocess.Popen[str]":
        options = ["-t1", f"-c{connections}", f"-d{seconds}", "--timeout", "30", "-s", f"bench/{script}.lua"]
        command = ["taskset", "-c", "1", "wrk", *options, self.url, "--", *map(str, arguments)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

    def cpu_us(self, paths: Path, connections: int = 16, seconds: int = 2, rounds: int = 3) -> float:
        """For each request, of all its threads, in the best round."""

        def one_round() -> float:
            before = cpu_seconds(self.pid)
            count = answered(self.wrk("search", paths, connections=connections, seconds=seconds))
            return (cpu_seconds(self.pid) - before) / count * 1e6

        return min(one_round() for _ in range(rounds))


@contextmanager
def serving(db: Path | str, cores: str = "0", *flags: str) -> Iterator[Server]:
    command = ["taskset", "-c", cores, CERCA, "serve", "--db", str(db), "--port", "0", "--threads", "1", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            yield Server(process.pid, json.loads(process.stderr.readline())["message"].split()[0])
        finally:
            process.terminate()


def answered(wrk: "subprocess.Popen[str]") -> int:
    text = wrk.communicate()[0]
    assert "Non-2xx" not in text and "Socket errors" not in text, text
    return int(re.findall(r"(\d+) requests in", text)[0])


def paths_of(requests: Path) -> Path:
    route = "price" if "prices" in requests.name else "search"
    lines = requests.read_text().splitlines()
    paths = requests.with_suffix(".paths")
    paths.write_text("".join(f"/v1/{route}?{urlencode(json.loads(line), doseq=True)}\n" for line in lines))
    return paths


def ids_of(city: Path) -> Path:
    with (city / "providers.csv").open() as rows:
        (WORK / "ids.txt").write_text("".join(row.split(",")[0] + "\n" for row in islice(rows, 1, None)))
    return WORK / "ids.txt"
