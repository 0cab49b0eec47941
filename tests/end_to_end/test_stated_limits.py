"""Each limit in the manual: at it, input is taken, and past it, the refusal names it."""

import os
import resource

import pytest
from harness import USER, plumber

CLICK = {"user_id": "ana", "provider_id": "p", "type": "click"}


def names(count):
    return [f"n{i}" for i in range(count)]


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def put(**fields):
    return "PUT", "/v1/providers/p", plumber(**fields)


def search(**fields):
    return "POST", "/v1/search", USER | fields


LIMITS = [
    (255, lambda n: ("PUT", "/v1/providers/" + "x" * n, plumber())),
    (1000, lambda n: put(name="x" * n)),
    (255, lambda n: put(neighborhood="x" * n)),
    (1000, lambda n: put(listings=[{"category": name} for name in names(n)])),
    (255, lambda n: put(listings=[{"category": "x" * n}])),
    (100, lambda n: put(tags=names(n))),
    (1000, lambda n: put(hours="24/7".ljust(n - 1) + ";")),
    (16384, lambda n: put(attributes={"a": "x" * (n - 8)})),
    (32, lambda n: put(attributes=nested(n - 1))),
    (1000, lambda n: search(limit=n)),
    (20016, lambda n: search(radius_km=n)),
    (255, lambda n: search(q="x" * n)),
    (100, lambda n: search(tags=names(n))),
    (1000, lambda n: search(exclude=names(n))),
    (100, lambda n: ("GET", f"/v1/suggest?lat=3&lon=-76&q=p&limit={n}")),
    (1000, lambda n: ("POST", "/v1/events", [CLICK] * n)),
    (5000, lambda n: ("POST", "/v1/training", {"trees": n})),
]


def test_a_request_is_taken_at_each_limit_and_refused_past_it(server):
    for row, (limit, request) in enumerate(LIMITS):
        taken, refused = server.send(*request(limit)), server.send(*request(limit + 1))
        assert taken.status < 300, (row, taken.body)
        assert refused.status == 400 and str(limit) in refused.body["detail"], (row, refused.body)


def within_little_memory_and_time():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    # A sanitizer reserves terabytes.
    if "CERCA_SANITIZER" not in os.environ:
        resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))


def refusal(store, *arguments):
    done = store.run(*arguments, status=1, preexec_fn=within_little_memory_and_time)
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    "command, size, limit",
    [
        ("import", 2 << 30, "1.9 GB"),
        ("config set", 1 << 30, "4 MB"),
        ("experiment start e", 1 << 30, "4 MB"),
        ("model import", 1 << 30, "64 MB"),
        ("search --batch", 1 << 30, "256 kB"),
    ],
)
def test_a_huge_file_is_refused_without_being_held(store, command, size, limit):
    store.load([plumber(id="p")])
    with (store.folder / "huge").open("w") as sparse:
        sparse.truncate(size)
    assert limit in refusal(store, *command.split(), "huge")


@pytest.mark.parametrize(
    "cells, words",
    [
        ("1," * 2001, "2000 columns"),
        ('"' + "x" * 11_000_000, "10 MB"),
        ("-" * 1_000_000 + "5,4", "not a number"),
        ("5,4" + "%" * 1_000_000, "not a number"),
        ("5," + "−" * 1_000_000, "not a number"),
        ("1" + ".000" * 1_000_000 + ",4", "not a number"),
    ],
    ids=range(6),
)
def test_a_monstrous_row_is_refused(store, cells, words):
    header = "id,lat,lon,category,price,rating,rating_count\n"
    (store.folder / "rows.csv").write_text(f"{header}a,3,-76,gas,5,4,1\nb,3,-76,gas,{cells},1\n")
    assert words in refusal(store, "import", "rows.csv")
