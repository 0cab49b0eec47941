"""The search box, through HTTP and the command line."""

import json

import pytest
from harness import NEAR, ROOT, USER, examples, plumber


def trade(category, **fields):
    return plumber(listings=[{"category": category, "price": 45000}]) | fields


@pytest.fixture
def store(store):
    store.run("config", "set", ROOT / "presets/catalog.es.json")
    store.load([plumber(id="ceiba", name="Plomería La Ceiba", lat=3.47), plumber(id="tubo", name="Plomería El Tubo")])
    return store


def test_the_examples_in_the_docs_run(store):
    (commands,) = examples("words.md", "sh")
    (store.folder / "presets").symlink_to(ROOT / "presets")
    printed = store.shell(commands)
    assert printed.count("Plomería La Ceiba") == 3
    highlighted, understood, catalog, languages = map(json.loads, examples("words.md", "json"))
    server = store.serve()
    assert server.search(q="la cei", prefix=True)["results"][0].items() >= highlighted.items()
    assert server.search(q="plomero hasta 80 mil")["understood"]["intents"] == understood["understood"]["intents"]
    server.ok("PATCH", "/v1/config", catalog | languages)
    assert server.ids(q="clogged drain in Cali") == ["tubo", "ceiba"]


def test_highlights_count_as_javascript_does(store):
    store.load([plumber(id="a", name="🔧 Ñoño Termofusión", description="Sólo 🔥 violines")])
    (result,) = store.serve().search(q="termofusion violin")["results"]
    found = {
        field: [result[field].encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") for start, end in spans]
        for field, spans in result["highlights"].items()
    }
    assert found == {"name": ["Termofusión"], "description": ["violines"]}


def test_what_was_sent_wins_over_an_intent(server):
    def applied(**fields):
        intents = server.search(q="plomero barato urgente", **fields)["understood"]["intents"]
        return {intent["kind"] for intent in intents if intent["applied"]}

    server.ok("PATCH", "/v1/providers/tubo", {"availability": 1})
    assert applied() == {"cheap", "now"}
    assert applied(sort="relevance") == applied(ignore=["cheap"]) == {"now"}
    assert applied(available=False) == {"cheap"}
    refused = server.call("POST", "/v1/search", USER | {"q": "plomero", "ignore": ["cheep"]})
    assert refused.status == 400 and "cheep" in refused.body["detail"]


def test_a_search_key_finds_nothing_by_private_text(store):
    store.configure(
        {"fields": {"bio": {"type": "text"}, "notes": {"type": "text"}}, "privacy": {"public_attributes": ["bio"]}}
    )
    store.load([plumber(id="a", name="Ana", attributes={"bio": "violinista", "notes": "morosa"})])
    search_key, write_key = store.key("search"), store.key("write")
    server = store.serve()

    def seen(q, **fields):
        answer = server.search(q=q, total=True, **fields)
        return [result["id"] for result in answer["results"]], answer["total"], answer.get("notice", {}).get("code")

    assert seen("morosa", key=write_key) == seen("violinista", key=search_key) == (["a"], 1, None)
    for fields in [{"key": search_key}, {"key": write_key, "public_only": True}]:
        for others in ["", "violinista ", "plomero "]:
            assert seen(others + "morosa", **fields) == seen(others + "zzyzxa", **fields)
        assert seen("moro", prefix=True, **fields) == seen("zzyz", prefix=True, **fields)


def test_writes_are_found_at_once_and_after_a_restart(store):
    server = store.serve()
    server.ok("PATCH", "/v1/providers/ceiba", {"name": "Aguas Samán"})
    server.ok("PUT", "/v1/providers/new", plumber(name="Ceiba Dos"))
    server.ok("DELETE", "/v1/providers/tubo")
    for each in [server, store.serve()]:
        assert (each.ids(q="ceiba"), each.ids(q="saman")) == (["new"], ["ceiba"])
        assert [found["id"] for found in each.ok("GET", "/v1/providers", q="aguas sa")["providers"]] == ["ceiba"]


def test_suggestions_have_trades_and_providers(store):
    answer = store.serve().ok("GET", "/v1/suggest", q="plomeria el tu", **USER)
    assert [provider["id"] for provider in answer["providers"]] == ["tubo"]
    assert store.json("suggest", *NEAR, "plom")["suggestions"][0]["category"] == "plomería"


def test_why_names_the_words_that_did_not_match(store):
    printed = store.run("why", "ceiba", *NEAR, "ceiba", "violines", "azules").stdout
    assert all(word in printed for word in ["ceiba", "violines", "azules"])


def test_a_real_neighbourhood_is_no_trade(store, data):
    store.run("neighborhoods", "set", data / "barrios_cali.geojson")
    south = {"lat": 3.365, "lon": -76.535}
    store.load(
        [
            trade("pintura", id="here"),
            trade("pintura", id="there", **south),
            trade("jardinería", id="gardener", **south),
        ]
    )
    server = store.serve()
    assert server.ids(q="pintor en Ciudad Jardín") == ["there"]
    assert "gardener" not in server.ids(q="técnico en Ciudad Jardín")
