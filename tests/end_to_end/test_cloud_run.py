"""Cloud Run's environment, and the stateless server."""

import json
import subprocess

import pytest
from google_cloud import (
    CURRENT,
    NOT_FOUND,
    UNAVAILABLE,
    accepts,
    changed,
    consistent,
    free_port,
    wait_until_ready,
)
from harness import BINARY, ENVIRONMENT, USER, eventually, plumber

ADMIN_KEY = "an admin key of the tests"
KEYS = {"CERCA_ADMIN_KEY": ADMIN_KEY, "CERCA_SEARCH_KEY": "a search key of the tests"}
RATED = {f"p{n}": plumber(lat=3.45 + n / 500, rating=4, rating_count=n + 1) for n in range(5)}
PUBSUB = ("--pubsub", "log")


def stateless(store, script, *arguments, documents=RATED, env=KEYS):
    server, stream = script.serve(store, "--db", ":memory:", *arguments, env=env)
    stream.send(*(changed(id, document) for id, document in documents.items()), CURRENT, consistent(1))
    server.key = ADMIN_KEY
    return wait_until_ready(server)


@pytest.mark.parametrize("arguments", [(), ("--db", "data.db", "--firestore", "app"), ("--db", ":memory:")])
def test_on_cloud_run_a_store_that_would_be_lost_is_refused(store, arguments):
    error = store.run("serve", *arguments, env={"K_SERVICE": "cerca"} | KEYS, status=1).stderr
    assert "--db postgres://" in error and "--db :memory: --firestore" in error
    assert not list(store.folder.iterdir())


def test_on_cloud_run_the_port_opens_once_there_are_providers(store, script):
    port = free_port()
    env = {"K_SERVICE": "cerca", "PORT": str(port), "CERCA_DB": ":memory:", "CERCA_FIRESTORE": "app"}
    env |= ENVIRONMENT | script.env | KEYS
    with subprocess.Popen([BINARY, "serve"], cwd=store.folder, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            script.stream("documents").send(CURRENT, consistent(1))
            stream = script.stream()
            assert not accepts(port)
            stream.send(changed("a", plumber()), CURRENT, consistent(1))
            eventually(lambda: accepts(port))
        finally:
            process.terminate()
        assert f"http://0.0.0.0:{port} with 1 providers" in process.stderr.read()
    assert process.returncode == 0 and not list(store.folder.iterdir())


def test_it_refuses_every_write_that_it_would_lose(store, script):
    server = stateless(store, script)
    assert server.search()["search_id"] is None and server.ok("GET", "/v1/marketplace")["stateless"]
    bodies = {
        "/v1/events": {"user_id": "ana", "provider_id": "p1", "type": "click"},
        "/v1/ratings": {"id": "p1", "provider_id": "p1", "stars": 5},
        "/v1/ratings/{id}": {"provider_id": "p1", "stars": 5},
    }
    answered = set()
    bodies["/v1/tokens"] = {"user_id": "ana"}
    for pattern, item in server.document["paths"].items():
        for method in item.keys() & {"post", "put", "patch", "delete"}:
            answer = server.call(
                method.upper(), pattern.format(id="p1", listing_id="a", name="x", version=0), bodies.get(pattern, USER)
            )
            if answer.status == 200:
                answered.add(pattern)
            else:
                assert answer.status == 409 and "stateless" in answer.body["detail"]
    assert answered == {"/v1/search", "/v1/providers/{id}/why", "/v1/tokens"}


def test_its_log_goes_only_to_pubsub_and_is_drained_at_a_stop(store, script):
    server = stateless(store, script, *PUBSUB)
    deed = {"search_id": server.search()["search_id"], "provider_id": "p1"}
    assert server.call("POST", "/v1/ratings", deed | {"id": "r", "stars": 5}).status == 201
    assert [m["stars"] for m in script.messages() if m["type"] == "rating"] == [5]
    assert server.ok("GET", "/v1/providers/p1")["rating_count"] == 2
    assert server.call("POST", "/v1/ratings", {"id": "s", "provider_id": "nobody", "stars": 5}).status == 404
    assert server.ok("GET", "/v1/training")["searches"] == 0

    server.ok("POST", "/v1/events", deed | {"type": "contact"})
    assert "contact" in [m["type"] for m in script.messages()]

    script.peer.answerWith([UNAVAILABLE])
    assert server.call("POST", "/v1/ratings", deed | {"id": "t", "stars": 5}).status == 503
    assert [server.call("POST", "/v1/events", deed | {"type": type}).status for type in ("hire", "click")] == [503, 202]
    server.process.terminate()
    script.peer.answerWith([0])
    assert server.process.wait(30) == 0
    assert sorted(m["type"] for m in script.messages()) == ["click", "contact", "hire", "rating", "search"]


def test_it_stops_though_pubsub_never_answers(store, script):
    script.peer.answerWith([None])
    server = stateless(store, script, *PUBSUB)
    server.search()
    assert server.stop() == 0 and "1 messages could not be published in time" in server.log.read_text()


def test_it_takes_no_event_for_a_missing_topic_and_no_rating_that_nothing_counts(store, script):
    script.peer.answerWith([NOT_FOUND])
    server = stateless(store, script, *PUBSUB, documents={"a": plumber()})
    deed = {"search_id": server.search()["search_id"], "provider_id": "a"}
    eventually(lambda: server.metric("cerca_log_dropped_total") == 1 and server.metric("cerca_pubsub_waiting") == 0)
    assert server.call("POST", "/v1/events", deed | {"type": "hire"}).status == 503
    refusal = server.call("POST", "/v1/ratings", deed | {"id": "r", "stars": 5})
    assert refusal.status == 409 and "cannot count ratings" in refusal.body["detail"]


def test_instances_take_each_others_cursors_and_their_model_and_settings_from_the_environment(store, script):
    store.run("simulate", "--searches", 1500)
    store.run("train", "--promote")
    store.run("model", "export", "m.onnx")
    (store.folder / "config.json").write_text(json.dumps({"radius_km": 9}))
    env = KEYS | {"CERCA_MODEL": "m.onnx"}
    first = stateless(store, script, env=env | {"CERCA_CONFIG": '{"radius_km": 9, "widen_max_km": 50}'})
    second = stateless(store, script, "--config", "config.json", env=env)
    page = first.search(limit=2)
    assert page["radius_km"] == 9 and "model_score" in page["results"][0]
    assert [r["id"] for r in page["results"]] + second.ids(cursor=page["next_cursor"]) == first.ids()

    stranger = stateless(store, script, env=env | {"CERCA_ADMIN_KEY": f"another admin key,{ADMIN_KEY}"})
    assert stranger.call("POST", "/v1/search", USER | {"cursor": page["next_cursor"]}).status == 400
    public = script.env | {"CERCA_SEARCH_KEY": KEYS["CERCA_SEARCH_KEY"], "CERCA_FIRESTORE": "app"}
    assert "needs CERCA_ADMIN_KEY" in store.run("serve", "--port", 0, "--db", ":memory:", env=public, status=2).stderr
    assert "see `cerca model`" in store.run("serve", "--model", "m.onnx", status=2).stderr
