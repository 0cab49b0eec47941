"""An app's screens over HTTP, against the plain search, on the reference city with declared fields."""

from cities import CERCA, REFERENCE_PYTHON, SHARED, SIZES, city, configure, new_store, run, show_row
from serving import paths_of, serving

TARGETS = {"filters": "≤ 2", "counts": "≤ 15"}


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
            target = TARGETS.get(name) if providers == SIZES[-1] else None
            show_row(f"{providers:,}: {name}", us[name], us[name] / us["plain"], target)
