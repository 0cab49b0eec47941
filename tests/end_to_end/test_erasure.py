"""An erased user's id is in none of the store's files, though a server has them open."""

import random
import shutil
import sqlite3
import subprocess
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from harness import ROOT, eventually, plumber
from postgres import PASSWORD, files_in, new_store, psql

EXPORT_LOG = ["log", "export", "--format", "jsonl"]


def new_user():
    """Ids that share nothing, so that PostgreSQL's compression does not hide one."""
    return uuid.uuid4().hex


def holding(user, files):
    return [name for name, content in files.items() if user.encode() in content]


def logged_users(store):
    return [search["request"].get("user_id") for search in store.documents(*EXPORT_LOG)]


def act_as(user, server):
    link = {"search_id": server.search(user_id=user)["search_id"], "provider_id": "p1", "user_id": user}
    server.ok("POST", "/v1/events", link | {"type": "contact"})
    server.ok("POST", "/v1/events", {"user_id": user, "provider_id": "p1", "type": "hire"})
    rating = link | {"id": link["search_id"]}
    for stars in (2, 5):
        server.ok("POST", "/v1/ratings", rating | {"stars": stars})


def serve_two_users(store):
    store.load([plumber(id="p1")])
    server, users = store.serve(), [new_user(), new_user()]
    for user in users * 3:
        act_as(user, server)
    eventually(lambda: len(logged_users(store)) == 6)
    return server, *users


@pytest.fixture(params=["by command", "over HTTP"])
def erase(request, store):
    if request.param == "by command":
        return lambda user: store.run("log", "erase", user)
    return lambda user: store.servers[0].ok("DELETE", f"/v1/users/{user}")


@pytest.fixture
def url(store, database):
    store.use(new_store(database.url))
    return store.db


def test_sqlite_keeps_no_trace(store, erase):
    server, erased, kept = serve_two_users(store)
    assert holding(erased, files_in(store.folder))
    erase(erased)
    files = files_in(store.folder)
    assert not holding(erased, files) and holding(kept, files)
    assert logged_users(store) == [kept] * 3
    assert server.ok("GET", "/v1/providers/p1")["rating_count"] == 6


def test_sqlite_keeps_no_trace_of_rows_that_moved_between_pages(store, server):
    """A row that moves leaves a copy in the page's free space, which secure_delete does not clear.

    Rows move when pages merge, so the providers are few and large: rewriting them leaves pages nearly empty.
    """
    pick = random.Random(2)
    users = [f"{pick.getrandbits(128):032x}" for _ in range(60)]
    providers = [f"p{i}" for i in range(20)]
    store.load(plumber(id=provider) for provider in providers)
    with closing(server.connect()) as link:
        for _ in range(1000):
            rating = {"id": f"{pick.getrandbits(32):x}", "provider_id": pick.choice(providers), "stars": 4}
            for call in (
                ("POST", "/v1/ratings", rating | {"user_id": pick.choice(users)}),
                ("PUT", f"/v1/providers/{pick.choice(providers)}", plumber(name="x" * pick.randrange(900))),
            ):
                assert server.send(*call, connection=link).status < 300
    for user in users:
        assert holding(user, files_in(store.folder))
        server.ok("DELETE", f"/v1/users/{user}")
        assert not holding(user, files_in(store.folder))
    assert sum(provider["rating_count"] for provider in store.documents("export")) == 1000


def test_the_copy_that_a_migration_keeps_loses_the_user_and_nothing_else(store, erase):
    shutil.copy(ROOT / "tests/fixtures/format-1.db", store.db)
    store.run("migrate")
    copy = store.folder / "cerca.db.format-1"

    def contents():
        """Opening the copy itself would migrate it."""
        backup = f"{uuid.uuid4()}.db"
        store.run("backup", "--db", copy, backup)
        commands = (["export"], EXPORT_LOG, ["keys", "list", "--json"], ["model", "list", "--json"])
        found = [store.documents(*command, "--db", backup) for command in commands]
        (store.folder / backup).unlink()
        return found

    providers, searches, *rest = contents()
    others = [search for search in searches if search["request"].get("user_id") != "luz"]
    assert len(others) < len(searches) and copy.name in holding("luz", files_in(store.folder))
    key = store.key("admin")
    store.serve().key = key
    erase("luz")
    assert not holding("luz", files_in(store.folder))
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA user_version").fetchall() == [(1,)]
    assert contents() == [providers, others, *rest]


@pytest.mark.parametrize("before", ["SELECT", "ANALYZE"])
def test_postgres_keeps_no_trace(store, database, url, erase, before):
    server, erased, kept = serve_two_users(store)
    psql(url, before)
    assert holding(erased, database.table_files())
    erase(erased)
    files = database.table_files()
    assert not holding(erased, files) and holding(kept, files)
    assert logged_users(store) == [kept] * 3
    assert server.ok("GET", "/v1/providers/p1")["rating_count"] == 6


def test_postgres_keeps_no_trace_for_an_older_transaction(store, database, url, erase):
    _, erased, kept = serve_two_users(store)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ThreadPoolExecutor(1) as pool, subprocess.Popen(["psql", "-XqAt", url], **pipes) as older:
        print("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 'open';", file=older.stdin, flush=True)
        assert older.stdout.readline() == "open\n"
        erasing = pool.submit(erase, erased)
        eventually(lambda: erased not in logged_users(store))
        time.sleep(1)
    erasing.result()
    files = database.table_files()
    assert not holding(erased, files) and holding(kept, files)


def test_an_idle_transaction_fails_the_erasure_and_stops_no_hire(store, url):
    server, erased, kept = serve_two_users(store)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ThreadPoolExecutor(1) as pool, subprocess.Popen(["psql", "-XqAt", url], **pipes) as idle:
        print("BEGIN; LOCK cerca_log IN ACCESS SHARE MODE; SELECT 'open';", file=idle.stdin, flush=True)
        assert idle.stdout.readline() == "open\n"
        erasing = pool.submit(server.call, "DELETE", f"/v1/users/{erased}")
        while not erasing.done():
            server.ok("POST", "/v1/events", {"user_id": kept, "provider_id": "p1", "type": "hire"})
        assert erasing.result().body["code"] == "purge_waits_for_transaction"
    server.ok("DELETE", f"/v1/users/{erased}")


def test_a_role_that_does_not_own_the_tables_is_told_and_the_owner_can_finish(store, database, url):
    _, erased, _ = serve_two_users(store)
    schema = psql(url, "SELECT current_schema()")
    psql(
        url,
        f"CREATE ROLE guest LOGIN PASSWORD '{PASSWORD}'; GRANT USAGE ON SCHEMA {schema} TO guest; "
        f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO guest",
    )
    refusal = store.run("log", "erase", erased, "--db", url.replace("//cerca:", "//guest:"), status=1).stderr
    assert "only the role that owns cerca_" in refusal
    assert erased not in logged_users(store)
    store.run("log", "erase", erased)
    assert not holding(erased, database.table_files())
