import json

import pytest
from harness import USER, eventually, json_lines, plumber


def test_a_providers_life(server):
    path = "/v1/providers/a%2Fb%20%C3%B1"
    assert server.search()["notice"]["code"] == "no_providers"
    assert server.call("PUT", path, plumber(version=2, attributes={"n": [1]}, rating=4.5, rating_count=2)).status == 201
    assert server.ids() == ["a/b ñ"]
    assert server.ok("PATCH", path, {"name": "old", "version": 1}) == {
        "id": "a/b ñ",
        "outcome": "stale",
        "applied": False,
    }
    assert server.ok("PATCH", path, {"availability": 0.5, "hours": "24/7", "attributes": None})["applied"]
    stored = server.ok("GET", path)
    assert (stored["name"], stored["availability"], stored["rating"], stored["attributes"]) == ("", 0.5, 4.5, {})
    assert server.ok("PUT", path, stored | {"version": None})["outcome"] == "unchanged"
    assert server.ok("DELETE", path, version=3)["outcome"] == "deleted"
    assert server.call("GET", path).status == 404 and server.ids() == []


def test_ratings(server):
    server.ok("PUT", "/v1/providers/p", plumber())
    rating = {"id": "r", "provider_id": "p", "stars": 5}
    assert [server.call("POST", "/v1/ratings", rating).status for _ in range(2)] == [201, 200]
    server.ok("PUT", "/v1/ratings/r", {"provider_id": "p", "stars": 3})
    assert [(r["rating"], r["rating_count"]) for r in server.search()["results"]] == [(3, 1)]
    server.ok("DELETE", "/v1/ratings/r")
    assert server.search()["results"][0]["rating"] is None


def test_a_bulk_upsert_is_all_or_nothing_and_sets_the_priors(server):
    good = [plumber(id=f"p{i}", rating=4.5, rating_count=20) for i in range(5)]
    refused = server.call("POST", "/v1/providers", json_lines([*good, plumber(id=7)]))
    assert refused.body["detail"].startswith("line 6: id must be text") and server.ids() == []
    assert server.ok("POST", "/v1/providers", json_lines(good))["created"] == 5
    assert server.ok("GET", "/v1/priors")["in_use"] == {"mean": 4.5, "weight": 10}
    assert server.metric("cerca_prior_mean") == 4.5


def test_search_by_query_string_equals_search_by_json(server):
    server.ok("POST", "/v1/providers", json_lines(plumber(id=f"p{i}", tags=["a", "b"]) for i in range(4)))
    fields = dict(q="plomería", limit=2, explain=True, facets=True, coordinates=True, at="2026-12-01T10:00:00+01:00")
    by_query = server.ok("GET", "/v1/search", **USER, **fields, tags="a,b", exclude="p0", min_price="")
    by_json = server.search(**fields, tags=["a", "b"], exclude=["p0"], min_price=None)
    assert by_query | {"search_id": None} == by_json | {"search_id": None}
    assert by_query["facets"]["providers"] == 3 and by_query["results"][0]["lat"] == USER["lat"]
    assert server.ok("GET", "/v1/providers/p3/why", **USER, limit=2)["rank"] == 4
    assert server.ok("POST", "/v1/providers/p3/why", USER | {"tags": ["c"]})["excluded_by"] == "tags"
    assert server.ok("GET", "/v1/suggest", **USER, q="plo")["suggestions"][0]["category"] == "plomería"
    assert (
        server.ok("GET", "/v1/price", category="plomeria", subcategory="destapes", histogram=True)["label"] == "$45.000"
    )


def test_configuration_edits_are_guarded_and_can_be_restored(server):
    first = server.call("GET", "/v1/config").headers["ETag"]
    second = server.call("PATCH", "/v1/config", {"radius_km": 2}, headers={"If-Match": first}).headers["ETag"]
    assert server.search()["radius_km"] == 2
    assert server.call("PUT", "/v1/config", {}, headers={"If-Match": first}).status == 412
    assert server.ok("PUT", "/v1/config", {}, headers={"If-Match": second})["radius_km"] == 5.6
    assert server.ok("GET", "/v1/config/versions/1")["radius_km"] == 2
    server.ok("POST", "/v1/config/versions/1/restore")
    assert server.search()["radius_km"] == 2 and len(server.ok("GET", "/v1/config/versions")["versions"]) == 3


@pytest.mark.parametrize(
    "method, path, body, status, field",
    [
        ("POST", "/v1/search", USER | {"radius": 3}, 400, "radius"),
        ("POST", "/v1/search", USER | {"limit": 10**12}, 400, "limit"),
        ("POST", "/v1/search", USER | {"at": "2026-12-01"}, 400, "at"),
        ("POST", "/v1/search", {"lat": "3"}, 400, "lat"),
        ("POST", "/v1/search", "[" * 40 + "]" * 40, 400, None),
        ("POST", "/v1/search?limit=1", USER, 400, "limit"),
        ("GET", "/v1/search?lat=3&lon=%ff", None, 400, None),
        ("PUT", "/v1/providers/p", plumber(id="q"), 400, "id"),
        ("PUT", "/v1/providers/p", plumber(rating_count=4), 400, "rating"),
        ("PUT", "/v1/providers/p", plumber(attributes=[1]), 400, "attributes"),
        ("PATCH", "/v1/providers/p", {"lat": 3}, 400, "lon"),
        ("POST", "/v1/ratings", {"id": "r", "provider_id": "nobody", "stars": 5}, 404, "provider_id"),
        ("PATCH", "/v1/config", {"weights": {"rating": {"distance": 1}}}, 400, "weights.rating"),
        ("GET", "/v1/price?category=x", None, 404, "category"),
        ("DELETE", "/v1/search", None, 405, None),
        ("GET", "/v2", None, 404, None),
    ],
)
def test_refusals_name_the_field(server, method, path, body, status, field):
    answer = server.call(method, path, body)
    assert (answer.status, answer.body.get("field")) == (status, field)
    assert answer.headers["Content-Type"] == "application/problem+json"


def test_a_server_follows_the_command_line(store, server):
    store.load([plumber(id="p")])
    eventually(lambda: server.ids() == ["p"])
    store.configure({"radius_km": 1, "reputation": {"estimator": "bayes"}})
    eventually(lambda: server.search(explain=True)["results"][0]["signals"]["reputation"] == 0.7)
    store.run("backup", "copy.db")
    assert json.loads(store.run("export", "--db", "copy.db").stdout)["id"] == "p"
    assert [path.name for path in store.folder.glob("copy*")] == ["copy.db"]


def test_flags_can_be_variables(store):
    server = store.serve(env={"CERCA_DB": "other.db", "CERCA_CORS_ORIGIN": "https://a.example,https://b.example"})
    assert (store.folder / "other.db").exists() and not (store.folder / "cerca.db").exists()
    assert server.send("OPTIONS", "/v1/search", headers={"Origin": "https://b.example"}).status == 200
