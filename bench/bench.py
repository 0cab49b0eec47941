"""./run bench [PART]...: each figure beside its target. docs/benchmarks.md has the method."""

import re
import shutil
import sys
from pathlib import Path

from agreement import check_agreement
from cities import REFERENCE_PYTHON, SHARED, SIZES, WORK, city, imported, measure, run, show
from fairness import bench_fairness
from growth import bench_growth, bench_writes
from headline import bench_headline
from jobs import bench_jobs, bench_models
from names import bench_names
from personal import bench_personal
from replicas import bench_replicas
from screens import bench_screens
from width import bench_width


def probe_us(providers: int) -> float:
    """The least that an exact search can cost."""
    output = run(REFERENCE_PYTHON, SHARED / "probes/search_limit.py", city(providers))
    return float(re.findall(r"([\d.]+) us/query", output)[2])


def bench_library() -> None:
    for providers in SIZES:
        db, import_seconds = imported(city(providers))
        queries = city(providers) / "queries.jsonl"
        figures = measure("requests", db, queries)
        search_us = figures[str(queries)]
        show(f"{providers:,}: exact top 10 through the library, µs", search_us)
        if REFERENCE_PYTHON and "avx512f" in Path("/proc/cpuinfo").read_text():
            least_us = probe_us(providers)
            show(f"{providers:,}: over the probe's {least_us} µs", search_us / least_us, "≤ 3")
        without = measure("--without-avx512", "requests", db, queries)[str(queries)]
        show(f"{providers:,}: without AVX-512, over that", without / search_us, "≤ 2")
    show("a million: import, s", import_seconds)
    show("a million: open, s", figures["open_s"], "about 2")
    show("a million: memory once open, MB", figures["memory_mb"], "≤ 300, and as much again for names")
    show("a million: two threads over one", measure("threads", db, queries)["two_over_one"], "≥ 1.8")
    us = measure("logging", db, queries)
    show("a million: logging adds, µs", us["logged"] - us["unlogged"], "≤ 4")
    show("a million: a split adds, µs", us["split"] - us["logged"], "≤ 1")


def study(*arguments: str) -> None:
    for figure, value in measure(*arguments).items():
        show(f"simulated, {figure}", value)


def study_records() -> None:
    for taste in ("returning", "seasoned", "thrifty"):
        study("records", taste)


PARTS = {
    "headline": bench_headline,
    "library": bench_library,
    "width": bench_width,
    "screens": bench_screens,
    "names": bench_names,
    "fairness": bench_fairness,
    "jobs": bench_jobs,
    "writes": bench_writes,
    "growth": bench_growth,
    "replicas": bench_replicas,
    "models": bench_models,
    "personal": bench_personal,
    "learning": lambda: study("learning"),
    "records": study_records,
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
