"""Servers on one PostgreSQL, which shares their machine."""

import http.client
import json
import runpy
import time

from cities import CERCA, SIZES, city, imported, seconds, show
from serving import answered, ids_of, paths_of, serving


def lags_ms(writer_url: str, reader_url: str) -> list[float]:
    """From a write's acknowledgement by one replica to a search that shows it on the other."""
    writer, reader = (http.client.HTTPConnection(url.removeprefix("http://")) for url in (writer_url, reader_url))
    lags = []
    for price in range(1, 501):
        provider = {"lat": 10, "lon": 10, "listings": [{"category": "probe", "price": price}]}
        writer.request("PUT", "/v1/providers/probe", json.dumps(provider))
        writer.getresponse().read()
        start = time.monotonic()
        seen: list[float] = []
        while seen != [price]:
            reader.request("GET", "/v1/search?lat=10&lon=10&category=probe&log=false")
            seen = [result["price"] for result in json.load(reader.getresponse())["results"]]
        lags.append((time.monotonic() - start) * 1e3)
    return sorted(lags)


def bench_replicas() -> None:
    folder = city(SIZES[2])
    db, _ = imported(folder)
    paths = paths_of(folder / "queries.jsonl")
    with runpy.run_path("tests/end_to_end/postgres.py")["Postgres"]() as postgres:
        show("a million: copy from SQLite to PostgreSQL, s", seconds(CERCA, "backup", postgres.url, "--db", db))
        with serving(db) as server:
            on_sqlite = server.cpu_us(paths)
        start = time.monotonic()
        with serving(postgres.url, "0,1") as other:
            show("a million: a new replica is ready, s", time.monotonic() - start, "≤ 10")
            with serving(postgres.url) as server:
                show(
                    f"server CPU for a search, over SQLite's {on_sqlite:.1f} µs",
                    server.cpu_us(paths) / on_sqlite,
                    "about 1",
                )
                lags = lags_ms(server.url, other.url)
                show("a write reaches another replica, p50 ms", lags[len(lags) // 2])
                show("a write reaches another replica, p99 ms", lags[len(lags) * 99 // 100], "≤ 50")
                presence = server.wrk("presence", ids_of(folder), 0, connections=64, seconds=3)
                show("durable presence updates a second, with two replicas following", answered(presence) / 3)
