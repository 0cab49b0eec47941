"""Server CPU for a search over HTTP, beside the peers'."""

import json
import os
import re
import urllib.request
from pathlib import Path

from cities import CERCA, REFERENCE_PYTHON, SHARED, SIZES, WORK, city, imported, measure, run, show, show_row
from serving import paths_of, serving

TIMES_LESS = dict(zip(SIZES, (7, 8, 10), strict=True))


def peer_us(name: str, folder: Path) -> tuple[float, float]:
    """Textbook and tuned."""
    figures = json.loads(run(SHARED / f"peers/{name}.sh", folder.resolve()).splitlines()[-1])
    return figures["textbook"]["cpu_us"], figures["tuned"]["cpu_us"]


def own_us(db: Path, paths: Path) -> tuple[float, float]:
    """Over 16 connections, and over the 4 that the peers get."""
    os.sync()  # Or the disk would still be taking the import.
    with serving(db) as server:
        figures = server.cpu_us(paths), server.cpu_us(paths, connections=4)
        metrics = urllib.request.urlopen(server.url + "/metrics").read().decode()
    assert re.search(r"\ncerca_log_dropped_total 0\n", metrics), "the log dropped searches"
    return figures


def bench_headline() -> None:
    for providers in SIZES:
        folder = city(providers)
        db, _ = imported(folder)
        paths = paths_of(folder / "queries.jsonl")
        own, over_four = own_us(db, paths)
        show(f"{providers:,}: cerca's CPU for a logged search, µs", own, "about 17")
        show(f"{providers:,}: the same over 4 connections", over_four)
        if REFERENCE_PYTHON:
            peers = {name: peer_us(name, folder) for name in ("postgis", "opensearch", "redis")}
            for name, figures in peers.items():
                show_row(f"{providers:,}: {name}, textbook and tuned, µs", *figures)
            textbook, tuned = (min(pair) for pair in zip(peers["postgis"], peers["opensearch"], strict=True))
            show(f"{providers:,}: the best textbook query over cerca", textbook / own)
            show(f"{providers:,}: the best tuned peer over cerca", tuned / own, f"≥ {TIMES_LESS[providers]}")

        measure("model", WORK / "model.onnx")
        run(CERCA, "model", "import", WORK / "model.onnx", "--db", db)
        run(CERCA, "model", "promote", 1, "--db", db)
        by_relevance = WORK / "by_relevance.paths"
        by_relevance.write_text(re.sub(r"sort=\w+", "sort=relevance", paths.read_text()))
        with serving(db) as server:
            show(f"{providers:,}: with a live model of 500 trees of depth 6, µs", server.cpu_us(by_relevance), "≤ 120")
