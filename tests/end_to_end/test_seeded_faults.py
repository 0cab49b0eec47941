"""Under kill -9, a frozen database and a full disk, nothing acknowledged is lost and nothing erased returns.

CERCA_FAULT_SEED and CERCA_FAULT_ROUNDS give other and longer runs. A seed fixes the faults and the clients' dice, but
not how the threads interleave. Each test runs this file as a program in a mount namespace, where it has a small disk.
"""

import errno
import os
import random
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
from fault_model import ACKNOWLEDGED, HANG_SECONDS, PROVIDERS, UNKNOWN, WEIGHTS, Client, Model
from harness import Store, eventually, plumber
from postgres import Postgres, files_in, psql

SEED = int(os.environ.get("CERCA_FAULT_SEED", 1))
ROUNDS = int(os.environ.get("CERCA_FAULT_ROUNDS", 2))
IN_NAMESPACE = ["unshare", "--user", "--map-root-user", "--mount"]
MOUNT = ["mount", "-t", "tmpfs", "-o", f"size={100 + 10 * ROUNDS}m", "tmpfs"]
# In every format and at every worth, the number of a stream of events ends in 2.
OF_EVENTS = "WHERE (kind + 100) % 10 = 2"


class OnSqlite:
    replica_count = 1

    def __init__(self, disk, _cleanup):
        self.disk, self.location = disk, str(disk / "cerca.db")

    @contextmanager
    def frozen(self):
        with ExitStack() as locks:
            for file in (self.location, self.location + "-log"):
                locks.enter_context(closing(sqlite3.connect(file, HANG_SECONDS))).execute("BEGIN IMMEDIATE")
            yield

    def revive(self):
        return True

    def event_batches(self):
        with closing(sqlite3.connect(self.location + "-log", HANG_SECONDS)) as log:
            return b"".join(body for (body,) in log.execute(f"SELECT body FROM log {OF_EVENTS}"))

    def files(self):
        return files_in(self.disk)


class OnPostgres:
    replica_count = 2

    def __init__(self, disk, cleanup):
        self.server = cleanup.enter_context(Postgres("--max-wal-size=8MB", "--min-wal-size=2MB", data=disk / "data"))
        self.location, self.frozen, self.files = self.server.url, self.server.frozen, self.server.table_files

    def revive(self):
        """It exits if it has no room to recover in. Returns whether it takes connections."""
        if self.server.process.poll() is not None:
            print("PostgreSQL has exited, and is started again.")
            self.server.start()
        return subprocess.run(["pg_isready", "-qd", self.location]).returncode == 0

    def event_batches(self):
        return bytes.fromhex(psql(self.location, f"SELECT encode(body, 'hex') FROM cerca_log {OF_EVENTS}"))


def fill(filler):
    """Takes all the room that its disk has."""
    try:
        while True:
            filler.write(bytes(1 << 20))
    except OSError as error:
        assert error.errno == errno.ENOSPC


class Trial:
    def __init__(self, store, database, disk):
        self.store, self.database, self.disk, self.random = store, database, disk, random.Random(SEED)
        store.use(database.location)
        store.load(plumber(id=id, version=0) for id in PROVIDERS)
        # At 0 the log itself meets the full disk, and at 1 it makes room by dropping searches.
        store.configure({"log": {"min_free_disk_mb": SEED % 2}})
        self.key = store.key("admin")
        self.replicas = [self.serve() for _ in range(database.replica_count)]
        self.clients = [Client(f"{SEED}/{i}", store, self.replicas) for i in range(4)]
        self.running = []

    def serve(self):
        server = self.store.serve()
        server.key = self.key
        return server

    def watch(self):
        """Returns a function that gives the operations that have ended since."""
        marks = [(client.journal, len(client.journal)) for client in self.clients]
        return lambda: [operation for journal, mark in marks for operation in journal[mark:]]

    def wait_until(self, condition):
        def is_met():
            for client in self.running:
                assert not client.done(), client.result()
            return condition()

        eventually(is_met, HANG_SECONDS)

    def wait_for_acknowledged(self, kinds):
        ended = self.watch()
        self.wait_until(lambda: set(kinds) <= {each.kind for each in ended() if each.outcome == ACKNOWLEDGED})

    def kill(self):
        """It goes on until three kills have each cut off a request."""
        bites = 0
        for _ in range(50):
            time.sleep(self.random.uniform(0, 0.3))
            ended, victim = self.watch(), self.random.randrange(len(self.replicas))
            self.replicas[victim].process.kill()
            self.replicas[victim].process.wait()
            self.replicas[victim] = self.serve()
            bites += any(each.cause == "the connection broke" for each in ended())
            if bites == 3:
                return
        raise AssertionError("the kills cut off too few requests")

    def freeze(self):
        """It lasts until cerca has given up on PostgreSQL, or until SQLite has held up every client."""
        ended = self.watch()
        with self.database.frozen():
            if isinstance(self.database, OnPostgres):
                self.wait_until(lambda: any("does not answer" in each.cause for each in ended()))
            else:
                self.wait_until(lambda: all(client.step_began < time.monotonic() - 1 for client in self.clients))
            time.sleep(self.random.uniform(0, 1))

    def fill_disk(self):
        """It lasts until a write or a rating has failed, and a while longer. Room that is freed is taken again."""
        ended = self.watch()
        with (self.disk / "filler").open("wb", buffering=0) as filler:

            def failures():
                fill(filler)
                return sum(each.outcome == UNKNOWN and each.kind in ("write", "rate") for each in ended())

            self.wait_until(failures)
            until = time.monotonic() + self.random.uniform(0.5, 1.5)
            self.wait_until(lambda: failures() and time.monotonic() > until)
        (self.disk / "filler").unlink()
        self.wait_until(self.database.revive)

    @contextmanager
    def traffic(self):
        stop = threading.Event()
        with ThreadPoolExecutor(len(self.clients)) as pool:
            self.running = [pool.submit(client.run, stop) for client in self.clients]
            try:
                yield
            finally:
                stop.set()
        for client in self.running:
            client.result()

    def check_store(self):
        model, exported = Model(self.clients), self.store.documents("export")
        model.check_providers(exported)
        model.check_searches(self.store.documents("log", "export", "--format", "jsonl"))
        model.check_events(self.database.event_batches())
        model.check_files(self.database.files())
        return model, exported

    def check(self):
        for client in self.clients:
            eventually(client.settle, HANG_SECONDS)
        model, exported = self.check_store()
        for server in self.replicas:
            model.check_replica(server, exported)
        for key in model.keys:
            key.is_barred_everywhere = bool(key.revocation)

    def run(self):
        for _ in range(ROUNDS):
            for fault in self.random.sample([self.kill, self.freeze, self.fill_disk], 3):
                print(f"Seed {SEED}: {fault.__name__}", flush=True)
                with self.traffic():
                    self.wait_for_acknowledged(WEIGHTS)
                    fault()
                    self.wait_for_acknowledged(["write", "rate", "hire"])
                self.check()
        # What the servers still held in memory is written as they stop.
        self.store.close()
        self.check_store()

    def print_tally(self):
        journal = [operation for client in self.clients for operation in client.journal]
        for (kind, outcome), count in sorted(Counter((each.kind, each.outcome) for each in journal).items()):
            print(count, kind, outcome)
        print(*sorted({each.cause for each in journal}), sep="\n")


def run_in_namespace(back_end, folder):
    disk = folder / "disk"
    subprocess.run([*MOUNT, disk], check=True)
    with ExitStack() as cleanup:
        database = {"sqlite": OnSqlite, "postgres": OnPostgres}[back_end](disk, cleanup)
        trial = Trial(cleanup.enter_context(closing(Store(folder))), database, disk)
        cleanup.callback(trial.print_tally)
        trial.run()


@pytest.mark.parametrize("back_end", ["sqlite", "postgres"])
def test_nothing_acknowledged_is_lost_and_nothing_erased_returns(back_end, tmp_path):
    (tmp_path / "disk").mkdir()
    probe = subprocess.run([*IN_NAMESPACE, *MOUNT, tmp_path / "disk"], capture_output=True, text=True)
    if probe.returncode:
        pytest.skip(f"this machine cannot mount a tmpfs in a user namespace: {probe.stderr.strip()}")
    assert subprocess.run([*IN_NAMESPACE, sys.executable, "-B", __file__, back_end, tmp_path]).returncode == 0


if __name__ == "__main__":
    run_in_namespace(sys.argv[1], Path(sys.argv[2]))
