"""Work that takes seconds, at two sizes, so that growth shows."""

import time
import urllib.request
from pathlib import Path

from cities import CERCA, WORK, measure, new_store, seconds, shaped, show, show_row
from serving import serving

SMALL, LARGE = 50_000, 500_000


def change_seconds(url: str, patch: str) -> float:
    """The answer comes once searches see the change."""
    start = time.monotonic()
    urllib.request.urlopen(urllib.request.Request(url + "/v1/config", patch.encode(), method="PATCH")).read()
    return time.monotonic() - start


def time_jobs(db: Path) -> dict[str, float]:
    times = {}
    for kind in ("csv", "jsonl", "geojson", "xlsx"):
        file = WORK / f"providers.{kind}"
        times[f"export {kind}"] = seconds(CERCA, "export", file, "--db", db)
        times[f"import {kind}"] = seconds(CERCA, "import", file, "--db", new_store("imported"))
    times["backup"] = seconds(CERCA, "backup", new_store("backup"), "--db", db)
    times["one-off search"] = seconds(CERCA, "search", "--near", "3.45,-76.53", "--category", "plomería", "--db", db)
    start = time.monotonic()
    with serving(db, "0,1") as server:
        times["start a server"] = time.monotonic() - start
        times["change the radius"] = change_seconds(server.url, '{"radius_km": 5}')
        times["change the priors"] = change_seconds(server.url, '{"reputation": {"prior_mean": 4}}')
    return times


def bench_jobs() -> None:
    small, large = (time_jobs(shaped(providers, "cali")[0]) for providers in (SMALL, LARGE))
    show_row("seconds, and µs for each provider of the larger", f"{SMALL:,}", f"{LARGE:,}", "µs each")
    for name in sorted(large, key=lambda name: -large[name]):
        show_row(name, small[name], large[name], large[name] / LARGE * 1e6)
    show("cerca --version, ms", min(seconds(CERCA, "--version") for _ in range(5)) * 1e3)


def bench_models() -> None:
    us = measure("trees")
    show("500 trees of depth 6 on 100 candidates, µs", us["vector_us"])
    show(f"ONNX Runtime's {us['onnx_runtime_us']:.0f} µs over that", us["onnx_runtime_us"] / us["vector_us"], "≥ 15")
    show("without AVX-512, over that", measure("--without-avx512", "trees")["vector_us"] / us["vector_us"], "≤ 4")
    figures = measure("log", new_store("log"))
    show(f"training on {figures['train_results']:,.0f} shown results, s", figures["train_s"], "< 60")
    show("a verdict over a million searches, s", figures["verdict_s"], "< 2")
    show("a report over a million searches, s", figures["report_s"], "< 2")
