"""What only PostgreSQL has: replicas, and a database that can be away. The other tests run on it too."""

import http.client
import random
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from google_cloud import CURRENT, changed, consistent, token_at, wait_until_ready
from harness import BINARY, NEAR, eventually, plumber
from postgres import PASSWORD, new_store, psql


@pytest.fixture
def url(database, store):
    store.use(new_store(database.url))
    return store.db


class Writer:
    """Alternates a versioned write and a rating, and sends each to any replica until one acknowledges it."""

    def __init__(self, name, replicas):
        self.name, self.replicas, self.done, self.retries = name, replicas, 0, 0

    def run(self, stop):
        pick = random.Random(self.name)
        status = None
        # A write that got no answer may have been stored, so it is never the last.
        while not stop.is_set() or self.done % 2 or status == 503:
            turn = self.done + 1
            rating = {"id": f"{self.name}-{turn}", "provider_id": self.name, "stars": 4}
            write = (
                ("PUT", f"/v1/providers/{self.name}", plumber(version=turn))
                if turn % 2
                else ("POST", "/v1/ratings", rating)
            )
            try:
                status = pick.choice(self.replicas).send(*write).status
            except (OSError, http.client.HTTPException, ValueError):
                status = 503
            assert status in (200, 201, 503)
            if status == 503:
                self.retries += 1
                time.sleep(0.01)
            else:
                self.done = turn


def test_three_replicas_lose_nothing_and_agree_while_they_and_the_database_are_killed(store, database, url):
    replicas = [store.serve() for _ in range(3)]
    writers = [Writer(f"w{i}", replicas) for i in range(6)]
    stop = threading.Event()
    with ThreadPoolExecutor(len(writers)) as pool:
        running = [pool.submit(writer.run, stop) for writer in writers]
        try:
            for turn in range(6):
                before = [writer.done for writer in writers]
                eventually(
                    lambda before=before: all(w.done > done + 4 for w, done in zip(writers, before, strict=True))
                )
                if turn % 2:
                    database.crash()
                    database.start()
                else:
                    replicas[turn // 2].process.kill()
                    replicas[turn // 2] = store.serve()
        finally:
            stop.set()
    for future in running:
        future.result()
    assert all(writer.retries for writer in writers)
    for writer in writers:
        stored = replicas[0].ok("GET", f"/v1/providers/{writer.name}")
        assert (stored["version"], stored["rating_count"]) == (writer.done - 1, writer.done // 2)
    expected = store.json("search", *NEAR, "--at", "2030-01-01T00:00:00Z")["results"]
    assert len(expected) == len(writers)
    for replica in replicas:
        eventually(lambda replica=replica: replica.search(at="2030-01-01T00:00:00Z")["results"] == expected)


def test_replicas_that_start_together_make_one_store(store, url):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: store.load([plumber(id=f"p{i}")]), range(4)))
    assert len(store.json("search", *NEAR)["results"]) == 4


def test_a_click_on_one_replica_joins_a_search_served_by_another(store, url):
    store.load([plumber(id="p1")])
    one, other = store.serve(), store.serve()
    other.ok("POST", "/v1/events", {"search_id": one.search()["search_id"], "provider_id": "p1", "type": "contact"})
    eventually(lambda: store.run("log", "export", "--format", "letor").stdout.startswith("2 qid:"))


def test_while_the_database_is_down_searches_go_on_and_are_logged_afterwards(store, database, url):
    store.load([plumber(id="p1")])
    key = store.key("write")
    server = store.serve()
    server.key = key
    database.crash()
    try:
        search_id = server.search()["search_id"]
        refused = server.call("PUT", "/v1/providers/p2", plumber())
        assert refused.status == 503 and "Retry-After" in refused.headers
        eventually(lambda: "waiting in memory" in server.log.read_text())
        assert server.ids() == ["p1"] and server.call("GET", "/readyz").status == 200
        assert PASSWORD not in str(refused.body) + server.log.read_text()
    finally:
        database.start()
    server.ok("PUT", "/v1/providers/p2", plumber())
    assert server.ids() == ["p1", "p2"]
    eventually(lambda: search_id in store.run("log", "export", "--format", "csv").stdout)
    assert server.log.read_text().count("\n") < 20


def test_a_replica_follows_a_database_that_was_restored_from_a_backup(store, url):
    store.load([plumber(id="p1")])
    server = store.serve()
    server.ok("PUT", "/v1/providers/p2", plumber())
    undo = "DELETE FROM cerca_records_v2 WHERE key = 'p2'; UPDATE cerca_store SET seq = seq - 1"
    psql(url, undo)
    eventually(lambda: server.ids() == ["p1"])


def test_a_replica_follows_a_restore_though_new_writes_hide_the_gap(store, url):
    store.load([plumber(id="p1")])
    server = store.serve()
    server.ok("PUT", "/v1/providers/p2", plumber())
    psql(
        url,
        "UPDATE cerca_records_v2 SET key = 'p3' WHERE key = 'p2'; CREATE TABLE restored AS TABLE cerca_store; "
        "DROP TABLE cerca_store; ALTER TABLE restored RENAME TO cerca_store",
    )
    eventually(lambda: server.ids() == ["p1", "p3"])


def test_one_command_moves_a_whole_store_there_and_back(store, database):
    there = new_store(database.url)
    store.run("simulate", "--searches", 1500)
    store.run("train", "--promote")
    store.key("admin")
    assert PASSWORD not in store.run("backup", there).stderr
    assert "never overwrites" in store.run("backup", there, status=1).stderr
    store.run("backup", "back.db", "--db", there)
    for command in (["export"], ["log", "export"], ["model", "list"], ["keys", "list"], ["config", "get"], ["priors"]):
        here, *copies = (store.run(*command, "--db", db).stdout for db in ("cerca.db", there, "back.db"))
        assert here and copies == [here, here]


def test_what_is_not_a_store_of_this_version_is_refused_untouched(store, url):
    assert "there is no store at postgres://127.0.0.1" in store.run("export", status=1).stderr
    assert psql(url, "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()") == "0"
    store.load([plumber(id="p1")])
    psql(url, "UPDATE cerca_store SET format = 3")
    assert "from a newer cerca" in store.run("export", status=1).stderr


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("postgres://cerca:hunter2@127.0.0.1:{port}/postgres", "password authentication failed"),
        ("postgres://127.0.0.1:{port}/postgres?user=cerca&password=hunter2", "password authentication failed"),
        ("postgres://cerca:hunter2%zz@127.0.0.1:{port}/postgres", "write @ as %40"),
        ("postgres://cerca:x@hunter2@127.0.0.1:{port}/postgres", "write @ as %40"),
        ("postgres://127.0.0.1:hunter2/x@127.0.0.1:{port}/postgres", "write @ as %40"),
        ("postgress://cerca:hunter2@127.0.0.1:{port}/postgres", "a URL such as"),
        ("host=127.0.0.1 password=hunter2", "a URL such as"),
    ],
)
def test_no_error_shows_a_password(store, database, location, cause):
    location = location.format(port=database.port)
    message = store.run("keys", "list", "--db", location, status=1).stderr
    assert cause in message and "hunter2" not in message
    for misplaced in (["keys", "list"], ["import"], ["config", "set"], ["log", "import"], []):
        done = subprocess.run([BINARY, *misplaced, location], cwd=store.folder, capture_output=True, text=True)
        assert done.returncode != 0 and "hunter2" not in done.stderr
    assert not any("hunter2" in file.name for file in store.folder.iterdir())


def test_an_outage_refuses_events_and_does_not_stop_pubsub(store, database, url, script):
    store.load([plumber(id="p1")])
    server = store.serve("--pubsub", "projects/app/topics/log", env=script.env)
    database.crash()
    try:
        eventually(lambda: "could not be tidied" in server.log.read_text())
        hire = {"user_id": "ana", "provider_id": "p1", "type": "hire"}
        assert server.call("POST", "/v1/events", hire).status == 503
        for count in (1, 2, 3):
            server.search()
            eventually(lambda count=count: len(script.messages()) == count)
        assert server.stop() == 0 and "searches 3, events 0" in server.log.read_text()
    finally:
        database.start()


def test_firestores_changes_are_read_again_after_a_restore(store, url, script):
    server, stream = script.serve(store)
    stream.send(changed("a", plumber()), CURRENT, consistent(1))
    wait_until_ready(server)
    psql(url, "CREATE TABLE kept AS TABLE cerca_records_v2")
    stream.send(changed("b", plumber()), consistent(2))
    eventually(lambda: server.ids() == ["a", "b"])
    psql(
        url,
        "DELETE FROM cerca_records_v2; INSERT INTO cerca_records_v2 TABLE kept; "
        "UPDATE cerca_store SET seq = (SELECT max(seq) FROM kept)",
    )
    eventually(lambda: server.ids() == ["a"])
    stream.send(changed("c", plumber()), consistent(3))
    assert script.stream().token == token_at(1)


def test_replicas_spell_names_alike_whatever_the_order_of_writes(store, url):
    first = store.serve()
    for id, category in [("a", "Plomeria"), ("b", "plomería"), ("c", "PLOMERÍA")]:
        first.ok("PUT", f"/v1/providers/{id}", plumber(listings=[{"category": category}], tags=[category]))
    first.ok("POST", "/v1/ratings", {"id": "r", "provider_id": "a", "stars": 5})
    for server in (first, store.serve()):
        page = server.search(q="plomeria", facets=True)
        assert page["understood"]["trade"]["category"] == page["facets"]["tags"][0]["name"] == "plomería"
