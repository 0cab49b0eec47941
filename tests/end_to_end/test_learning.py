import csv
import io
import json
import re

import pytest
from harness import NEAR, USER, eventually, json_lines, plumber


def logged(store):
    return [json.loads(line) for line in store.run("log", "export", "--format", "jsonl").stdout.splitlines()]


def test_from_simulated_searches_to_a_live_model_and_back(store):
    assert store.json("simulate", "--searches", 2000)["simulated"]
    server = store.serve()
    report = store.run("train", "--promote").stdout
    assert "simulated searches" in report and "better than the formula" in report and "Model 1 is live" in report
    assert "NDCG" not in report and "standard errors" not in report
    assert re.search(r"price_ratio +[\d.]+% +less", report)
    assert "NDCG@5" in store.run("model", "show", "--statistics").stdout
    kept = server.ok("GET", "/v1/models")["models"][0]["report"]
    assert (kept["outcome"], kept["promoted"], kept["model"], kept["compared_with"]) == ("better", True, 1, 0)
    eventually(lambda: "model_score" in server.search()["results"][0])
    assert len(server.search(explain=True)["results"][0]["features"]) == 15
    assert "model_score" not in server.search(preview={"learning": {"model": "formula"}})["results"][0]
    weights = {"weights": {"relevance": {"distance": 0.4, "reputation": 0.15}}}
    assert "only choose" in server.call("PATCH", "/v1/config", weights).headers["Cerca-Notice"]

    store.run("model", "export", "m.onnx")
    assert store.json("model", "import", "m.onnx") == {"id": 2}
    assert server.ok("POST", "/v1/models", server.ok("GET", "/v1/models/1/onnx")) == {"id": 3}
    assert server.call("POST", "/v1/models", "junk").status == 400
    assert [model["live"] for model in server.ok("POST", "/v1/models/3/promote")["models"]] == [False, False, True]
    server.ok("POST", "/v1/models/rollback")
    assert server.metric("cerca_live_model") == 1
    store.run("model", "rollback")
    eventually(lambda: "model_score" not in server.search()["results"][0])

    assert server.ok("GET", "/v1/training")["results"] > 10_000
    assert server.ok("POST", "/v1/training", {"trees": 30})["quality"][0]["ranker"] == "formula"
    assert server.ok("GET", "/v1/report", provider_id=server.ids()[0])["simulated"]
    assert server.ok("GET", "/v1/calibration")["patch"] == {}
    assert "The funnel" in store.run("report").stdout and "needs at least" in store.run("calibrate", "--apply").stdout


def test_the_server_retrains_on_a_schedule(store):
    store.run("simulate", "--searches", 1500)
    store.configure({"learning": {"retrain_days": 7}})
    server = store.serve()
    eventually(lambda: server.metric("cerca_live_model") == 1, 120)


def test_simulated_customers_never_enter_a_real_log(store):
    store.load(plumber(id=f"p{i}") for i in range(20))
    assert "real store" in store.run("simulate", status=1).stderr
    store.run("simulate", "--into", "trial.db", "--searches", 50)
    assert logged(store) == [] and store.json("report", "--db", "trial.db")["total"]["searches"] == 50
    assert "0 shown results" in store.run("train", "--promote", status=1).stderr


def test_events_reach_the_log_and_a_user_can_be_erased(store):
    store.load(plumber(id=f"p{i}") for i in range(3))
    search, admin = store.key("search"), store.key("admin")
    server = store.serve()
    store.run("search", *NEAR)
    server.search(search, log=False)
    event = {"search_id": server.search(search, user_id="ana")["search_id"], "provider_id": "p1", "type": "click"}
    assert server.call("POST", "/v1/events", [event, event | {"type": "hire"}], key=search).status == 403
    assert server.call("POST", "/v1/events", event, key=search).status == 202
    server.ok("POST", "/v1/events", [{"user_id": "ana", "provider_id": "p2", "type": "hire"}], key=admin)
    eventually(lambda: [[r["label"] for r in search["results"]] for search in logged(store)] == [[0, 1, 3]])
    assert "3.4516" not in store.run("log", "export").stdout
    assert server.ok("DELETE", "/v1/users/ana", key=admin) == {"erased": 3}

    for _ in range(5):
        server.search(search)
    assert server.stop() == 0
    assert len(list(csv.DictReader(io.StringIO(store.run("log", "export").stdout)))) == 15


@pytest.mark.parametrize("kind", ["split", "interleave"])
def test_an_experiment_over_http_and_the_command_line(store, server, kind):
    server.ok("POST", "/v1/providers", json_lines(plumber(id=f"p{i}") for i in range(3)))
    started = server.call("POST", "/v1/experiments", {"name": "aa", "kind": kind, "variants": {"b": {}, "control": {}}})
    assert started.status == 201 and list(started.body["variants"]) == ["control", "b"]
    sides = {server.send("POST", "/v1/search", USER | {"user_id": f"u{n}"}).body.get("variant") for n in range(150)}
    assert sides == ({"control", "b"} if kind == "split" else {None})
    result = server.ok("DELETE", "/v1/experiments/aa")
    assert result["verdict"] == "undecided" and result["stopped_at"] and result["differences"]["contact"]["low"] < 0
    assert {r["variant"] for search in logged(store) for r in search["results"]} == {"control", "b"}
    assert server.call("POST", "/v1/experiments/aa/adopt").status == 409

    store.run("experiment", "start", "near", "-", "--kind", kind, input='{"radius_km": 2}')
    assert "too few users" in store.run("experiment", "show", "near").stdout
    store.run("experiment", "adopt", "near", "treatment")
    eventually(lambda: server.search()["radius_km"] == 2)
    assert [e["name"] for e in server.ok("GET", "/v1/experiments")["experiments"]] == ["near", "aa"]


def test_calis_neighbourhoods(store, data):
    store.run("neighborhoods", "set", data / "barrios_cali.geojson")
    features = json.loads((data / "barrios_cali.geojson").read_bytes())["features"]
    assert len(store.json("neighborhoods", "get")["features"]) == len(features) == 339
    here = {"lat": features[0]["properties"]["latitud"], "lon": features[0]["properties"]["longitud"]}
    store.load([plumber(id="same", **here), plumber(id="other")])
    results = store.serve().search(**here, radius_km=20, explain=True)["results"]
    assert [(result["id"], result["features"][2]) for result in results] == [("same", 1), ("other", 0)]
