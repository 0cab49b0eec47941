"""Google's emulators, its Node clients, and a scripted stand-in for what the emulators never do. All on loopback."""

import base64
import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import ENVIRONMENT, ROOT, eventually

EMULATORS = {
    "firestore": (
        "cloud-firestore-emulator/cloud-firestore-emulator.jar",
        ["com.google.cloud.datastore.emulator.firestore.CloudFirestore", "start"],
    ),
    "pubsub": ("pubsub-emulator/lib/cloud-pubsub-emulator-*-all.jar", []),
}
UNAVAILABLE, PERMISSION_DENIED, NOT_FOUND, INVALID_ARGUMENT = 14, 7, 5, 3


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def emulator(name):
    """Its address. The jar is run directly, since gcloud itself reaches out to Google."""
    pattern, main = EMULATORS[name]
    gcloud = shutil.which("gcloud")
    jars = list((Path(gcloud).resolve().parents[1] / "platform").glob(pattern)) if gcloud else []
    if not jars or not shutil.which("java"):
        refuse = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        refuse(f"the {name} emulator is not installed; it comes with the Google Cloud CLI, and needs Java")
    port = free_port()
    java = ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.language=en"]
    command = [*java, "-cp" if main else "-jar", jars[0], *main, "--host=127.0.0.1", f"--port={port}"]
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            eventually(lambda: accepts(port), 120)
            yield f"127.0.0.1:{port}"
        finally:
            process.kill()
            process.wait()


class Peer:
    """A module of tests/google, whose functions are this object's methods."""

    def __init__(self, module, env=None):
        self.process = subprocess.Popen(
            ["node", ROOT / "tests/google/peer.js", module],
            env=ENVIRONMENT | {"METADATA_SERVER_DETECTION": "none"} | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __getattr__(self, name):
        def call(*values):
            print(json.dumps([name, *values]), file=self.process.stdin, flush=True)
            return json.loads(self.process.stdout.readline())

        return call

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()


def wait_until_ready(server):
    eventually(lambda: server.call("GET", "/readyz").status == 200)
    return server


def encoded(value):
    if isinstance(value, dict):
        return {"mapValue": {"fields": {name: encoded(item) for name, item in value.items()}}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [encoded(item) for item in value]}}
    return {{bool: "booleanValue", int: "integerValue", float: "doubleValue", str: "stringValue"}[type(value)]: value}


def name_of(id):
    return f"projects/app/databases/(default)/documents/providers/{id}"


def changed(id, document):
    return {"documentChange": {"document": {"name": name_of(id)} | encoded(document)["mapValue"], "targetIds": [1]}}


def deleted(id):
    return {"documentDelete": {"document": name_of(id), "removedTargetIds": [1]}}


def token_at(second):
    return base64.b64encode(f"token {second}".encode()).decode()


def consistent(second):
    return {"targetChange": {"readTime": {"seconds": second}, "resumeToken": token_at(second)}}


CURRENT = {"targetChange": {"targetChangeType": "CURRENT", "targetIds": [1]}}
RESET = {"targetChange": {"targetChangeType": "RESET", "targetIds": [1]}}


class Stream:
    def __init__(self, peer, number, opened):
        self.peer, self.number, self.metadata, self.request = peer, number, opened["metadata"], opened["request"]
        self.token = self.request["addTarget"].get("resumeToken")

    def send(self, *messages):
        self.peer.send(self.number, messages)

    def fail(self, code):
        self.peer.fail(self.number, code)


class Script:
    def __init__(self, peer):
        self.peer, self.taken, self.requests = peer, set(), []
        address = f"127.0.0.1:{peer.start()}"
        self.env = {"FIRESTORE_EMULATOR_HOST": address, "PUBSUB_EMULATOR_HOST": address}

    def stream(self, kind="query"):
        """The next that a server opens: a "query" for the providers, or "documents" for the weights."""

        def waiting():
            opened = enumerate(self.peer.opened())
            return [(n, s) for n, s in opened if n not in self.taken and kind in s["request"]["addTarget"]]

        eventually(waiting)
        number, opened = waiting()[0]
        self.taken.add(number)
        return Stream(self.peer, number, opened)

    def serve(self, store, *arguments, env=None):
        """A server that has found no weights, and its stream for the providers."""
        server = store.serve("--firestore", "app", *arguments, env=self.env | (env or {}))
        server.weights = self.stream("documents")
        server.weights.send(CURRENT, consistent(1))
        return server, self.stream()

    def messages(self, code=0):
        """Those in the requests that were answered with `code`."""
        self.requests += self.peer.published(len(self.requests))
        sent = [message for request in self.requests if request["code"] == code for message in request["messages"]]
        return [json.loads(base64.b64decode(message["data"])) for message in sent]


@contextlib.contextmanager
def scripted_service():
    with Peer("scripted_service") as peer:
        yield Script(peer)
