"""Listings with an id, a title and a unit, the routes that change one, and the list of all providers."""

import pytest
from harness import plumber
from postgres import new_store

HOURLY = {"id": "007", "category": "plomería", "title": '=Destape, "ya"', "unit": "hora", "price": 10}
BY_AREA = {"category": "plomería", "unit": "m2", "price": 20}


def listings(store):
    return [(each.get("id"), each.get("unit"), each["price"]) for each in store.documents("export")[0]["listings"]]


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "xlsx", "geojson"])
def test_an_export_keeps_descriptions_ids_titles_and_units(store, format):
    server = store.serve()
    server.ok("PUT", "/v1/providers/a", plumber(description="Veinte años.\n\t«Sí», señor", listings=[HOURLY, BY_AREA]))
    server.ok("PUT", "/v1/providers/b", plumber(description="N/A", listings=[HOURLY | {"id": "1e5", "title": "-"}]))
    result = server.search(filter="id = a AND unit = HORA")["results"][0]
    assert (result["listing_id"], result["title"], result["unit"]) == ("007", HOURLY["title"], "hora")
    store.run("export", f"out.{format}")
    assert store.json("import", f"out.{format}")["unchanged"] == 2
    store.run("import", f"out.{format}", "--db", "new.db")
    assert store.documents("export", "--db", "new.db") == store.documents("export")


def test_an_import_matches_a_listing_by_id_or_else_by_unit(store):
    store.load([plumber(id="a", listings=[HOURLY, BY_AREA])])
    store.run("import", "-", input="id,category,unit,price\na,plomería,m2,21\na,plomería,visita,30\n")
    store.run("import", "-", input="id,listing_id,unit,price\na,007,día,11\n")
    assert listings(store) == [("007", "día", 11), (None, "m2", 21), (None, "visita", 30)]


def test_a_row_with_no_unit_leaves_the_listing_that_a_later_row_names(store):
    store.load([plumber(id="a", listings=[BY_AREA, {"category": "plomería", "price": 5}])])
    store.load([plumber(id="a", listings=[{"category": "plomería", "price": 6}, BY_AREA])])
    assert listings(store) == [(None, "m2", 20), (None, None, 6)]


def test_a_row_with_no_unit_does_not_choose_among_several(store):
    store.load([plumber(id="a", listings=[HOURLY, BY_AREA])])
    assert "several units" in store.run("import", "-", input="id,category,price\na,plomería,7\n", status=1).stderr
    assert listings(store) == [("007", "hora", 10), (None, "m2", 20)]


def test_descriptions_of_listings_are_not_taken_for_the_providers(store):
    rows = "id,lat,lon,category,description\na,3.4,-76.5,aseo,Casas\na,3.4,-76.5,pintura,Fachadas\n"
    done = store.run("import", "-", input=rows)
    assert "--map title=" in done.stdout + done.stderr and not store.documents("export")[0].get("description")


def test_one_listing_is_put_and_deleted(store, server):
    path = "/v1/providers/a%2F1/listings/"
    assert server.call("PUT", path + "x", BY_AREA).status == 404
    server.ok("PUT", "/v1/providers/a%2F1", plumber(listings=[HOURLY], version=1))
    assert server.ok("PUT", path + "x", BY_AREA, version=1)["outcome"] == "stale"
    created = server.call("PUT", path + "%C3%B1%2F%20+", BY_AREA, version=2)
    assert (created.status, created.body["id"]) == (201, "ñ/ +")
    assert server.ok("PUT", path + "%C3%B1%2F%20+", BY_AREA)["outcome"] == "unchanged"
    assert server.ok("PUT", path + "007", {"category": "pintura", "price": 1})["outcome"] == "updated"
    assert listings(store) == [("007", None, 1), ("ñ/ +", "m2", 20)]
    assert server.call("PUT", path + "x", HOURLY).status == 400
    assert server.ok("DELETE", path + "007", version=2)["outcome"] == "stale"
    assert server.ok("DELETE", path + "007", version=3)["outcome"] == "deleted"
    assert [server.call("DELETE", path + id).status for id in ["007", "%C3%B1%2F%20+"]] == [404, 409]
    assert server.ids(filter="category = pintura") == [] and server.ok("GET", "/v1/providers/a%2F1")["version"] == 3


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_all_providers_are_listed_page_by_page(store, kind, request):
    def listed(**query):
        page = server.ok("GET", "/v1/providers", **query)
        rest = listed(**query | {"cursor": page["next_cursor"]}) if page["next_cursor"] else []
        return [provider["id"] for provider in page["providers"]] + rest

    if kind == "postgres":
        store.use(new_store(request.getfixturevalue("database").url))
    store.configure({"fields": {"years": {"type": "number"}}})
    ids = ["B", "a", "a'", "aa", "gone", "z", "ñ"]
    store.load(plumber(id=id, years=i, active=id != "aa") for i, id in enumerate(ids))
    search, write = store.key("search"), store.key("write")
    server = store.serve()
    server.key = write
    server.ok("DELETE", "/v1/providers/gone")
    assert listed() == listed(limit=1) == listed(limit=4) == ["B", "a", "a'", "aa", "z", "ñ"]
    assert listed(filter="years >= 3 AND category = PLOMERIA", limit=2) == ["aa", "z", "ñ"]
    assert server.call("GET", "/v1/providers", key=search).status == 403
