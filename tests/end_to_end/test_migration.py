"""From format 1 to the current one, on both back ends. test_fixtures.py checks what a migrated store says."""

import hashlib
import json
import os
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from harness import BINARY, NEAR, eventually, plumber
from postgres import NOT_ROOT, psql
from test_fixtures import assert_holds

on_sqlite = pytest.mark.parametrize("said", ["format-1.db"], indirect=True)
on_postgres = pytest.mark.parametrize("said", ["format-1.sql"], indirect=True)


def is_file(store):
    return isinstance(store.db, Path)


def sql(store, statement, db=None):
    """In PostgreSQL's names. Returns the rows as text."""
    if not is_file(store):
        return psql(store.db, statement)
    with closing(sqlite3.connect(db or store.db, isolation_level=None)) as database:
        return "\n".join("|".join(map(str, row)) for row in database.execute(statement.replace("cerca_", "")))


def format_of(store):
    return int(sql(store, "PRAGMA user_version" if is_file(store) else "SELECT format FROM cerca_store"))


def old_records(store, db=None):
    return hashlib.sha256(
        sql(store, "SELECT seq, kind, key, body FROM cerca_records ORDER BY seq", db).encode()
    ).digest()


def add_providers(store, count):
    """Copies of one that the fixture has: a provider's id is only in its key."""
    key = "CAST('copy' || n AS BLOB)" if is_file(store) else "convert_to('copy' || n, 'UTF8')"
    original = "CAST('p0' AS BLOB)" if is_file(store) else "'p0'"
    sql(
        store,
        f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count}) "
        f"INSERT INTO cerca_records (seq, kind, key, body) SELECT 1000 + n, kind, {key}, body "
        f"FROM numbers, cerca_records WHERE kind = 1 AND key = {original}",
    )
    if not is_file(store):
        sql(store, f"UPDATE cerca_store SET seq = {1000 + count}")


@contextmanager
def old_server(store):
    """Does what a running server of format 1 does: it keeps the store open, and looks at it 20 times a second."""
    if is_file(store):
        with closing(sqlite3.connect(store.db, isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("SELECT max(seq) FROM records").fetchall()
            yield
    else:
        looks = ["psql", "-Xq", "-o", os.devnull, store.db]
        with subprocess.Popen(looks, stdin=subprocess.PIPE, text=True) as process:
            process.stdin.write("SELECT seq FROM cerca_store \\watch 0.05\n")
            process.stdin.flush()
            try:
                yield
            finally:
                process.kill()


def test_it_runs_by_itself_once_and_says_so(store, said):
    assert "from format 1 to format 2" in store.run("export").stderr
    assert format_of(store) == 2
    assert "format" not in store.run("export").stderr
    assert store.json("migrate") == {"from": 2, "to": 2}


@on_sqlite
def test_the_old_store_is_kept_whole_and_private_and_no_earlier_copy_is_lost(store, said):
    before = old_records(store)
    (store.folder / "cerca.db.format-1").write_text("an earlier copy")
    (store.folder / "cerca.db.format-1.2-log").write_text("another's log")
    copy = store.folder / "cerca.db.format-1.3"
    assert copy.name in store.run("export").stderr
    assert old_records(store, copy) == before and copy.stat().st_mode & 0o077 == 0
    assert (store.folder / "cerca.db.format-1").read_text() == "an earlier copy"
    for command in (["export"], ["log", "export"]):
        assert store.run(*command, "--db", copy).stdout == store.run(*command).stdout


@on_sqlite
def test_no_copy_is_kept_if_none_is_wanted(store, said):
    assert store.json("migrate", "--no-copy") == {"from": 1, "to": 2}
    assert not list(store.folder.glob("*format*"))


def test_a_store_in_use_waits_for_the_command_and_the_old_server_can_then_write_nothing(store, said):
    before = old_records(store)
    with old_server(store):
        assert "cerca migrate" in store.run("export", status=1).stderr
        assert (format_of(store), old_records(store)) == (1, before)
        assert store.json("migrate") == {"from": 1, "to": 2}
    with pytest.raises((sqlite3.OperationalError, subprocess.CalledProcessError)):
        sql(store, "INSERT INTO cerca_records (seq, kind, key, body) VALUES (9999, 1, 'late', 'format 1')")


@on_sqlite
def test_an_old_server_fails_a_write_only_where_it_gives_the_lock_back(store, said):
    """It locks and reads the last seq before it is ready to roll back. A lower seq would pass for a restore."""
    last_seq = sql(store, "SELECT max(seq) FROM records")
    store.run("migrate")
    assert sql(store, "SELECT max(seq) FROM records") == last_seq
    with pytest.raises(sqlite3.OperationalError):
        sql(store, "SELECT body FROM records")


@pytest.mark.parametrize("had_settings", [True, False])
def test_the_tags_in_use_stay_public(store, said, had_settings):
    if not had_settings:
        key = "CAST('config' AS BLOB)" if is_file(store) else "'config'"
        sql(store, f"DELETE FROM cerca_records WHERE kind = 4 OR (kind = 3 AND key = {key})")
    store.run("backup", "copy.db")
    for db in (store.db, "copy.db"):
        assert store.json("config", "get", "--db", db)["privacy"]["public_tags"] == ["24h", "verificado"]


def test_a_backup_leaves_its_source_as_it_is(store, said):
    store.run("backup", "copy.db")
    assert format_of(store) == 1
    for command in (["export"], ["log", "export"]):
        assert store.run(*command, "--db", "copy.db").stdout == store.run(*command).stdout


def test_what_an_old_server_logs_after_the_migration_is_read(store, said):
    def searches():
        return len(store.documents("log", "export", "--format", "jsonl"))

    before = searches()
    columns = "kind, first_ms, last_ms, body" + ("" if is_file(store) else ", digest")
    later = columns.replace("last_ms", "last_ms + 1")
    sql(store, f"INSERT INTO cerca_log ({columns}) SELECT {later} FROM cerca_log WHERE kind = 1")
    assert searches() == 2 * before


def test_processes_that_start_together_migrate_once(store, said):
    add_providers(store, 5000)
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: store.run("export"), range(4)))
    assert len({run.stdout for run in runs}) == 1
    assert sum("Migrating" in run.stderr for run in runs) == 1


def test_a_kill_at_any_moment_leaves_the_old_store_or_the_new_one_whole(store, said):
    add_providers(store, 30_000)
    before, kills = old_records(store), 0
    while format_of(store) == 1:
        assert old_records(store) == before
        with store.start("migrate", stderr=subprocess.PIPE, text=True) as process:
            assert "Migrating" in process.stderr.readline() or format_of(store) == 2
            time.sleep(0.002 * (1.5**kills - 1))
            process.kill()
        # PostgreSQL may still be running the last thing that it was sent, which can be the commit.
        eventually(
            lambda: (
                is_file(store) or sql(store, "SELECT count(*) FROM pg_locks WHERE locktype = 'transactionid'") == "0"
            )
        )
        kills += 1
    assert kills > 3
    providers = [json.loads(line) for line in store.run("export").stdout.splitlines()]
    originals = [provider for provider in providers if not provider["id"].startswith("copy")]
    assert_holds(originals, said["commands"][0]["output"], "export")
    assert len(providers) == 30_000 + len(said["commands"][0]["output"])
    assert not list(store.folder.glob("*partial*"))


def test_a_damaged_record_stops_it_with_nothing_changed(store, said):
    sql(store, "UPDATE cerca_records SET body = substr(body, 1, 9) WHERE kind = 9")
    before = old_records(store)
    assert "damaged" in store.run("migrate", status=1).stderr
    assert (format_of(store), old_records(store)) == (1, before)
    assert not list(store.folder.glob("cerca.db.*"))


def assert_answers_but_takes_no_write(store, said, command):
    def run(*arguments, **options):
        return subprocess.run([*command, *arguments], cwd=store.folder, capture_output=True, text=True, **options)

    assert "p0" in run("search", *NEAR, check=True, env=store.environment).stdout
    assert len(run("export", env=store.environment).stdout.splitlines()) == len(said["commands"][0]["output"])
    refusal = run("import", "-", input=json.dumps(plumber(id="new")), env=store.environment)
    assert refusal.returncode == 1 and "read-only" in refusal.stderr
    assert run("migrate", env=store.environment).stderr == refusal.stderr.splitlines(keepends=True)[-1]


@on_sqlite
def test_a_read_only_file_of_format_1_answers_searches(store, said):
    before = store.db.read_bytes()
    store.db.chmod(0o400)
    assert_answers_but_takes_no_write(store, said, [*NOT_ROOT, BINARY])
    assert store.db.read_bytes() == before


@on_postgres
def test_a_read_only_database_of_format_1_answers_searches(store, said):
    store.use(store.db + "%20-cdefault_transaction_read_only%3Don")
    assert_answers_but_takes_no_write(store, said, [BINARY])
    assert format_of(store) == 1


def test_erasing_a_user_reaches_the_batches_of_format_1(store, said):
    def users():
        return {search["request"].get("user_id") for search in store.documents("log", "export", "--format", "jsonl")}

    assert {"ana", "luz"} <= users()
    store.run("log", "erase", "ana")
    assert "ana" not in users() and "luz" in users()
