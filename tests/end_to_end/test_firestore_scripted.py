"""What Firestore may send and its emulator never does, and replicas that hear it at different times."""

import random

import pytest
from google_cloud import (
    CURRENT,
    INVALID_ARGUMENT,
    PERMISSION_DENIED,
    RESET,
    UNAVAILABLE,
    changed,
    consistent,
    deleted,
    free_port,
    name_of,
    token_at,
    wait_until_ready,
)
from harness import USER, eventually, plumber
from postgres import Postgres


def as_of(server):
    time = server.ok("GET", "/v1/firestore")["as_of"]
    return time and int(time[14:16]) * 60 + int(time[17:19])


def ids_at(server, second):
    """Once the server has applied that snapshot."""
    eventually(lambda: as_of(server) == second)
    wait_until_ready(server).ok("PATCH", "/v1/config", {})  # Acknowledged once searches see all before it.
    return "".join(sorted(server.ids(limit=100)))


def plumbers(ids):
    return [changed(id, plumber()) for id in ids]


def test_nothing_is_served_before_the_first_full_set(store, script):
    server, stream = script.serve(store)
    assert stream.request == {
        "database": "projects/app/databases/(default)",
        "addTarget": {
            "query": {
                "parent": "projects/app/databases/(default)/documents",
                "structuredQuery": {"from": [{"collectionId": "providers"}]},
            },
            "targetId": 1,
        },
    }
    assert stream.metadata["google-cloud-resource-prefix"] == stream.request["database"]
    for_one_target = {"targetChange": consistent(3)["targetChange"] | {"targetIds": [1]}}
    stream.send(*plumbers("ab"), consistent(2), CURRENT, for_one_target, {"targetChange": {"resumeToken": token_at(4)}})
    stream.fail(UNAVAILABLE)
    stream = script.stream()
    assert stream.token is None and as_of(server) is None
    assert [server.call("GET", path).status for path in ["/healthz", "/readyz"]] == [200, 503]
    assert "waiting for Firestore" not in server.log.read_text()
    assert server.call("POST", "/v1/search", USER).status == 503
    stream.send(changed("b", plumber(rating=4.5, rating_count=100)), CURRENT, consistent(5))
    assert ids_at(server, 5) == "b"
    assert server.ok("GET", "/v1/priors")["in_use"]["mean"] == 4.5


def test_removals_resets_and_existence_filters(store, script):
    store.load([plumber(id="z")])
    server, stream = script.serve(store)
    stream.send(*plumbers("abcdef"), CURRENT, consistent(1))
    removed = {"documentRemove": {"document": name_of("b"), "removedTargetIds": [1]}}
    left = {"documentChange": {"document": {"name": name_of("c")}, "removedTargetIds": [1]}}
    stream.send(deleted("a"), removed, left, {"filter": {"targetId": 1, "count": 3}}, consistent(2))
    assert ids_at(server, 2) == "defz"
    stream.send(*plumbers("g"), RESET, *plumbers("d"), consistent(3), *plumbers("e"), CURRENT, consistent(4))
    assert ids_at(server, 4) == "dez"

    stream.send({"filter": {"targetId": 1, "count": 1}})
    stream = script.stream()
    assert stream.token is None and ids_at(server, 4) == "dez"
    stream.send(*plumbers("e"), CURRENT, consistent(5))
    assert ids_at(server, 5) == "ez"


def test_it_resumes_from_its_token_after_a_break_a_stall_and_a_restart(store, script):
    server, stream = script.serve(store)
    stream.send(*plumbers("ab"), changed("bad", {}), CURRENT, consistent(1), *plumbers("x"))
    assert ids_at(server, 1) == "ab"
    stream.fail(UNAVAILABLE)
    stream = script.stream()
    assert stream.token == token_at(1)
    stream.send(*plumbers("c"), CURRENT, {"filter": {"targetId": 1, "count": 4}}, consistent(2))
    assert ids_at(server, 2) == "abc"
    assert server.stop() == 0

    server, stream = script.serve(store, "--firestore-idle-seconds", 1)
    assert stream.token == token_at(2)
    assert server.call("GET", "/readyz").status == 503 and len(server.ids()) == 3
    stream = script.stream()
    assert stream.token == token_at(2) and "nothing came for 1 s" in server.log.read_text()
    stream.send({"targetChange": {"targetChangeType": "REMOVE", "cause": {"code": INVALID_ARGUMENT}}})
    stream = script.stream()
    assert stream.token is None
    stream.send(*plumbers("c"), CURRENT, consistent(3))
    assert ids_at(server, 3) == "c" and server.ok("GET", "/v1/firestore")["bad_documents"] == []


def test_a_missing_permission_is_named_and_needs_no_restart(store, script):
    server, stream = script.serve(store)
    stream.fail(PERMISSION_DENIED)
    stream = script.stream()
    assert "roles/datastore.viewer" in server.log.read_text()
    assert "permission denied" in server.ok("GET", "/v1/firestore")["trouble"]
    stream.send(*plumbers("a"), CURRENT, consistent(1))
    assert ids_at(server, 1) == "a" and server.ok("GET", "/v1/firestore")["trouble"] is None


def test_a_wider_market_takes_in_what_was_outside_it(store, script):
    store.configure({"market": {"area": {"south": 4, "north": 5, "west": -77, "east": -76}}})
    server, stream = script.serve(store)
    stream.send(*plumbers("a"), CURRENT, consistent(1))
    assert ids_at(server, 1) == ""
    server.ok("PATCH", "/v1/config", {"market": {"area": None}})
    stream.send(*plumbers("b"), consistent(2))
    stream = script.stream()
    assert stream.token is None
    stream.send(*plumbers("ab"), CURRENT, consistent(3))
    assert ids_at(server, 3) == "ab"


@pytest.fixture
def postgres_url(store):
    with Postgres("--fsync=off") as postgres:
        yield postgres.url
        store.close()


def test_a_slow_replica_never_undoes_a_newer_snapshot(store, script, postgres_url):
    """Each replica hears a seeded history late, with the changes between its snapshots run together."""
    chance = random.Random(8)
    history = [{}]
    for second in range(1, 60):
        present = {id: name for id, name in history[-1].items() if chance.random() < 0.7}
        history.append(present | {id: f"v{second}" for id in chance.sample("abcdefgh", 2)})
    replicas = [script.serve(store, "--db", postgres_url) for _ in range(3)]
    heard = [0, 0, 0]
    while min(heard) < 59:
        which = chance.choice([number for number in range(3) if heard[number] < 59])
        before, heard[which] = history[heard[which]], min(59, heard[which] + chance.randint(1, 9))
        after = history[heard[which]]
        changes = [changed(id, plumber(name=name)) for id, name in after.items() if before.get(id) != name]
        removals = [deleted(id) for id in before.keys() - after.keys()]
        server, stream = replicas[which]
        stream.send(*changes, *removals, CURRENT, consistent(heard[which]))
        ids_at(server, max(heard))
        assert {result["id"]: result["name"] for result in server.search()["results"]} == history[max(heard)]

    (first, _), (second, _) = replicas[:2]
    first.weights.send(changed("w", {"radius_km": 9}), consistent(9))
    eventually(lambda: second.search()["radius_km"] == 9)
    second.weights.send(changed("w", {"radius_km": 8}), consistent(8))
    second.weights.fail(UNAVAILABLE)
    script.stream("documents")
    assert second.search()["radius_km"] == 9


def test_the_replica_that_started_last_sets_the_mapping(store, script):
    document = plumber(name="old", nombre="new")
    old, old_stream = script.serve(store)
    old_stream.send(changed("a", document), CURRENT, consistent(1))
    assert ids_at(old, 1) == "a"
    _, new_stream = script.serve(store, "--firestore-map", "name=nombre")
    assert new_stream.token is None
    old_stream.send(changed("b", document), consistent(3))
    eventually(lambda: "started later" in old.log.read_text())
    new_stream.send(changed("a", document), CURRENT, consistent(2))
    assert ids_at(old, 2) == "a" and old.search()["results"][0]["name"] == "new"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--firestore-map", "nmae=nombre"], 'did you mean "name"'),
        (["--firestore-map", "active=estado=activo"], "with == or !="),
        (["--firestore-map", "name=a==b"], "has a test"),
        (["--firestore-map", "name=a,name=b"], "is the second"),
        (["--firestore-collection", "a/b"], "must be a path like providers"),
        (["--firestore-weights", "weights"], "must be a path like config/ScoringWeights"),
        (["--firestore", "projects/app"], "a project's id"),
    ],
)
def test_wrong_options_are_named(store, arguments, words):
    env = {"FIRESTORE_EMULATOR_HOST": f"127.0.0.1:{free_port()}"}
    assert words in store.run("serve", "--firestore", "app", *arguments, env=env, status=2).stderr


def test_credentials_are_never_looked_for_unasked(store):
    env = {"FIRESTORE_EMULATOR_HOST": "", "PUBSUB_EMULATOR_HOST": ""}
    for arguments in [("--firestore", "app"), ("--pubsub", "projects/app/topics/log")]:
        assert "Add --google-credentials" in store.run("serve", *arguments, env=env, status=2).stderr
    assert "needs --firestore" in store.run("serve", "--firestore-map", "name=nombre", status=2).stderr
    assert not store.db.exists()


def attributes_of(server, id):
    return server.ok("GET", f"/v1/providers/{id}")["attributes"]


def test_a_document_owns_only_the_declared_fields_that_it_has(store, script):
    store.configure({"fields": {"years": {"type": "number"}, "verified": {"type": "boolean"}}})
    server, stream = script.serve(store, "--firestore-map", "attributes.verified=estado==verificado")
    stream.send(changed("a", plumber(years="12", estado="Verificado", phone="300")), CURRENT, consistent(1))
    assert ids_at(server, 1) == "a" and attributes_of(server, "a") == {"years": 12, "verified": True}
    server.ok("PATCH", "/v1/providers/a", {"attributes": {"years": 12, "verified": True, "note": "mine"}})
    refused = server.call("PATCH", "/v1/providers/a", {"attributes": {"years": 13, "verified": True}})
    assert (refused.status, refused.body["field"]) == (409, "attributes.years")
    stream.send(changed("a", plumber(estado="nuevo")), consistent(2))
    assert ids_at(server, 2) == "a" and attributes_of(server, "a") == {"verified": False, "note": "mine"}
    server.ok("PATCH", "/v1/providers/a", {"attributes": {"years": 13, "verified": False}})


def test_declaring_a_field_reads_every_document_again(store, script):
    server, stream = script.serve(store)
    stream.send(changed("a", plumber(years=12)), CURRENT, consistent(1))
    assert ids_at(server, 1) == "a" and attributes_of(server, "a") == {}
    server.ok("PATCH", "/v1/config", {"fields": {"years": {"type": "number"}}})
    stream.send(*plumbers("b"), consistent(2))  # The listener learns of the change when it next stores a snapshot.
    stream = script.stream()
    assert stream.token is None
    stream.send(changed("a", plumber(years=12)), *plumbers("b"), CURRENT, consistent(3))
    assert ids_at(server, 3) == "ab" and server.ids(filter="years = 12") == ["a"]


def test_leaving_out_a_declared_field_keeps_the_map_of_attributes(store, script):
    store.configure({"fields": {"years": {"type": "number"}}})
    server, stream = script.serve(store, "--firestore-map", "attributes.years=")
    stream.send(changed("a", plumber(years=12, attributes={"photo": "a.jpg"})), CURRENT, consistent(1))
    assert ids_at(server, 1) == "a" and attributes_of(server, "a") == {"photo": "a.jpg"}
