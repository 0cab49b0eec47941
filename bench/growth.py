"""More providers, more threads, and writes among the searches."""

import os

from cities import SIZES, city, imported, measure, shaped, show
from serving import answered, ids_of, paths_of, serving


def bench_growth() -> None:
    search_us = []
    for providers in (1_000_000, 10_000_000):
        db, queries = shaped(providers, "cali")
        figures = measure("requests", db, queries)
        search_us.append(figures[str(queries)])
        show(f"{providers:,}: open, s", figures["open_s"])
        show(f"{providers:,}: memory once open, MB", figures["memory_mb"], "≤ 3,000" if len(search_us) == 2 else "")
        show(f"{providers:,}: memory at its peak, MB", figures["peak_mb"])
        show(f"{providers:,}: a search through the library, µs", search_us[-1])
    show("a search among ten million, over one million", search_us[1] / search_us[0], "≤ 2")


def bench_writes() -> None:
    for providers in SIZES[1:]:
        folder = city(providers)
        db, _ = imported(folder)
        paths, ids = paths_of(folder / "queries.jsonl"), ids_of(folder)
        os.sync()
        with serving(db) as server:
            rate = max(answered(server.wrk("presence", ids, 0, connections=64, seconds=3)) for _ in range(3)) / 3
            show(f"{providers:,}: durable presence updates a second, 64 connections", rate, "≥ 20,000")
        os.sync()
        # The writer and the log share both cores with the load here, or they would take turns with the searches.
        with serving(db, "0,1") as server:
            half_load = answered(server.wrk("search", paths, connections=16, seconds=2)) / 2 / 2
            writes = server.wrk("presence", ids, 10, connections=12, seconds=10)
            waits = measure("open-loop", server.url.rpartition(":")[2], paths, half_load, 10)
            load = f"{providers:,}: {half_load:,.0f} searches and {answered(writes) / 10:,.0f} writes a second"
            show(f"{load}, p50 ms", waits["p50_ms"])
            show(f"{load}, p99 ms", waits["p99_ms"])
            show(f"{load}, p99.9 ms", waits["p99.9_ms"], "< 2")

    folder = city(SIZES[2])
    figures = measure("churn", imported(folder)[0], folder / "queries.jsonl", 1_000_000)
    show("a million: an update in a batch of 2,000, store and index, µs", figures["update_us"])
    show("a million: a search after a million updates, over a fresh index", figures["worn_us"] / figures["fresh_us"])
