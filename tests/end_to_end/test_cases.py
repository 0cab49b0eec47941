"""Inputs that break search engines, with their right results, where it takes the whole program to show them."""

import contextlib
import itertools
import json
import math
import random
import sqlite3

import pytest
from harness import NEAR, USER, eventually, plumber

RING = 1  # Its place among the features.


def logged_labels(store):
    lines = store.run("log", "export", "--format", "jsonl").stdout.splitlines()
    return [[result["label"] for result in json.loads(line)["results"]] for line in lines]


@pytest.mark.parametrize(
    "user, place, km",
    [
        ((64.700471, 10.531069), (64.700907, 10.540998), 0.474),
        ((0, 179.99), (0, -179.99), 2.224),
        ((89.99, 0), (89.99, 180), 2.224),
        ((3.4516, -76.532), (-3.4516, 103.468), 20015.087),
    ],
    ids=["pentagon", "date line", "pole", "antipode"],
)
def test_the_ring_is_a_number_or_missing_where_the_grid_has_seams(store, user, place, km):
    store.load([plumber(id="p", lat=place[0], lon=place[1])])
    [result] = store.json("search", "--near", "{},{}".format(*user), "--radius-km", 20016, "--explain")["results"]
    assert result["distance_km"] == pytest.approx(km, abs=1e-3) and result["score"] > 0
    assert result["features"][RING] is None or result["features"][RING] >= 0


@pytest.mark.parametrize("locale", ["es-CO", "en-US", "de-DE", "fr-FR"])
def test_a_coordinate_has_no_thousands_in_any_locale(store, locale):
    store.configure({"market": {"locale": locale}})
    for id, lon in enumerate(["-76.532", "-76,532"]):
        store.run("import", "-", input=f"id;lat;lon;category\n{id};3;{lon};aseo\n")
    assert [json.loads(line)["lon"] for line in store.run("export").stdout.splitlines()] == [-76.532] * 2


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo", "America/Los_Angeles"])
def test_opening_hours_ignore_the_servers_zone(store, zone):
    store.load([plumber(id="p", hours="Sa 20:00-04:00")])
    server = store.serve(env={"TZ": zone})
    assert server.ids(available=True, at="2026-12-06T07:00:00Z") == ["p"]
    assert server.ids(available=True, at="2026-12-06T09:00:00Z") == []


def test_a_click_that_overtakes_its_search_is_joined(store):
    store.load(plumber(id=f"p{i}") for i in range(3))
    slow, quick = store.serve(), store.serve()
    click = {"search_id": slow.search()["search_id"], "provider_id": "p1", "type": "click"}
    # The search waits in its server's queue for up to a quarter of a second, and a stop writes the click at once.
    quick.ok("POST", "/v1/events", [click, click])
    assert quick.stop() == 0 and slow.stop() == 0
    assert logged_labels(store) == [[0, 1, 0]]


def test_ndcg_leaves_out_the_searches_with_no_click(store):
    store.load(plumber(id=f"p{i}") for i in range(3))
    server = store.serve()
    search_id = [server.search()["search_id"] for _ in range(10)][0]
    events = [
        {"search_id": search_id, "provider_id": id, "type": type} for id, type in [("p1", "hire"), ("p2", "click")]
    ]
    server.ok("POST", "/v1/events", events)
    total = server.ok("GET", "/v1/report")["total"]
    assert (total["searches"], total["ndcg5"]) == (10, pytest.approx(0.644, abs=5e-4))


def test_each_star_counts_as_its_share_of_a_success(store):
    store.configure({"reputation": {"estimator": "wilson"}})
    store.load([plumber(id="p", stars=[1, 2, 3, 4, 5])])
    bound = store.json("search", *NEAR, "--explain")["results"][0]["signals"]["reputation"]
    share = (2 * 0.10 + 3 * 0.35 + 4 * 0.85 + 5) / 15
    # Wilson's bound is the rate from which the share seen is 1.96 standard errors up.
    assert (share - bound) / math.sqrt(bound * (1 - bound) / 15) == pytest.approx(1.96, abs=1e-3)


def reference_price(store, rating_counts):
    store.load(
        USER | {"id": str(price), "listings": [{"category": "aseo", "price": price}], "stars": [0, 0, 0, 0, count]}
        for price, count in rating_counts.items()
    )
    return store.json("price", "--category", "aseo")


def test_a_price_interval_goes_by_the_effective_number_of_prices(store):
    price = reference_price(store, {30: 0, 40: 1, 45: 4, 55: 4, 60: 1, 70: 0})
    # The weights sum to 12 and their squares to 36; the weighted squared deviations sum to 1,200.
    deviation = math.sqrt(1200 / (5 * 2))
    half = 3.18245 * deviation / math.sqrt(4)  # Student's 97.5% point at three degrees of freedom.
    figures = [price["mean"], price["n_eff"], price["cv"], *price["interval"], *price["typical"]]
    assert figures == pytest.approx([50, 4, deviation / 50, 50 - half, 50 + half, 41.25, 58.75], rel=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_economy_and_premium_are_the_best_pair_of_weighted_prices(store, seed):
    chance = random.Random(seed)
    prices = chance.sample(range(200, 600), 15) + chance.sample(range(700, 2000), 10)
    weights = {price: chance.randint(1, 40) for price in prices}
    best = min(
        itertools.combinations(sorted(prices), 2),
        key=lambda pair: sum(weights[price] * min(abs(price - medoid) for medoid in pair) for price in prices),
    )
    price = reference_price(store, weights)
    assert (price["kind"], price["economy"], price["premium"]) == ("segmented", *best)


@pytest.fixture
def simulated(store):
    store.run("simulate", "--searches", 1500)
    return store


def test_a_log_out_of_order_gives_the_same_groups_split_and_model(simulated):
    def reading():
        log, groups = (simulated.run("log", "export", "--format", name).stdout for name in ("jsonl", "letor"))
        return log, groups, simulated.json("train", "--trees", 10) | {"model": None}

    simulated.run("simulate", "--searches", 500, "--seed", 2)
    log, groups, report = reading()
    with contextlib.closing(sqlite3.connect(f"{simulated.db}-log")) as database, database:
        database.execute("UPDATE log SET id = 1000000 - id")
    reversed_log, same_groups, same_report = reading()
    assert (reversed_log == log, same_groups == groups, same_report) == (False, True, report)
    # A page whose only click repeats another of that day is left out, and where days end depends on the hour.
    assert report["searches"] == pytest.approx(2000, abs=10) and report["held_out_searches"] == pytest.approx(
        600, abs=5
    )


def test_an_experiment_on_the_weights_warns_that_a_model_sets_the_order(simulated):
    def start(name, patch):
        done = simulated.run("experiment", "start", name, "-", input=json.dumps(patch))
        simulated.run("experiment", "stop", name)
        return done.stderr

    weights = {"weights": {"relevance": {"distance": 0.4, "reputation": 0.15}}}
    assert "only choose" not in start("no model", weights)
    simulated.run("train", "--trees", 10)
    simulated.run("model", "promote", 1)
    assert "only choose its 100 candidates" in start("under a model", weights)
    assert "only choose" not in start("by the formula", weights | {"learning": {"model": "formula"}})
    assert "only choose" not in start("another setting", {"radius_km": 3})
    experiment = {"name": "http", "variants": {"control": {}, "nearer": weights}}
    [warning] = simulated.serve().ok("POST", "/v1/experiments", experiment)["warnings"]
    assert warning.startswith("in nearer, ") and "only choose" in warning


def test_a_model_too_deep_for_the_vector_scorer_is_served(simulated):
    simulated.run("train", "--trees", 20, "--depth", 9, "--param", "min_data_in_leaf=2")
    simulated.run("model", "promote", 1)
    assert simulated.json("model", "list")["models"][0]["depth"] > 6
    server = simulated.serve()
    request = {"at": "2026-12-01T15:00:00Z", "limit": 100}
    results = server.search(**request)["results"]
    scores = [result["model_score"] for result in results if "model_score" in result]
    assert len(set(scores)) > 20 and scores == sorted(scores, reverse=True)
    assert server.search(**request, preview={"learning": {"scorer": "onnxruntime"}})["results"] == results
    formula = server.ids(**request, preview={"learning": {"model": "formula"}})
    ids = [result["id"] for result in results]
    assert ids != formula and sorted(ids) == sorted(formula)
    assert server.metric("cerca_model_failures_total") == 0


def test_calibration_is_saved_only_with_apply_and_then_changes_searches(store):
    store.load([plumber(id="plumber"), USER | {"id": "fitter", "listings": [{"category": "gas"}]}])
    store.configure({"affinities": [{"categories": ["techos", "drywall"], "value": 0.1}]})
    chance = random.Random(1)
    trades = ["plomería", "gas", "aseo", "pintura", "mudanzas", "jardinería"]
    pairs = [chance.sample(trades, 2) for _ in range(600)] + [["plomería", "gas"]] * 200
    hires = "".join(f"u{user},{trade},2026-03-01,{trade}\n" for user, pair in enumerate(pairs) for trade in pair)
    store.run("log", "import-hires", "-", input="user_id,provider_id,at,category\n" + hires)
    server = store.serve()

    before = store.json("config", "get")
    patch = store.json("calibrate")["patch"]
    assert [set(pair["categories"]) for pair in patch["affinities"]] == [{"techos", "drywall"}, {"plomería", "gas"}]
    assert store.json("config", "get") == before and server.ids(category="plomería") == ["plumber"]
    store.run("calibrate", "--apply")
    assert store.json("config", "get") == before | patch
    eventually(lambda: server.ids(category="plomería") == ["plumber", "fitter"])
