"""make_fixture.py NAME: a small store that holds everything, as tests/fixtures/NAME.db and, dumped from PostgreSQL, as
NAME.sql. NAME.json is what it says.

Run it once for each stored format that is released, and never again: test_fixtures.py holds later releases to them.
"""

import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from google_cloud import CURRENT, changed, consistent, scripted_service, wait_until_ready
from harness import NEAR, ROOT, USER, Store, eventually, json_lines, plumber
from onnx_model import linear_model
from postgres import Postgres

AT = "2026-12-01T15:00:00Z"
NEAREST = USER | {"sort": "nearest", "limit": 2, "log": False}
WHOLE_PROVIDER = plumber(
    id="ñandú",
    name='Plomería "El Tubo" 🔧',
    neighborhood="San Pedro",
    listings=[
        {"category": "plomería", "subcategory": "destapes", "price": 45000.5},
        {"category": "gas", "lat": 3.46, "lon": -76.52, "public_place": True},
    ],
    stars=[1, 0, 2.5, 30, 90],
    last_active="2026-11-30T12:00:00.123Z",
    availability=0.75,
    hours="Mo-Fr 08:00-18:00; PH off",
    service_radius_km=12,
    response_minutes=9,
    completion_rate=0.96,
    tags=["verificado", "24h"],
    attributes={"photo": "a.jpg", "phone": {"area": 602}},
    version=7,
)


def add_providers_and_settings(store):
    # So that the log outlives the fixture.
    store.configure({"log": {"retention_days": 36500}, "market": {"holidays": ["2026-12-08"]}})
    store.configure({"catalog": [{"category": "gas", "synonyms": ["huele raro"]}], "radius_km": 7})
    others = [plumber(id=f"p{i}", lat=3.452 + i / 200, rating=3 + i / 2, rating_count=i + 1) for i in range(4)]
    store.load([WHOLE_PROVIDER, plumber(id="resting", active=False), plumber(id="gone", version=3), *others])
    ring = [[-76.54, 3.44], [-76.52, 3.44], [-76.52, 3.455], [-76.54, 3.455], [-76.54, 3.44]]
    shape = {"properties": {"name": "Centro"}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
    store.run("neighborhoods", "set", "-", input=json.dumps({"features": [shape]}))


def add_models(store):
    store.run("simulate", "--db", "trial.db")
    store.run("train", "--db", "trial.db", "--trees", 5, "--depth", 2)
    store.run("model", "export", "--db", "trial.db", "--id", 1, "forest.onnx")
    (store.folder / "linear.onnx").write_bytes(linear_model((9, struct.pack("15f", *range(15)))))
    for file in ("forest.onnx", "linear.onnx"):
        store.run("model", "promote", store.json("model", "import", file)["id"])


def add_firestore(store):
    with scripted_service() as script:
        server, stream = script.serve(store)
        weights = changed("", {"activity": {"half_life_hours": 24}})
        weights["documentChange"]["document"]["name"] = server.weights.request["addTarget"]["documents"]["documents"][0]
        server.weights.send(weights, consistent(2))
        stream.send(changed("synced", plumber(lat=3.48)), changed("bad", {"lat": 99}), CURRENT, consistent(2))
        eventually(lambda: wait_until_ready(server).ok("GET", "/v1/config")["activity"]["half_life_hours"] == 24)
        assert server.stop() == 0


def add_traffic(store):
    server = store.serve()
    server.ok("DELETE", "/v1/providers/gone", version=4)
    for name, kind in (("finished", "split"), ("running", "interleave")):
        variants = {"control": {}, "forest": {"learning": {"model": 1}}}
        server.ok("POST", "/v1/experiments", {"name": name, "kind": kind, "variants": variants})
        for user, deed in (("ana", "click"), ("luz", "contact")):
            page = server.search(user_id=user, q="plomería", limit=3, max_price=90000)
            link = {"search_id": page["search_id"], "provider_id": page["results"][0]["id"]}
            server.ok("POST", "/v1/events", link | {"type": deed})
        if name == "finished":
            server.ok("DELETE", "/v1/experiments/finished")
    server.search(q="mariachis")
    page = server.search(sort="nearest", limit=4)
    for id, provider, stars in (("corrected", "p0", 2), ("corrected", "p0", 5), ("withdrawn", "p1", 1)):
        server.ok(
            "POST", "/v1/ratings", {"id": id, "provider_id": provider, "stars": stars, "search_id": page["search_id"]}
        )
    server.ok("DELETE", "/v1/ratings/withdrawn")
    assert server.stop() == 0
    hires = "user_id,provider_id,at,stars,category\nana,p2,2025-03-01,4,gas\nana,p3,2025-04-01,,aseo\n"
    store.run("log", "import-hires", "-", input=hires)
    published = {"type": "rating", "id": "m", "time": AT, "rating_id": "imported", "withdrawn": False, "stars": 3}
    link = {"provider_id": page["results"][0]["id"], "search_id": page["search_id"]}
    (store.folder / "messages.jsonl").write_text(json_lines([published | link]))
    store.run("log", "import", "messages.jsonl")


def add_keys(store):
    keys = {
        kind: store.json("keys", "create", kind, "--name", "fixture")["key"] for kind in ("search", "write", "admin")
    }
    revoked = store.json("keys", "create", "admin")
    store.run("keys", "revoke", revoked["id"])
    return keys | {"revoked": revoked["key"]}


def record_commands(store):
    """These only read, so no priors move, and what they print does not depend on the day."""
    search = ["search", *NEAR, "--at", AT, "--explain", "--coordinates", "--json"]
    commands = [["export"], ["log", "export", "--format", "jsonl"], search, [*search, "huele raro"]]
    plain = "config get, config history, priors, neighborhoods get, keys list, model list, experiment list"
    commands += [[*words.split(), "--json"] for words in plain.split(", ")]
    commands += [["experiment", "show", name, "--json"] for name in ("finished", "running")]
    # Only calibration shows the hires from before cerca.
    hires = {"arguments": ["calibrate", "--json"], "output": [{"affinities": {"users": 1}}]}
    return [{"arguments": arguments, "output": store.documents(*arguments)} for arguments in commands] + [hires]


def record_requests(store, keys):
    """What only a write or a key can show. Each has its status, and the part of its answer that cannot age."""
    server = store.serve()
    cursor = server.search(keys["search"], **NEAREST)["next_cursor"]
    rating = {"id": "corrected", "provider_id": "p0"}
    requests = [
        ("search", "POST", "/v1/search", NEAREST | {"cursor": cursor}, 200, {"results": [{"id": "p1"}, {"id": "p2"}]}),
        ("search", "GET", "/v1/providers/p0", None, 403, {}),
        ("write", "GET", "/v1/config", None, 403, {}),
        ("revoked", "GET", "/v1/config", None, 401, {}),
        ("write", "PUT", "/v1/providers/gone", plumber(version=4), 200, {"outcome": "stale"}),
        ("write", "POST", "/v1/ratings", rating | {"stars": 5}, 200, {"outcome": "unchanged"}),
        ("write", "POST", "/v1/ratings", rating | {"stars": 2}, 200, {"outcome": "stale"}),
        ("write", "DELETE", "/v1/ratings/withdrawn", None, 200, {"outcome": "unchanged"}),
        ("write", "DELETE", "/v1/ratings/corrected", None, 200, {"outcome": "deleted"}),
        ("write", "GET", "/v1/providers/p0", None, 200, {"rating": 3, "rating_count": 1}),
        ("write", "DELETE", "/v1/ratings/imported", None, 200, {"outcome": "deleted"}),
        ("write", "GET", "/v1/providers/%C3%B1and%C3%BA", None, 200, {"stars": WHOLE_PROVIDER["stars"]}),
        ("write", "PATCH", "/v1/providers/synced", USER, 409, {}),
        ("admin", "PATCH", "/v1/config", {"activity": {"half_life_hours": 1}}, 409, {}),
        ("admin", "DELETE", "/v1/experiments/running", None, 200, {"name": "running"}),
        ("admin", "POST", "/v1/models/rollback", None, 200, {"models": [{"live": True}, {"live": False}]}),
    ]
    names = ("key", "method", "path", "body", "status", "answer")
    return [dict(zip(names, (keys[kind], *rest), strict=True)) for kind, *rest in requests]


def dump_from_postgres(store):
    """With no settings and no schema's name, so that it loads into any schema."""
    with Postgres() as server:
        store.run("backup", server.url)
        dump = subprocess.check_output(["pg_dump", "--no-owner", "--no-privileges", server.url], text=True)
    noise = ("--", "SET ", "SELECT pg_catalog.set_config", "\\restrict", "\\unrestrict")
    return "".join(
        line.replace("public.", "") + "\n" for line in dump.splitlines() if line and not line.startswith(noise)
    )


if __name__ == "__main__":
    fixture = ROOT / "tests/fixtures" / f"{sys.argv[1]}.db"
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        try:
            for add in (add_providers_and_settings, add_models, add_firestore, add_traffic):
                add(store)
            keys = add_keys(store)
            store.run("backup", fixture)
            fixture.with_suffix(".sql").write_text(dump_from_postgres(store))
            said = {"commands": record_commands(store), "requests": record_requests(store, keys)}
        finally:
            store.close()
    fixture.with_suffix(".json").write_text(json.dumps(said, ensure_ascii=False, indent=1) + "\n")
