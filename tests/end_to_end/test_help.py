"""The examples in --help, run as they are printed."""

import json
import re
import shlex

import openpyxl
from harness import ROOT, USER

# In an order in which each finds what it needs. Of those that call another service, only the flags are checked.
RUN_HERE = """demo, import, export, search, why, suggest, price, priors, report, calibrate, backup, simulate,
    config set, config get, config history, train, model list, model export, model import, model promote,
    model rollback, neighborhoods set, neighborhoods get, experiment start, experiment list,
    experiment show, experiment stop, experiment adopt, config restore, log export, log erase, log import-hires,
    log import, firestore release, keys list"""


def help_pages(store, path=()):
    page = store.run(*path, "--help").stdout
    yield " ".join(path), page
    for name in re.findall(r"^  (\S+)", page.partition("SUBCOMMANDS:")[2], re.M):
        yield from help_pages(store, (*path, name))


def save_sheet(path, **cells):
    book = openpyxl.Workbook()
    book.active.append(list(cells))
    book.active.append(list(cells.values()))
    book.save(path)


def test_every_command_has_an_example_that_works(store):
    pages = dict(help_pages(store))
    examples = {}
    for path, page in pages.items():
        example = re.search(r"^Example: cerca (.*)\s*\Z", page, re.M)
        assert example and example[1].startswith(path), path
        examples[path] = shlex.split(example[1])
        own_page = pages[max((name for name in pages if example[1].startswith(name)), key=len)]
        assert all(f"{word} " in own_page for word in examples[path] if word.startswith("--")), path

    folder = store.folder
    (folder / "presets").symlink_to(ROOT / "presets")
    (folder / "patch.json").write_text('{"radius_km": 3}')
    save_sheet(folder / "providers.xlsx", id="p1", Servicio="plomería", **USER)
    save_sheet(folder / "hires.xlsx", user_id="u42", provider_id="p1", at="2026-01-05")
    rating = dict(type="rating", id="m1", time="2026-01-05T12:00:00Z", rating_id="r1", provider_id="p1", stars=5)
    (folder / "messages").mkdir()
    (folder / "messages/pulled.jsonl").write_text(json.dumps(rating))
    ring = [[-76.6, 3.4], [-76.5, 3.4], [-76.5, 3.5], [-76.6, 3.4]]
    barrio = {"properties": {"name": "Centro"}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
    (folder / "barrios.geojson").write_text(json.dumps({"features": [barrio]}))
    for path in re.split(r",\s+", RUN_HERE):
        # With no users there is no winner, so that one has to be named.
        words = [*examples[path], "treatment"] if path == "experiment adopt" else examples[path]
        # Training's threads spin while they wait for each other, which is slow beside other tests.
        store.run(*words, env={"OMP_NUM_THREADS": "1"})
        if path == "demo":
            (folder / "demo.db").rename(store.db)
            store.run("experiment", "stop", "model-against-formula")
            for radius_km in 4, 5, 6:
                store.configure({"radius_km": radius_km})
    assert store.serve(*examples["serve"][1:], "--port", 0).ids(category="plomería")
    store.run(*examples["keys create"])
    store.run(*examples["keys revoke"][:-1], store.json("keys", "list")["keys"][0]["id"])
