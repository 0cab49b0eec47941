"""Synthetic cities, their stores, and the programs that measure them."""

import os
import subprocess
import time
from functools import cache
from pathlib import Path

CERCA = "build/bin/cerca"
SHARED = Path("../shared")
REFERENCE_PYTHON = os.environ.get("CERCA_REFERENCE_PYTHON")
WORK = Path("build/bench-data")
SIZES = (10_000, 100_000, 1_000_000)


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout


def seconds(*command: object) -> float:
    start = time.monotonic()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    return time.monotonic() - start


def measure(*arguments: object) -> dict[str, float]:
    lines = run("build/bin/cerca_bench", *arguments).splitlines()
    return {name: float(value) for name, value in (line.split("\t") for line in lines)}


def cpu_seconds(pid: int) -> float:
    """Of all the process's threads, in user and system mode. The clock's number is clock_getcpuclockid's."""
    return time.clock_gettime(~pid << 3 | 2)


def cell(value: float | str | None) -> str:
    if value is None or isinstance(value, str):
        return f"{value or '':>10}"
    return f"{value:>10,.0f}" if abs(value) >= 1000 else f"{value:>10.3g}"


def show(name: str, value: float, target: str = "") -> None:
    print(f"{name:<72}{cell(value)}  {target}", flush=True)


def show_row(name: str, *values: float | str | None) -> None:
    print(f"{name:<72}{''.join(map(cell, values))}", flush=True)


def new_store(name: str) -> Path:
    for old in WORK.glob(name + ".db*"):
        old.unlink()
    return WORK / (name + ".db")


@cache
def city(providers: int, cities: int = 1) -> Path:
    """The reference city where its maker is present, and the project's own otherwise."""
    folder = WORK / f"city-{providers}-{cities}"
    folder.mkdir(parents=True, exist_ok=True)
    if REFERENCE_PYTHON:
        maker = SHARED / "reference/make_city.py"
        run(REFERENCE_PYTHON, maker, folder, "--providers", providers, "--cities", cities, "--seed", 7)
    else:
        db, queries = shaped(providers, "cali")
        run(CERCA, "export", folder / "providers.csv", "--db", db)
        queries.rename(folder / "queries.jsonl")
    return folder


def shaped(providers: int, shape: str) -> tuple[Path, Path]:
    """A new store of the project's own city, and searches for it. Nothing was tuned on this seed."""
    db, queries = new_store("shaped"), WORK / "shaped.jsonl"
    measure("store", db, queries, providers, shape, 2027)
    return db, queries


def configure(db: Path, patch: str) -> None:
    subprocess.run([CERCA, "config", "set", "-", "--db", db], input=patch.encode(), capture_output=True, check=True)


def imported(folder: Path, config: str = "{}") -> tuple[Path, float]:
    """A new store of the city, and how long the import took."""
    db = new_store(folder.name)
    configure(db, config)
    return db, seconds(CERCA, "import", folder / "providers.csv", "--db", db)
