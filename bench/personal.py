"""What a model costs over HTTP once it takes fields and records, among a million providers."""

import json
from pathlib import Path

from cities import CERCA, REFERENCE_PYTHON, SHARED, SIZES, WORK, city, configure, new_store, run, show
from serving import paths_of, serving

USERS = 1500


def store_with_history(folder: Path) -> Path:
    """The reference city with its fields, after searches by customers who come back."""
    run(REFERENCE_PYTHON, SHARED / "reference/make_app.py", folder)
    config = json.loads((folder / "app/config.json").read_text())
    for field in config["fields"].values():
        field["learn"] = True
    original, db = new_store("app"), new_store("personal")
    configure(original, json.dumps(config))
    run(CERCA, "import", folder / "app/providers.jsonl", "--db", original)
    traffic = ("--taste", "returning", "--searches", 18_000, "--users", USERS)
    run(CERCA, "simulate", "--db", original, "--into", db, *traffic)
    return db


def paths_of_known_users(folder: Path) -> Path:
    lines = (folder / "queries.jsonl").read_text().splitlines()
    requests = [json.loads(line) | {"user_id": f"simulated-{i % USERS}"} for i, line in enumerate(lines)]
    (WORK / "personal.jsonl").write_text("".join(json.dumps(request) + "\n" for request in requests))
    return paths_of(WORK / "personal.jsonl")


def bench_personal() -> None:
    if not REFERENCE_PYTHON:
        print("This part needs the reference programs in ../shared.")
        return
    folder = city(SIZES[-1])
    db, paths = store_with_history(folder), paths_of_known_users(folder)
    run(CERCA, "train", "--depth", 1, "--db", db)
    configure(db, '{"learning": {"features": []}}')
    run(CERCA, "train", "--depth", 1, "--db", db)
    with serving(db) as server:

        def cpu_us(model: int | str) -> float:
            configure(db, json.dumps({"learning": {"model": model}}))
            return server.cpu_us(paths, rounds=1)

        rounds = [[cpu_us(model) for model in ("formula", 2, 1)] for _ in range(5)]
    formula, basic, full = map(min, zip(*rounds, strict=True))
    show("a known user's search with no model, µs", formula)
    show("with a model of the 15 features, µs", basic)
    show("with one of all features, over that", full / basic, "≤ 1.25")
