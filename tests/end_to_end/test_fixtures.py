"""The stores in tests/fixtures, which make_fixture.py made. Every release must open each of them whole."""

import sqlite3
from contextlib import closing

import pytest
from harness import ROOT


def assert_holds(actual, expected, path):
    """A later release may say more."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_holds(actual[name], value, f"{path}.{name}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for place, value in enumerate(expected):
            assert_holds(actual[place], value, f"{path}[{place}]")
    else:
        assert actual == (pytest.approx(expected) if isinstance(expected, float) else expected), path


def test_each_command_prints_what_it_did(store, said):
    for command in said["commands"]:
        assert_holds(store.documents(*command["arguments"]), command["output"], " ".join(command["arguments"]))


def test_keys_cursors_tombstones_and_ratings_still_act(store, said):
    server = store.serve()
    for request in said["requests"]:
        answer = server.call(request["method"], request["path"], request["body"], key=request["key"])
        assert answer.status == request["status"], (request, answer.body)
        assert_holds(answer.body, request["answer"], request["path"])


def test_a_server_adds_to_the_log_and_the_priors_and_loses_none_of_them(store, said):
    log, priors = store.documents("log", "export", "--format", "jsonl"), store.json("priors")["history"]
    server = store.serve(env={"CERCA_ADMIN_KEY": "a" * 16})
    server.search("a" * 16)
    assert server.stop() == 0
    assert store.documents("log", "export", "--format", "jsonl")[:-1] == log
    assert store.json("priors")["history"][: len(priors)] == priors


def test_firestore_is_read_again_for_the_fields_that_are_new(store, said, script):
    server, stream = script.serve(store, env={"CERCA_ADMIN_KEY": "a" * 16})
    assert stream.token is None
    assert len(server.ok("GET", "/v1/firestore", key="a" * 16)["bad_documents"]) == 1


def test_it_holds_every_kind_of_record():
    with closing(sqlite3.connect(f"file:{ROOT}/tests/fixtures/format-1.db?immutable=1", uri=True)) as database:
        assert {kind for (kind,) in database.execute("SELECT kind FROM records")} >= set(range(1, 11))
