"""cerca's answers against the reference programs' brute force. Any disagreement ends the run."""

import json
import math
from pathlib import Path

from cities import CERCA, REFERENCE_PYTHON, SHARED, SIZES, WORK, city, imported, run

OTHER_CONFIGS = [
    {
        "reputation": {"estimator": "wilson"},
        "distance": {"curve": "linear"},
        "activity": {"curve": "step"},
        "affinities": [
            {"categories": ["cat00", "cat03"], "value": 0.5},
            {"categories": ["cat01", "cat00"], "value": 0.2},
        ],
    },
    {
        "reputation": {"estimator": "bayes", "prior_mean": 2.2, "prior_weight": 9},
        "activity": {"half_life_hours": 6},
        "candidates": {"resolution": 8, "rings": 2},
        "weights": {
            "relevance": {"distance": 0.05, "reputation": 0.3, "activity": 0.6, "category": 0, "availability": 0.05}
        },
    },
]


def check_searches(folder: Path, config: object) -> Path:
    config_file, answers = WORK / "config.json", WORK / "answers.jsonl"
    config_file.write_text(json.dumps(config))
    db, _ = imported(folder, json.dumps(config))
    answers.write_text(run(CERCA, "search", "--db", db, "--batch", folder / "queries.jsonl"))
    files = (folder / "providers.csv", folder / "queries.jsonl")
    verdict = run(REFERENCE_PYTHON, SHARED / "reference/oracle.py", *files, "--config", config_file, "--check", answers)
    print(f"{folder.name}{', another configuration' if config else ''}: {verdict}", end="", flush=True)
    return db


def is_close(ours: object, theirs: object) -> bool:
    if isinstance(ours, list) and isinstance(theirs, list):
        return all(map(is_close, ours, theirs))
    if isinstance(ours, int | float) and isinstance(theirs, int | float):
        return math.isclose(ours, theirs, rel_tol=1e-9)
    return ours == theirs


def check_prices(folder: Path, db: Path) -> None:
    lines = run(REFERENCE_PYTHON, SHARED / "reference/price_oracle.py", folder / "providers.csv").splitlines()
    for expected in map(json.loads, lines):
        trade = ("--category", expected.pop("category"), "--subcategory", expected.pop("subcategory"))
        price = json.loads(run(CERCA, "price", "--db", db, "--json", *trade))
        assert all(is_close(price.get(key), value) for key, value in expected.items()), (price, expected)
    print(f"{folder.name}: {len(lines)} reference prices agree with brute force", flush=True)


def check_agreement() -> None:
    if not REFERENCE_PYTHON:
        print("Skipped: the reference programs are not in ../shared/reference.")
        return
    for providers in (300, SIZES[0]):
        check_prices(city(providers), check_searches(city(providers), {}))
    for config in OTHER_CONFIGS:
        check_searches(city(SIZES[0]), config)
    for folder in (city(SIZES[1]), city(SIZES[1], 20), city(SIZES[2]), city(SIZES[2], 20)):
        check_searches(folder, {})
