"""The real binary and the real server, for the tests. Every HTTP answer is held to /openapi.json."""

import http.client
import json
import os
import re
import subprocess
import time
from collections import namedtuple
from pathlib import Path
from urllib.parse import urlencode

import jsonschema
from postgres import new_store

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
BINARY = os.environ.get("CERCA_BINARY", str(ROOT / "build/bin/cerca"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("CERCA_")}
USER = {"lat": 3.4516, "lon": -76.532}
NEAR = ("--near", "3.4516,-76.532")

Answer = namedtuple("Answer", "status body headers")


def plumber(**fields):
    return USER | {"listings": [{"category": "plomería", "subcategory": "destapes", "price": 45000}]} | fields


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def closed(schema):
    """The schema, with any property that it does not list made an error."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    strict = {"additionalProperties": False} if "properties" in schema and "type" in schema else {}
    return strict | {key: closed(value) for key, value in schema.items()}


class Store:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.db = self.folder / "cerca.db"
        self.servers = []
        self.environment = ENVIRONMENT
        if "CERCA_TEST_POSTGRES" in os.environ:
            self.use(new_store(os.environ["CERCA_TEST_POSTGRES"]))

    def use(self, db):
        self.db, self.environment = db, ENVIRONMENT | {"CERCA_DB": db}

    def run(self, *arguments, input=None, status=0, env=None, preexec_fn=None):
        done = subprocess.run(
            [BINARY, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | (env or {}),
            input=input,
            capture_output=True,
            text=True,
            timeout=300,
            preexec_fn=preexec_fn,
        )
        assert done.returncode == status, done.stderr
        return done

    def shell(self, commands):
        prelude = f'cerca() {{ "{Path(BINARY).resolve()}" "$@"; }}\ncurl() {{ command curl -f --noproxy "*" "$@"; }}\n'
        command = ["bash", "-ec", prelude + commands]
        return subprocess.check_output(command, cwd=self.folder, env=self.environment, text=True)

    def start(self, *arguments, **options):
        return subprocess.Popen([BINARY, *map(str, arguments)], cwd=self.folder, env=self.environment, **options)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def documents(self, *arguments):
        """The JSON values that a command prints, on however many lines."""
        text, values = self.run(*arguments).stdout, []
        while text := text.lstrip():
            value, end = json.JSONDecoder().raw_decode(text)
            text, values = text[end:], [*values, value]
        return values

    def load(self, providers):
        self.run("import", "-", input=json_lines(providers))

    def configure(self, patch):
        self.run("config", "set", "-", input=json.dumps(patch))

    def key(self, kind):
        return self.run("keys", "create", kind).stdout.strip()

    def serve(self, *arguments, env=None):
        self.servers.append(Server(self, arguments, env or {}))
        return self.servers[-1]

    def close(self):
        for server in self.servers:
            if server.process.poll() is None:
                assert server.stop() == 0, server.log.read_text()


class Server:
    def __init__(self, store, arguments, env):
        self.log = store.folder / f"server-{len(store.servers)}.log"
        with self.log.open("w") as log:
            command = [BINARY, "serve", "--port", "0", *map(str, arguments)]
            self.process = subprocess.Popen(command, cwd=store.folder, env=store.environment | env, stderr=log)
        eventually(lambda: "listening" in self.log.read_text() or self.process.poll() is not None, 60)
        self.port = int(re.search(r"http://\S+:(\d+)", self.log.read_text())[1])
        self.key = None
        self.document = closed(self.send("GET", "/openapi.json").body)

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, method, target, body=None, headers=None, connection=None):
        link = connection or self.connect()
        payload = body if body is None or isinstance(body, str) else json.dumps(body)
        link.request(method, target, payload and payload.encode(errors="surrogateescape"), headers or {})
        response = link.getresponse()
        text = response.read().decode(errors="surrogateescape")
        if not connection:
            link.close()
        is_json = text and response.headers["Content-Type"].endswith("json")
        return Answer(response.status, json.loads(text) if is_json else text, response.headers)

    def call(self, method, path, body=None, key=None, headers=None, **query):
        key = key or self.key
        headers = (headers or {}) | ({"Authorization": f"Bearer {key}"} if key else {})
        answer = self.send(method, path + ("?" + urlencode(query) if query else ""), body, headers)
        for pattern, item in self.document["paths"].items():
            if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", pattern), path) and method.lower() in item:
                responses = item[method.lower()]["responses"]
                content = responses[str(answer.status) if answer.status < 400 else "default"]["content"]
                schema = content[answer.headers.get_content_type()]["schema"]
                jsonschema.Draft202012Validator(schema | {"components": self.document["components"]}).validate(
                    answer.body
                )
        return answer

    def ok(self, method, path, body=None, **options):
        answer = self.call(method, path, body, **options)
        assert answer.status < 300, answer.body
        return answer.body

    def search(self, key=None, **fields):
        return self.ok("POST", "/v1/search", USER | fields, key=key)

    def ids(self, **fields):
        return [result["id"] for result in self.search(**fields)["results"]]

    def metric(self, name):
        return float(re.search(rf"^{re.escape(name)} (\S+)$", self.ok("GET", "/metrics"), re.M)[1])

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)
