"""A PostgreSQL server of the tests' own. As a program, it runs a command with CERCA_TEST_POSTGRES naming one."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

PASSWORD = "s3cret-of-the-tests"
# PostgreSQL refuses to run as root, and another account could not enter root's toolchain.
NOT_ROOT = ["unshare", "--user", "--map-user=65534"] if os.geteuid() == 0 else []


def psql(url, sql):
    return subprocess.run(["psql", "-XqAtc", sql, url], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def new_store(url):
    """The URL of an empty schema."""
    name = "s" + uuid.uuid4().hex
    psql(url, f"CREATE SCHEMA {name}")
    return f"{url}?options=-csearch_path%3D{name}"


def files_in(folder):
    """The contents of each, by name. One that is deleted meanwhile is left out."""
    contents = {}
    for file in folder.rglob("*"):
        with suppress(FileNotFoundError, IsADirectoryError):
            contents[str(file.relative_to(folder))] = file.read_bytes()
    return contents


def children_of(parent):
    children = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(FileNotFoundError, ProcessLookupError):
            if f"\nPPid:\t{parent}\n".encode() in status.read_bytes():
                children.append(int(status.parent.name))
    return children


class Postgres:
    def __init__(self, *settings, data=None):
        self.folder = tempfile.TemporaryDirectory(prefix="cerca-postgres-")
        self.data, self.settings = data or Path(self.folder.name, "data"), settings
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"postgres://cerca:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        password = Path(self.folder.name, "password")
        password.write_text(PASSWORD)
        # With small segments, the write-ahead log too soon needs room on a disk that is full.
        options = ["-U", "cerca", "-A", "password", "--pwfile", password, "--no-sync", "--wal-segsize=1"]
        subprocess.run([*NOT_ROOT, "initdb", *options, "--no-locale", self.data], check=True, stdout=subprocess.DEVNULL)
        self.start()

    def start(self):
        address = ["-p", str(self.port), "-h", "127.0.0.1", "-k", ""]
        log = Path(self.folder.name, "log")
        with log.open("w") as out:
            self.process = subprocess.Popen(
                [*NOT_ROOT, "postgres", "-D", self.data, *address, *self.settings], stderr=out
            )
        while "ready to accept connections" not in log.read_text():
            assert self.process.poll() is None, log.read_text()
            time.sleep(0.02)

    def crash(self):
        """Every process exits at once, with no checkpoint: the next start must recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    @contextmanager
    def frozen(self):
        """Every process is stopped, while the kernel still takes connections and acknowledges packets."""
        self.process.send_signal(signal.SIGSTOP)
        # Once it has stopped, it neither starts a child nor frees the id of one.
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED)
        children = children_of(self.process.pid)
        try:
            for child in children:
                os.kill(child, signal.SIGSTOP)
            yield
        finally:
            for process in (*children, self.process.pid):
                os.kill(process, signal.SIGCONT)

    def table_files(self):
        """The contents of the files of every table and index, by name, once all changes have reached them."""
        psql(self.url, "CHECKPOINT")
        return files_in(self.data / "base")

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.crash()
        self.folder.cleanup()


if __name__ == "__main__":
    with Postgres("--fsync=off") as server:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | {"CERCA_TEST_POSTGRES": server.url}).returncode)
