"""A PostgreSQL that takes connections and answers nothing, and one that is only slow."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import USER, eventually, plumber
from postgres import new_store, psql

WRITE = ("PUT", "/v1/providers/p2", plumber())
HIRE = ("POST", "/v1/events", {"user_id": "ana", "provider_id": "p1", "type": "hire"})


@pytest.fixture
def server(store, database):
    store.use(new_store(database.url))
    store.load([plumber(id="p1")])
    key = store.key("write")
    server = store.serve()
    server.key = key
    server.ok(*HIRE)
    return server


def assert_answers_from_memory(server):
    page = server.search(facets=True)
    assert [result["id"] for result in page["results"]] == ["p1"] and page["facets"]
    server.ok("GET", "/v1/price", category="plomería", subcategory="destapes", **USER)
    assert "plomería" in str(server.ok("GET", "/v1/suggest", q="plom", **USER))
    server.ok("GET", "/readyz")


def test_searches_go_on_and_writes_are_refused_until_the_thaw(store, database, server):
    with ThreadPoolExecutor(16) as pool, database.frozen():
        deadline = time.monotonic() + 15
        # There are more reads of the store than the server has workers.
        calls = [pool.submit(server.call, *call) for call in [WRITE, HIRE, *[("GET", "/v1/providers/p1")] * 8]]
        while not all(call.done() for call in calls):
            assert_answers_from_memory(server)
            assert time.monotonic() < deadline
        for answer in [*(call.result() for call in calls), server.call(*WRITE), server.call(*HIRE)]:
            assert answer.status == 503 and "Retry-After" in answer.headers
        assert time.monotonic() < deadline
        assert_answers_from_memory(server)
        search_id = server.search()["search_id"]
    eventually(lambda: server.call(*WRITE).status < 300 and server.call(*HIRE).status < 300)
    store.load([plumber(id="p3")])
    eventually(lambda: server.ids() == ["p1", "p2", "p3"])
    eventually(lambda: search_id in store.run("log", "export", "--format", "csv").stdout)


@pytest.mark.parametrize("seconds_frozen", [0, 2, 6])
def test_sigterm_ends_the_server_cleanly(database, server, seconds_frozen):
    with ThreadPoolExecutor(2) as pool, database.frozen():
        server.search()
        for call in (WRITE, HIRE):
            pool.submit(server.call, *call)
        time.sleep(seconds_frozen)
        server.process.terminate()
        assert server.process.wait(10) == 0, server.log.read_text()


def test_a_write_that_waits_for_a_lock_is_not_given_up(store, server):
    waiting = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'cerca' AND wait_event_type = 'Lock'"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ThreadPoolExecutor(2) as pool, subprocess.Popen(["psql", "-XqAt", store.db], **pipes) as holder:
        print("BEGIN; LOCK cerca_store, cerca_log IN EXCLUSIVE MODE; SELECT 'held';", file=holder.stdin, flush=True)
        assert holder.stdout.readline() == "held\n"
        calls = [pool.submit(server.call, *call) for call in (WRITE, HIRE)]
        eventually(lambda: int(psql(store.db, waiting)) >= 2)
        time.sleep(6)
        assert not any(call.done() for call in calls)
    assert all(call.result().status < 300 for call in calls)
    assert server.ids() == ["p1", "p2"]
