"""soak.py [MINUTES]: one server under searches, writes, events and changes of model and settings.

It fails if a request fails, if memory grows, or if the index ends unlike one built afresh from the store.
"""

import itertools
import json
import random
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from harness import Store, eventually

REQUESTS_PER_SECOND = 300
SECONDS_BETWEEN_CHANGES = 10
ALLOWED_GROWTH = 1.1  # From the second quarter to the last. Caches take five minutes to fill.


def now():
    return datetime.now(UTC).isoformat()


class Traffic:
    def __init__(self, server, providers):
        self.server, self.providers = server, providers
        self.link = server.connect()
        self.random = random.Random(1)
        self.deleted = set()
        self.sent = Counter()

    def send(self, kind, method, path, body=None):
        answer = self.server.send(method, path, body, connection=self.link)
        assert answer.status < 300, (method, path, answer.body)
        self.sent[kind] += 1
        return answer.body

    def some_place(self):
        near = self.random.choice(self.providers)
        return {axis: near[axis] + self.random.gauss(0, 0.005) for axis in ("lat", "lon")}

    def some_search(self):
        listing = self.random.choice(self.providers)["listings"][0]
        need = self.random.choice([{}, {"category": listing["category"]}, {"q": listing["subcategory"]}])
        filters = self.random.choice([{}, {}, {"available": True}, {"min_rating": 4}, {"max_price": 80000}])
        sort = self.random.choice(["relevance"] * 4 + ["rating", "distance", "nearest", "cheapest"])
        return self.some_place() | need | filters | {"sort": sort}

    def search(self):
        request = self.some_search() | {"user_id": f"u{self.random.randrange(10**6)}"}
        page = self.send("searches", "POST", "/v1/search", request)
        if not page["results"] or self.random.random() < 0.7:
            return
        link = {"search_id": page["search_id"], "provider_id": self.random.choice(page["results"])["id"]}
        self.send("events", "POST", "/v1/events", link | {"type": self.random.choice(["click", "contact", "hire"])})
        if self.random.random() < 0.1:
            rating = {"id": page["search_id"], "stars": self.random.randint(1, 5)}
            self.send("ratings", "POST", "/v1/ratings", link | rating)

    def write(self):
        provider, other = self.random.sample(self.providers, 2)
        path = f"/v1/providers/{provider['id']}"
        if path in self.deleted:
            self.deleted.remove(path)
            self.send("writes", "PUT", path, provider)
        elif self.random.random() < 0.05:
            self.deleted.add(path)
            self.send("writes", "DELETE", path)
        else:
            # Names that never recur must not pile up in the index.
            tags = {"tags": [f"tag-{self.sent['writes']}"]}
            copied = {field: other[field] for field in ("listings", "hours")}
            change = self.random.choice([{"last_active": now()}, self.some_place(), copied, tags])
            self.send("writes", "PATCH", path, change)

    def changes(self):
        for turn in itertools.count():
            variants = {"control": {}, "other": {"reputation": {"estimator": "bayes"}}}
            yield "POST", "/v1/models/1/promote"
            yield "PATCH", "/v1/config", {"reputation": {"quantile": 0.05 + turn % 2 / 20}}
            yield "POST", "/v1/experiments", {"name": f"e{turn}", "kind": "interleave", "variants": variants}
            trained = self.send("changes", "POST", "/v1/training", {"trees": 20, "depth": 3})
            yield "POST", f"/v1/models/{trained['model']}/promote"
            yield "DELETE", f"/v1/experiments/e{turn}"
            yield "PATCH", "/v1/config", {"learning": {"scorer": ["onnxruntime", "auto"][turn % 2]}}
            yield "POST", "/v1/models/rollback"


def resident_mb(server):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1000


def run(traffic, seconds):
    """Returns the server's memory, second by second."""
    memory, changes, started = [], traffic.changes(), time.monotonic()
    for second in range(seconds):
        goal = traffic.sent.total() + REQUESTS_PER_SECOND
        while traffic.sent.total() < goal and time.monotonic() < started + second + 1:
            traffic.write() if traffic.random.random() < 0.15 else traffic.search()
        if second % SECONDS_BETWEEN_CHANGES == 0:
            traffic.send("changes", *next(changes))
        memory.append(resident_mb(traffic.server))
        if second % 60 == 59:
            print(f"minute {second // 60 + 1}: {statistics.median(memory[-60:]):.0f} MB", flush=True)
        time.sleep(max(0, started + second + 1 - time.monotonic()))
    return memory


def compare_with_rebuilt(store, traffic):
    rebuilt = store.serve()
    whole = {"at": now(), "limit": 50, "explain": True, "facets": True, "log": False}
    for request in [traffic.some_search() | whole for _ in range(300)]:
        expected = rebuilt.send("POST", "/v1/search", request).body
        assert "results" in expected, expected
        # Mean prices catch up a little after the last write.
        eventually(lambda r=request, e=expected: traffic.server.send("POST", "/v1/search", r).body == e, 60)
    overviews = [server.ok("GET", "/v1/marketplace") for server in (rebuilt, traffic.server)]
    assert overviews[0] == overviews[1], overviews


def soak(store, seconds):
    store.run("simulate")
    store.run("train", "--trees", 50)
    # Training's memory follows the log's size, so both are held to what the first minutes reach.
    store.configure({"log": {"max_mb": 30}, "learning": {"max_results": 30000}})
    traffic = Traffic(store.serve(), [json.loads(line) for line in store.run("export").stdout.splitlines()])
    memory = run(traffic, seconds)
    print(", ".join(f"{count:,} {kind}" for kind, count in traffic.sent.items()))
    compare_with_rebuilt(store, traffic)
    print("The index answers as one rebuilt from the store does.")
    for counter in ("log_dropped", "events_dropped", "model_failures"):
        assert traffic.server.metric(f"cerca_{counter}_total") == 0, counter
    early, late = (statistics.median(memory[seconds * part // 4 : seconds * (part + 1) // 4]) for part in (1, 3))
    print(f"Memory: {early:.1f} MB in the second quarter, {late:.1f} MB in the last, and at most {max(memory):.1f} MB.")
    assert late < early * ALLOWED_GROWTH, "memory grew; in a run of under 15 minutes, that may be caches filling"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        store = Store(folder)
        try:
            soak(store, round(60 * float(sys.argv[1] if sys.argv[1:] else 20)))
        finally:
            store.close()
