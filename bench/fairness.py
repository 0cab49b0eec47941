"""What the costliest requests that a search key can make do to another caller."""

import json
import os
import random
import statistics
from pathlib import Path
from urllib.parse import urlencode

from cities import CERCA, WORK, configure, cpu_seconds, measure, run, shaped, show_row
from serving import Server, answered, paths_of, serving

PLACE = {"lat": 3.4516, "lon": -76.532}
EVERYWHERE = PLACE | {"radius_km": 20_000}
NARROW_PRICE = {"min_price": 45_001, "max_price": 45_002, "widen": True}
LONG_FILTER = " OR ".join(f"NOT rating_count > -{number}" for number in range(1, 101))
LONG_NAME = "oficio de reparaciones generales que nadie ofrece en esta ciudad"


def costly_requests() -> dict[str, tuple[str, object]]:
    """By name, a path and a body."""
    ids = [f"{number:0200}" for number in range(1000)]
    searches: dict[str, object] = {
        "a narrow price range with widen": PLACE | NARROW_PRICE,
        "the same from a radius of 1 m": PLACE | NARROW_PRICE | {"radius_km": 0.001},
        "a subcategory that nobody offers": PLACE | {"category": "servicios", "subcategory": LONG_NAME},
        "facets of everyone, and 1,000 results": EVERYWHERE | {"facets": True, "limit": 1000},
        "cheapest, with 1,000 long ids excluded": EVERYWHERE | {"sort": "cheapest", "exclude": ids},
        "a filter of 100 terms that nobody passes": EVERYWHERE | {"filter": LONG_FILTER, "total": True},
        "a one-letter prefix, with the total": EVERYWHERE | {"q": "a", "prefix": True, "total": True},
        "16 words, common or mistyped": PLACE | {"q": "oficio servicios palabrax17 palabra1234x " * 4},
    }
    clicks = [{"type": "click", "user_id": "u", "provider_id": "p0000001"}] * 1000
    return {name: ("/v1/search", body) for name, body in searches.items()} | {
        "suggestions far from everyone": ("/v1/suggest?" + urlencode({"q": "o", "lat": 5, "lon": -74}), None),
        "1,000 clicks": ("/v1/events", clicks),
    }


def large_catalog() -> str:
    words = random.Random(1)
    entries = [
        {
            "category": "servicios",
            "subcategory": f"oficio {number}",
            "synonyms": [f"palabra{words.randrange(50_000)} oficio{words.randrange(500)}" for _ in range(10)],
        }
        for number in range(5000)
    ]
    return json.dumps({"catalog": entries})


class Trial:
    def __init__(self, db: Path, queries: Path) -> None:
        self.paths = paths_of(queries)
        self.search_key, self.write_key = (
            run(CERCA, "keys", "create", kind, "--db", db).strip() for kind in ("search", "write")
        )
        self.body = WORK / "body.json"

    def p99_ms(self, server: Server) -> float:
        return measure("open-loop", server.url.rpartition(":")[2], self.paths, 2000, 1, self.write_key)["p99_ms"]

    def cpu_ms(self, server: Server, path: str) -> float:
        before = cpu_seconds(server.pid)
        count = answered(server.wrk("flood", self.write_key, path, self.body, connections=1, seconds=2))
        return (cpu_seconds(server.pid) - before) / count * 1e3

    def slowdown(self, server: Server, path: str) -> float:
        def one_round() -> float:
            quiet_ms = self.p99_ms(server)
            with server.wrk("flood", self.search_key, path, self.body, connections=64, seconds=2) as flood:
                # It stands for another machine, so it must not take the other caller's core.
                os.setpriority(os.PRIO_PROCESS, flood.pid, 19)
                loaded_ms = self.p99_ms(server)
                flood.communicate()
            return loaded_ms / quiet_ms

        return statistics.median(one_round() for _ in range(3))


def bench_fairness() -> None:
    for providers in 50_000, 1_000_000:
        db, queries = shaped(providers, "5,000 subcategories")
        configure(db, large_catalog())
        trial = Trial(db, queries)
        show_row(f"{providers:,} providers", "CPU, ms", "p99 ratio", "no limit")
        with serving(db, "0,1") as limited, serving(db, "0,1", "--rate-limit", "0") as unlimited:
            for name, (path, body) in costly_requests().items():
                trial.body.write_text(json.dumps(body) if body else "")
                ratios = (trial.slowdown(server, path) for server in (limited, unlimited))
                show_row(name, trial.cpu_ms(limited, path), *ratios, "≤ 3")
