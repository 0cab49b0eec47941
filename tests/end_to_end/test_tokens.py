"""Tokens, and what a bare search key cannot steer."""

import http.client
import threading

import pytest
from harness import USER, eventually, plumber


@pytest.fixture
def keys(store):
    store.load([plumber(id=f"p{n}", lat=3.45 + n / 500) for n in range(3)])
    return {kind: store.json("keys", "create", kind) for kind in ("search", "write", "admin")}


def token_for(server, keys, user, **more):
    return server.ok("POST", "/v1/tokens", {"user_id": user} | more, key=keys["write"]["key"])["token"]


def test_a_token_has_a_search_keys_rights_as_one_user_on_any_server_until_its_key_is_revoked(store, keys):
    maker, other = store.serve(), store.serve()
    for token in token_for(maker, keys, "ana"), store.run("keys", "token", keys["write"]["id"], "ana").stdout.strip():
        assert other.search(token)["results"] and other.search(token, user_id="ana")["results"]
        for path, body in [
            ("/v1/search", USER | {"user_id": "luz"}),
            ("/v1/search", USER | {"explain": True}),
            ("/v1/events", {"type": "click", "provider_id": "p0", "user_id": "luz"}),
            ("/v1/events", {"type": "hire", "provider_id": "p0"}),
            ("/v1/tokens", {"user_id": "luz"}),
        ]:
            assert other.call("POST", path, body, key=token).status == 403
    store.run("keys", "revoke", keys["write"]["id"])
    eventually(lambda: other.call("POST", "/v1/search", USER, key=token).status == 401)
    assert other.stop() == 0
    assert {search["request"]["user_id"] for search in store.documents("log", "export", "--format", "jsonl")} == {"ana"}


def test_a_token_that_is_changed_or_old_is_refused(store, keys):
    server = store.serve()

    def refusal(token):
        answer = server.call("POST", "/v1/search", USER, key=token)
        return answer.status == 401 and answer.body["code"]

    ana, luz = token_for(server, keys, "ana"), token_for(server, keys, "luz")
    for wrong in (luz.split(".")[0] + "." + ana.split(".")[1], ana[:-5], ana.split(".")[0], "cerca_token_.", ana * 9):
        assert refusal(wrong) == "bad_token"
    brief = token_for(server, keys, "ana", ttl_seconds=1)
    eventually(lambda: refusal(brief) == "token_expired")
    for body, field in [({}, "user_id"), ({"user_id": "a", "ttl_seconds": 2592001}, "ttl_seconds")]:
        assert server.call("POST", "/v1/tokens", body, key=keys["write"]["key"]).body["field"] == field
    assert "only a write" in store.run("keys", "token", keys["search"]["id"], "ana", status=1).stderr


def test_no_token_is_made_while_an_admin_key_alone_leaves_places_exact(store):
    key = store.key("admin")
    assert store.serve().call("POST", "/v1/tokens", {"user_id": "ana"}, key=key).body["code"] == "token_needs_write_key"


def test_a_server_with_no_keys_honours_its_own_tokens(server):
    token = server.ok("POST", "/v1/tokens", {"user_id": "ana"})["token"]
    assert server.call("POST", "/v1/search", USER | {"user_id": "luz"}, key=token).status == 403


def test_users_behind_one_address_each_have_their_own_allowance(store, keys):
    server = store.serve("--rate-limit", 1)

    def statuses(key):
        return [server.call("POST", "/v1/search", USER, key=key).status for _ in range(8)]

    assert 429 in statuses(keys["search"]["key"])
    for user in "ana", "luz":
        answers = statuses(token_for(server, keys, user))
        assert answers[0] == 200 and 429 in answers


def test_made_up_users_decide_no_experiment_and_train_no_model(store, keys):
    server = store.serve("--rate-limit", 0)
    server.key = keys["admin"]["key"]
    server.ok("POST", "/v1/experiments", {"name": "e", "variants": {"control": {}, "wide": {"radius_km": 9}}})
    for number in range(175):
        page = server.search(keys["search"]["key"], user_id=f"forged{number}")
        if page["radius_km"] == 9:
            contact = {"type": "contact", "provider_id": "p2", "search_id": page["search_id"]}
            server.ok("POST", "/v1/events", contact, key=keys["search"]["key"])
    server.search(token_for(server, keys, "ana"))

    result, training = server.ok("GET", "/v1/experiments/e"), server.ok("GET", "/v1/training")
    assert result["verdict"] == "undecided" and "175 searches were left out" in result["warnings"][0]
    assert training["searches"] == 1 and "175 searches were left out" in training["verdict"]
    server.ok("PATCH", "/v1/config", {"learning": {"trust": "anyone"}})
    assert server.ok("GET", "/v1/training")["searches"] == 176


def test_only_a_back_end_is_told_that_an_events_provider_does_not_exist(store, keys):
    store.load([plumber(id="resting", active=False)])
    server = store.serve()

    def answer(kind, provider):
        event = {"type": "contact", "provider_id": provider, "user_id": "ana"}
        return server.call("POST", "/v1/events", event, key=keys[kind]["key"])

    assert answer("write", "nobody").body["field"] == "provider_id"
    assert answer("write", "resting").status == answer("search", "nobody").status == 202


def test_every_acknowledged_hire_outlasts_a_kill(store):
    store.load([plumber(id="p")])
    server = store.serve()
    searches = [server.search()["search_id"] for _ in range(400)]
    eventually(lambda: store.run("log", "export", "--format", "jsonl").stdout.count("\n") == len(searches))
    acknowledged = []

    def hire(ids):
        try:
            for id in ids:
                if (
                    server.send("POST", "/v1/events", {"type": "hire", "provider_id": "p", "search_id": id}).status
                    == 202
                ):
                    acknowledged.append(id)
        except (OSError, http.client.HTTPException):
            return

    threads = [threading.Thread(target=hire, args=[searches[start::4]]) for start in range(4)]
    for thread in threads:
        thread.start()
    eventually(lambda: len(acknowledged) >= 100)
    server.process.kill()
    server.process.wait()
    for thread in threads:
        thread.join()
    logged = store.documents("log", "export", "--format", "jsonl")
    assert set(acknowledged) <= {search["search_id"] for search in logged if search["results"][0]["label"] == 3}
