"""Providers' and users' records, through real servers."""

import csv
import io
import json

from harness import NEAR, USER, eventually, plumber


def token_of(server, write, user):
    return server.ok("POST", "/v1/tokens", {"user_id": user}, key=write)["token"]


def hired(server, key, **fields):
    return [result["id"] for result in server.search(key, **fields)["results"] if result.get("hired_before")]


def more_features(server, write, **fields):
    results = server.search(write, explain=True, log=False, **fields)["results"]
    return {result["id"]: result["more_features"] for result in results}


def test_a_hire_reaches_every_replica_outlasts_a_kill_and_goes_with_its_user(store):
    store.load(plumber(id=f"p{i}") for i in range(4))
    search, write, admin = (store.key(kind) for kind in ("search", "write", "admin"))
    first, second = store.serve(), store.serve()
    ana = token_of(first, write, "ana")
    search_id = first.search(ana)["search_id"]
    # The other replica has the hire before the first has written the search.
    second.ok("POST", "/v1/events", {"search_id": search_id, "provider_id": "p2", "type": "hire"}, key=write)
    for server in (first, second):
        eventually(lambda server=server: hired(server, ana) == ["p2"])
    features = more_features(first, write, user_id="ana")
    assert features["p2"]["hire_lift"] > 0 and features == more_features(second, write, user_id="ana")
    assert [r["id"] for r in first.search(ana, filter="hired_before = true")["results"]] == ["p2"]
    assert [r["id"] for r in store.json("search", *NEAR, "--user-id", "ana")["results"] if "hired_before" in r] == [
        "p2"
    ]

    assert hired(first, search, user_id="ana") == [] == hired(first, token_of(first, write, "luis"))
    refused = first.call("POST", "/v1/search", USER | {"user_id": "ana", "filter": "hired_before = true"}, key=search)
    assert refused.status == 400 and "token" in refused.body["detail"]

    first.ok("POST", "/v1/events", {"user_id": "ana", "provider_id": "p3", "type": "hire"}, key=write)
    for server in (first, second):
        server.process.kill()
        server.process.wait()
    third = store.serve()
    eventually(lambda: hired(third, ana) == ["p2", "p3"])

    third.ok("DELETE", "/v1/users/ana", key=admin)
    assert hired(third, ana) == [] and more_features(third, write, user_id="ana")["p2"] == {}


def test_further_features_are_named_in_every_export(store):
    store.configure({"fields": {"pagos": {"type": "keyword", "learn": True}}})
    store.load([plumber(id="a", attributes={"pagos": ["Débito, crédito", "=nequi"]}), plumber(id="b")])
    server = store.serve()
    expected = [{"fields.pagos=debito%2C credito": 1, "fields.pagos==nequi": 1}, {}]
    assert [result["more_features"] for result in server.search(explain=True)["results"]] == expected
    server.stop()
    line = json.loads(store.run("log", "export", "--format", "jsonl").stdout)
    assert [result["more_features"] for result in line["results"]] == expected
    rows = csv.DictReader(io.StringIO(store.run("log", "export").stdout))
    assert [json.loads(row["more_features"]) for row in rows] == expected
    first_line = store.run("log", "export", "--format", "letor").stdout.splitlines()[0]
    assert " 16:1 17:1 #" in first_line
    assert first_line.endswith(",availability,fields.pagos==nequi,fields.pagos=debito%2C credito")


def test_a_proposed_synonym_is_accepted_in_one_step(store):
    store.load([plumber(id="a")])
    server = store.serve()
    for user in ("ana", "luis", "eva"):
        assert server.search(q="Gásfiter", user_id=user)["results"] == []
        search_id = server.search(category="plomería", user_id=user)["search_id"]
        server.ok("POST", "/v1/events", {"search_id": search_id, "provider_id": "a", "type": "contact"})
    (proposal,) = server.ok("GET", "/v1/report")["proposed_synonyms"]
    assert proposal == {"words": "Gásfiter", "category": "plomería", "subcategory": "destapes", "users": 3}
    assert "Gásfiter" in store.run("report").stdout.split("Proposed synonyms")[1]
    server.ok("POST", "/v1/config/synonyms", {key: proposal[key] for key in ("words", "category", "subcategory")})
    assert server.ids(q="gasfiter") == ["a"] and server.ok("GET", "/v1/report")["proposed_synonyms"] == []
    store.run("config", "add-synonym", "el del tubo", "--category", "Plomeria", "--subcategory", "destapes")
    assert store.json("config", "get")["catalog"][0]["synonyms"] == ["Gásfiter", "el del tubo"]


def test_the_report_says_what_a_model_is_worth(store):
    store.run("simulate", "--searches", 1500)
    store.run("train", "--promote", "--param", "n_estimators=60", "--param", "eta=0.3")
    assert store.json("model", "list")["models"][0]["trees"] <= 60
    store.configure({"learning": {"holdout": 0.5}})
    store.run("simulate", "--searches", 2500, "--seed", 2)
    server = store.serve()
    worth = server.ok("GET", "/v1/report")["model_worth"]
    assert 0 < worth["differences"]["hire"]["low"] < worth["model"]["hire"] - worth["formula"]["hire"]
    assert "more contacts (between" in store.run("report").stdout
    answers = [server.search(user_id=f"u{n}") for n in range(20)]
    sides = {(answer.get("variant"), "model_score" in answer["results"][0]) for answer in answers}
    assert sides == {("holdout", False), (None, True)}
