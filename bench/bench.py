"""./run bench [PART]...: each figure beside its target. docs/benchmarks.md has the method."""

import json
import re
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

from agreement import check_agreement
from cities import CERCA, REFERENCE_PYTHON, SHARED, SIZES, WORK, city, imported, measure, new_store, run, seconds, show
from serving import bench_server


@cache
def probe(providers: int) -> tuple[float, float]:
    """Microseconds for a plain vector scan of the radius, and for the least that an exact search can cost."""
    figures = re.findall(
        r"([\d.]+) us/query", run(REFERENCE_PYTHON, SHARED / "probes/search_limit.py", city(providers))
    )
    return float(figures[0]), float(figures[2])


def has_probe() -> bool:
    return bool(REFERENCE_PYTHON) and "avx512f" in Path("/proc/cpuinfo").read_text()


def batch_microseconds(db: Path, queries: Path) -> float:
    """From the first answer to the last, so that opening the store does not count."""
    many = WORK / "many.jsonl"
    many.write_text(queries.read_text() * 50)
    with subprocess.Popen([CERCA, "search", "--db", db, "--batch", many], stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.read(1)
        start = last = time.monotonic()
        while process.stdout.read(1 << 16):
            last = time.monotonic()
    return (last - start) / many.read_text().count("\n") * 1e6


def bench_search() -> None:
    batch = {}
    for providers in SIZES:
        db, import_seconds = imported(city(providers))
        figures = measure("search", db, city(providers) / "queries.jsonl")
        show(f"{providers:,}: exact top 10 through the library, µs", figures["search_us"])
        if has_probe():
            show(
                f"{providers:,}: over the probe's {probe(providers)[1]} µs",
                figures["search_us"] / probe(providers)[1],
                "≤ 3",
            )
        batch[providers] = batch_microseconds(db, city(providers) / "queries.jsonl")
        show(f"{providers:,}: through --batch, µs", batch[providers])
    show("--batch: a million over ten thousand", batch[SIZES[2]] / batch[SIZES[0]], "≤ 2.5")
    show("a million: import, s", import_seconds)
    show("a million: open, s", figures["open_s"], "about 2")
    show("a million: memory once open, MB", figures["memory_mb"], "≤ 300")
    show("a million: export, s", seconds(CERCA, "export", "--db", db))


def bench_peer() -> None:
    if not REFERENCE_PYTHON:
        print("Skipped: the peers are not in ../shared/peers.")
        return
    postgis = json.loads(run(SHARED / "peers/postgis.sh", city(SIZES[2]).resolve()).splitlines()[-1])
    show("a million: tuned PostGIS, server CPU for a search, µs", postgis["tuned"]["cpu_us"])
    show(
        f"a million: import over PostGIS's load of {postgis['load_s']} s",
        imported(city(SIZES[2]))[1] / postgis["load_s"],
        "≤ 0.33",
    )


def bench_features() -> None:
    us = measure("features", new_store("features"))
    scan = f"≤ {probe(SIZES[2])[0]:.0f}, a vector scan" if has_probe() else ""
    for name, value in us.items():
        show(f"a million: {name}, µs", value, scan if name.startswith("filter") else "")
    show("text adds, µs", max(us["text"], us["text with a typo"]) - us["plain"], "≤ 10")
    show("page 10 over page 1", us["page 10"] / us["plain"], "≤ 10")
    show("logging adds, µs", us["logged"] - us["plain"], "≤ 4")
    show("a split adds, µs", us["logged, in a split"] - us["logged"], "≤ 1")


def bench_models() -> None:
    us = measure("trees")
    show("500 trees of depth 6 on 100 candidates, µs", us["vector_us"])
    show(f"ONNX Runtime's {us['onnx_runtime_us']:.0f} µs over that", us["onnx_runtime_us"] / us["vector_us"], "≥ 15")
    figures = measure("log", new_store("log"))
    show(f"training on {figures['train_results']:,.0f} shown results, s", figures["train_s"], "< 60")
    show("a verdict over a million searches, s", figures["verdict_s"], "< 2")
    show("a report over a million searches, s", figures["report_s"], "< 2")


def study(name: str) -> None:
    for figure, value in measure(name).items():
        show(f"simulated, {figure}", value)


PARTS = {
    "search": bench_search,
    "server": bench_server,
    "peer": bench_peer,
    "features": bench_features,
    "models": bench_models,
    "learning": lambda: study("learning"),
    "experiments": lambda: study("experiments"),
    "agreement": check_agreement,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit("The parts are: " + ", ".join(PARTS))
    WORK.mkdir(exist_ok=True)
    try:
        for part in sys.argv[1:] or PARTS:
            print(f"\n== {part}", flush=True)
            PARTS[part]()
    finally:
        shutil.rmtree(WORK)
