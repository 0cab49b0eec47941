"""What goes wrong around cerca: disks, files, signals, pipes and crowds."""

import ctypes
import json
import os
import pty
import resource
import select
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from harness import NEAR, USER, eventually, json_lines, plumber


def crowd(count, prefix="p"):
    return (plumber(id=f"{prefix}{i}", name="x" * 900) for i in range(count))


def stored_ids(store, *arguments):
    return [json.loads(line)["id"] for line in store.run("export", *arguments).stdout.splitlines()]


def with_little_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))


def obeying_permissions():
    """Even as root: the program loses CAP_DAC_OVERRIDE."""
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions)


@pytest.mark.parametrize("command", ["import more.jsonl", "export out.csv", "backup out.db"])
def test_with_no_room_a_command_says_so_and_leaves_all_as_it_was(store, command):
    store.load(crowd(500))
    (store.folder / "more.jsonl").write_text(json_lines(crowd(500, "q")))
    before = set(store.folder.iterdir())
    refusal = store.run(*command.split(), status=1, preexec_fn=with_little_room).stderr
    assert "File too large" in refusal
    assert len(stored_ids(store)) == 500 and set(store.folder.iterdir()) == before


@pytest.mark.parametrize("folder_mode", [0o700, 0o500])
def test_a_read_only_store_refuses_writes_and_works_again_when_it_may(store, folder_mode):
    store.load(crowd(1))
    store.db.chmod(0o400)
    store.folder.chmod(folder_mode)
    bound = {"preexec_fn": obeying_permissions}
    assert "read-only" in store.run("keys", "create", "admin", status=1, **bound).stderr
    store.folder.chmod(0o700)
    assert "p0" in store.run("search", *NEAR, **bound).stdout
    for file in store.folder.iterdir():
        file.chmod(0o600)
    store.run("keys", "create", "admin", **bound)


@pytest.mark.parametrize("bytes_cut", [100, 4096, 300_000])
def test_a_store_cut_short_is_refused_untouched(store, bytes_cut):
    store.load(crowd(500))
    os.truncate(store.db, store.db.stat().st_size - bytes_cut)
    left = store.db.read_bytes()
    for command in (["search", *NEAR], ["export"], ["backup", "out.db"], ["serve", "--port", 0]):
        assert "restore a backup" in store.run(*command, status=1).stderr
    assert store.db.read_bytes() == left and not (store.folder / "out.db").exists()


def test_a_damaged_log_stops_no_search_or_write(store):
    store.load(crowd(1))
    (store.folder / "cerca.db-log").write_bytes(b"damaged" * 1000)
    server = store.serve()
    server.ok("PUT", "/v1/providers/q", plumber())
    assert server.ids() == ["p0", "q"]
    eventually(lambda: "cerca.db-log" in server.log.read_text())
    hire = {"user_id": "ana", "provider_id": "q", "type": "hire"}
    eventually(lambda: server.call("POST", "/v1/events", hire).status == 503)
    assert "cerca.db-log" in store.run("report", status=1).stderr


def test_a_backup_is_not_restored_under_a_crashed_stores_journal(store, server):
    server.ok("PUT", "/v1/providers/p", plumber())
    store.run("backup", "monday.db")
    server.ok("POST", "/v1/providers", json_lines(crowd(100)))
    server.process.kill()
    server.process.wait()
    store.db.unlink()
    restore = ("backup", "--db", "monday.db", "cerca.db")
    assert "cerca.db-wal" in store.run(*restore, status=1).stderr
    (store.folder / "cerca.db-wal").unlink()
    store.run(*restore)
    assert stored_ids(store) == ["p"]


def test_an_import_killed_halfway_stores_nothing_and_holds_up_no_one(store, server):
    server.ok("PUT", "/v1/providers/p", plumber())
    (store.folder / "many.jsonl").write_text(json_lines(crowd(40_000, "q")))
    with store.start("import", "many.jsonl") as importing:
        # By then its transaction has spilled to the disk.
        eventually(lambda: (store.folder / "cerca.db-wal").stat().st_size > 1_000_000, 120)
        importing.kill()
    server.ok("PUT", "/v1/providers/r", plumber())
    assert server.ids() == stored_ids(store) == ["p", "r"]


def test_ctrl_c_ends_a_training_and_stores_no_model(store):
    store.run("simulate", "--searches", 1500)
    screen, terminal = pty.openpty()
    with store.start("train", "--promote", "--trees", 5000, "--depth", 12, stderr=terminal) as training:
        while b"1%" not in os.read(screen, 1000):
            assert select.select([screen], [], [], 120)[0]
        training.send_signal(signal.SIGINT)
        assert training.wait(30) == -signal.SIGINT
    assert store.json("model", "list") == {"models": []}
    assert store.json("train", "--trees", 5)["model"] == 1


@pytest.mark.parametrize("command", ["export", "export --format csv", "search --batch batch.jsonl"])
def test_a_closed_pipe_ends_a_command_quietly_and_a_full_one_is_an_error(store, command):
    store.load(crowd(500))
    (store.folder / "batch.jsonl").write_text(json_lines([USER] * 100))
    with store.start(*command.split(), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as writing:
        writing.stdout.read(1)
        writing.stdout.close()
        assert writing.wait(30) == -signal.SIGPIPE and writing.stderr.read() == b""
    with open("/dev/full", "w") as full, store.start(*command.split(), stdout=full, stderr=subprocess.PIPE) as writing:
        said = writing.stderr.read().decode()
        assert writing.wait(30) == 1 and "No space left" in said and "Exported" not in said


def test_two_servers_on_one_file_share_writes_cursors_and_the_log(store):
    store.load(crowd(3))
    servers = [store.serve(), store.serve()]

    def rate_and_search(turn):
        # Each rating goes to both.
        rating = {"id": f"r{turn // 2}", "provider_id": "p2", "stars": 5}
        assert servers[turn % 2].send("POST", "/v1/ratings", rating).status < 300
        assert servers[turn % 2].send("POST", "/v1/search", USER).status == 200

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(rate_and_search, range(100)))
    for server in servers:
        eventually(lambda s=server: s.search(log=False)["results"][0]["rating_count"] == 50)
    page = servers[0].search(limit=1)
    assert servers[1].ids(cursor=page["next_cursor"]) == ["p0", "p1"]
    servers[1].ok("POST", "/v1/events", {"search_id": page["search_id"], "provider_id": "p2", "type": "click"})
    assert [server.stop() for server in servers] == [0, 0]
    total = store.json("report")["total"]
    assert (total["searches"], total["click"]) == (101, 1)  # The second page is no search of its own.


def test_a_crowd_is_served_or_told_to_retry_and_only_what_was_acknowledged_is_kept(store):
    server = store.serve("--max-connections", 8, "--threads", 1)
    with ThreadPoolExecutor(32) as pool:
        statuses = list(pool.map(lambda i: server.send("PUT", f"/v1/providers/p{i}", plumber()).status, range(400)))
    assert set(statuses) == {201, 503}
    assert set(stored_ids(store)) == {f"p{i}" for i, status in enumerate(statuses) if status == 201}
    eventually(lambda: server.send("GET", "/readyz").status == 200)


def test_work_that_waits_too_long_for_a_worker_is_refused_while_searches_go_on(store, server):
    server.ok("PUT", "/v1/providers/p", plumber())
    with closing(sqlite3.connect(store.db)) as other, ThreadPoolExecutor(6) as pool:
        # Each of the four workers takes one of these, and waits for the lock.
        other.execute("BEGIN IMMEDIATE")
        calls = [pool.submit(server.send, "POST", "/v1/models/0/promote") for _ in range(6)]
        time.sleep(3)
        assert server.ids() == ["p"] and server.metric("cerca_providers") == 1
        other.rollback()
    assert sorted(call.result().status for call in calls) == [200] * 4 + [503] * 2


def test_servers_list_the_same_trades_in_the_same_order_whatever_they_saw_first(store, server):
    for category, subcategory in ("bz", "az", "ay", "by"):
        listings = [{"category": category, "subcategory": subcategory}]
        server.ok("PUT", f"/v1/providers/{category}{subcategory}", plumber(listings=listings))
    categories = server.ok("GET", "/v1/marketplace")["categories"]
    assert [c["name"] + s["name"] for c in categories for s in c["subcategories"]] == ["ay", "az", "by", "bz"]
