"""Each feature and each shape of marketplace, through the library, the command line and HTTP."""

import csv
import json
import subprocess
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from cities import CERCA, SHARED, WORK, configure, cpu_seconds, measure, new_store, run, shaped, show_row
from serving import paths_of, serving

Request = dict[str, Any]
NO_TRADE: Request = {"category": None, "subcategory": None}

# What each changes in a plain search, and how many plain searches' worth of results it asks for.
FEATURES: dict[str, tuple[Request, float]] = {
    "plain": ({}, 1),
    "radius 0.3 km": ({"radius_km": 0.3}, 1),
    "radius 50 km": ({"radius_km": 50}, 1),
    "no subcategory": ({"subcategory": None}, 1),
    "no category": (NO_TRADE, 1),
    "limit 100": ({"limit": 100}, 10),
    "sort rating": ({"sort": "rating"}, 1),
    "sort distance": ({"sort": "distance"}, 1),
    "sort nearest": ({"sort": "nearest"}, 1),
    "sort cheapest": ({"sort": "cheapest"}, 1),
    "strict": ({"strict": True}, 1),
    "a common tag": ({"tags": ["verificado"]}, 1),
    "a tag of 1 in 1,000": ({"tags": ["rare"]}, 1),
    "min_rating 5": ({"min_rating": 5}, 1),
    "a low max_price": ({"max_price": 35_000}, 1),
    "one exact price": ({"min_price": 251_000, "max_price": 251_000}, 1),
    "available at 3 a.m.": ({"available": True, "at": "2026-12-01T08:00:00Z"}, 1),
    "explain": ({"explain": True}, 1),
    "text with two typos": (NO_TRADE | {"q": "elektrisita para un cortosircito"}, 1),
}
SHAPES = ("50 cities", "one category", "5,000 subcategories", "ten listings each", "one point")
BOSTON = {"category": "room_type", "subcategory": "property_type", "rating": "review_scores_rating"} | {
    "rating_count": "number_of_reviews",
    "last_active": "last_review",
}


def read(path: Path) -> list[Request]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def as_lines(requests: list[Request]) -> str:
    return "".join(json.dumps({k: v for k, v in r.items() if v is not None}) + "\n" for r in requests)


class Batch:
    """One `cerca search --batch`, kept open."""

    def __init__(self, db: Path) -> None:
        command = [CERCA, "search", "--db", str(db), "--batch", "-"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, requests: list[Request]) -> list[bytes]:
        pipe_in, pipe_out = self.process.stdin, self.process.stdout
        assert pipe_in and pipe_out
        threading.Thread(target=lambda: (pipe_in.write(as_lines(requests).encode()), pipe_in.flush())).start()
        return [pipe_out.readline() for _ in requests]

    def cpu_us(self, requests: list[Request]) -> float:
        def one_round() -> float:
            before = cpu_seconds(self.process.pid)
            self.ask(requests)
            return (cpu_seconds(self.process.pid) - before) / len(requests) * 1e6

        return min(one_round() for _ in range(3))

    def on_page(self, page: int, requests: list[Request]) -> list[Request]:
        for _ in range(page - 1):
            cursors = [json.loads(line)["next_cursor"] for line in self.ask(requests)]
            requests = [r | {"cursor": cursor} for r, cursor in zip(requests, cursors, strict=True) if cursor]
        return requests


# Rows by name: the requests, and how many plain searches' worth of work each needs.
Rows = dict[str, tuple[list[Request], float]]


def time_rows(title: str, db: Path, make_rows: Callable[[Batch], Rows], plain_us: float | None = None) -> float:
    """Prints them worst first, and returns the first row's cost in the library."""
    batch = Batch(db)
    with batch.process:
        rows = make_rows(batch)
        command_line = {name: batch.cpu_us(rows[name][0]) for name in rows if "prices" not in name}
    files = {name: WORK / f"{name.replace('.', '')}.jsonl" for name in rows}
    for name, path in files.items():
        path.write_text(as_lines(rows[name][0]))
    measured = measure("requests", db, *files.values())
    library = {name: measured[str(path)] for name, path in files.items()}
    with serving(db) as server:
        http = {name: server.cpu_us(paths_of(path), seconds=1, rounds=1) for name, path in files.items()}
    first_us = next(iter(library.values()))
    off = {name: library[name] / (plain_us or first_us) / rows[name][1] for name in rows}
    for name in sorted(rows, key=lambda name: -off[name]):
        show_row(f"{title}: {name}", library[name], command_line.get(name), http[name], off[name])
    return first_us


def feature_rows(plain: list[Request], batch: Batch) -> Rows:
    rows: Rows = {name: ([r | change for r in plain], worth) for name, (change, worth) in FEATURES.items()}
    rows["text"] = ([r | NO_TRADE | {"q": f"necesito {r['subcategory']} urgente"} for r in plain], 1)
    rows["page 10"] = (batch.on_page(10, plain), 10)

    # These must visit every candidate. 500 visits count as one plain search: about 10 ns each.
    def worth_of_visiting(requests: list[Request]) -> float:
        counts = [
            json.loads(line)["facets"]["providers"] for line in batch.ask([r | {"facets": True} for r in requests])
        ]
        return 1 + fmean(counts) / 500

    some = plain[:50]
    rows["facets"] = ([r | {"facets": True} for r in some], worth_of_visiting(some))
    prices = [{key: r[key] for key in ("lat", "lon", "category", "subcategory")} for r in some]
    rows["prices within a radius"] = (prices, worth_of_visiting([r | {"strict": True} for r in some]))
    return rows


def time_plain(title: str, db: Path, plain: list[Request], plain_us: float | None) -> None:
    time_rows(title, db, lambda _: {"plain": (plain, 1)}, plain_us)


def time_boston() -> None:
    listings, db = SHARED / "data/boston_listings.csv", new_store("boston")
    run(CERCA, "import", listings, "--db", db, *(f"--map={field}={column}" for field, column in BOSTON.items()))
    with listings.open() as file:
        rows = list(csv.DictReader(file))[::2]
    trades = ({"category": row["room_type"], "subcategory": row["property_type"]} for row in rows)
    places = ({"lat": float(row["latitude"]), "lon": float(row["longitude"])} for row in reversed(rows))
    time_plain("Boston's 4,560", db, [place | trade for place, trade in zip(places, trades, strict=True)], None)


def bench_width() -> None:
    show_row("µs of CPU; the log is on only over HTTP", "library", "--batch", "HTTP", "× need")
    for providers in (10_000, 1_000_000):
        db, queries = shaped(providers, "cali")
        plain = read(queries)
        plain_us = time_rows(f"{providers:,}", db, partial(feature_rows, plain))
        configure(db, '{"privacy": {"places": "coarse"}}')
        time_plain(f"{providers:,}, coarse places", db, plain, plain_us)
        for shape in SHAPES:
            db, queries = shaped(providers // 10 if shape == "ten listings each" else providers, shape)
            time_plain(f"{providers:,}, {shape}", db, read(queries), plain_us)
    if (SHARED / "data").is_dir():
        time_boston()
