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


def show(name: str, value: float, target: str = "") -> None:
    figure = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    print(f"{name:<72}{figure:>10}  {target}", flush=True)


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
        measure("city", folder, providers)
    return folder


def imported(folder: Path, config: str = "{}") -> tuple[Path, float]:
    """A new store of the city, and how long the import took."""
    db = new_store(folder.name)
    subprocess.run([CERCA, "config", "set", "-", "--db", db], input=config.encode(), capture_output=True, check=True)
    return db, seconds(CERCA, "import", folder / "providers.csv", "--db", db)
