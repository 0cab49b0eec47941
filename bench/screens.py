"""An app's screens over HTTP, against the plain search, on the reference city with declared fields."""

import json
from pathlib import Path

from cities import (
    CERCA,
    REFERENCE_PYTHON,
    SHARED,
    SIZES,
    WORK,
    city,
    configure,
    cpu_seconds,
    measure,
    new_store,
    run,
    show,
    show_row,
)
from serving import answered, ids_of, paths_of, serving

TARGETS = {"typing": "≤ 2.5", "typo": "≤ 2.5", "words": "≤ 2.5", "filters": "≤ 2", "counts": "≤ 15"}


def presence_update_us(db: Path, ids: Path) -> float:
    with serving(db) as server:
        before = cpu_seconds(server.pid)
        updates = answered(server.wrk("presence", ids, 0, connections=64, seconds=3))
        return (cpu_seconds(server.pid) - before) / updates * 1e6


def show_cost_of_text(folder: Path, db: Path) -> None:
    """Against the same providers with no names or descriptions."""
    bare_file, bare_db = WORK / "no_text.jsonl", new_store("no_text")
    with (folder / "app/providers.jsonl").open() as lines, bare_file.open("w") as out:
        out.writelines(json.dumps(json.loads(line) | {"name": "", "description": ""}) + "\n" for line in lines)
    configure(bare_db, (folder / "app/config.json").read_text())
    run(CERCA, "import", bare_file, "--db", bare_db)
    whole, bare = (measure("requests", each, folder / "queries.jsonl") for each in (db, bare_db))
    show("a million: memory with text, over that without", whole["memory_mb"] / bare["memory_mb"], "≤ 2")
    show("a million: opening, likewise", whole["open_s"] / bare["open_s"], "≤ 3")
    rounds = [[presence_update_us(each, ids_of(folder)) for each in (db, bare_db)] for _ in range(3)]
    with_text, without = map(min, zip(*rounds, strict=True))
    show("a million: server CPU for a presence update, likewise", with_text / without, "about 1")


def bench_screens() -> None:
    if not REFERENCE_PYTHON:
        print("This part needs the reference programs in ../shared.")
        return
    show_row("server CPU", "µs", "over plain")
    for providers in SIZES:
        folder, db = city(providers), new_store("app")
        run(REFERENCE_PYTHON, SHARED / "reference/make_app.py", folder)
        configure(db, (folder / "app/config.json").read_text())
        run(CERCA, "import", folder / "app/providers.jsonl", "--db", db)
        paths = {"plain": paths_of(folder / "queries.jsonl")}
        paths |= {screen: paths_of(folder / f"app/{screen}.jsonl") for screen in TARGETS}
        with serving(db) as server:
            rounds = [{name: server.cpu_us(each, rounds=1) for name, each in paths.items()} for _ in range(3)]
        us = {name: min(each[name] for each in rounds) for name in paths}
        for name in paths:
            target = TARGETS.get(name) if providers > SIZES[0] else None
            show_row(f"{providers:,}: {name}", us[name], us[name] / us["plain"], target)
    show_cost_of_text(folder, db)
