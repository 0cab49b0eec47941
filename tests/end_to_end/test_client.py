"""The TypeScript client and the Cloud Functions examples, installed from `npm pack` outside the checkout."""

import base64
import contextlib
import http.server
import json
import shutil
import subprocess
import threading
import time
import urllib.error
import urllib.request
from datetime import datetime

import pytest
from harness import ENVIRONMENT, ROOT, USER, plumber

CLIENT = ROOT / "clients/typescript"
FIREBASE_PROJECT = "demo-cerca"
NODE_ENVIRONMENT = ENVIRONMENT | {
    "FIREBASE_AUTH_EMULATOR_HOST": "",
    "GOOGLE_CLOUD_PROJECT": FIREBASE_PROJECT,
    "METADATA_SERVER_DETECTION": "none",
    "ORT_DISABLE_TELEMETRY": "1",
    "npm_config_prefer_offline": "true",
}
# The framework's own command listens on every interface. This is the same server, on loopback.
# Its HTTPS requests, which are for Google's keys, go to the Firebase class below as plain HTTP.
SERVE_FUNCTION = """
import { getTestServer } from "@google-cloud/functions-framework/testing";
import https from "node:https";
import net from "node:net";
https.globalAgent.createConnection = () => net.connect(Number(process.env.KEYS_PORT), "127.0.0.1");
await import("./dist/index.js");
const server = getTestServer(process.argv[1]).listen(0, "127.0.0.1", () => console.log(server.address().port));
"""
MAKE_KEYS = """
const { publicKey, privateKey } = crypto.generateKeyPairSync("rsa", { modulusLength: 2048 });
const pem = (key) => key.export({ type: "pkcs1", format: "pem" });
JSON.stringify([pem(publicKey), pem(privateKey)]);
"""
SIGN = 'crypto.sign("sha256", Buffer.from(process.argv[1]), process.env.PRIVATE_KEY).toString("base64url")'


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=NODE_ENVIRONMENT | (env or {}), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def base64url(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


class Firebase(http.server.HTTPServer):
    """Signs ID tokens and serves their public key. Unlike the emulator, it has firebase-admin check signatures."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(self.server.answer.encode())

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        public_key, self.private_key = json.loads(run("node", "--print", MAKE_KEYS, cwd=ROOT))
        self.answer = "HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n" + json.dumps({"k1": public_key})

    def sign_in(self, uid, project=FIREBASE_PROJECT, age=0, **claims):
        """The Authorization header of a user who got an ID token `age` seconds ago."""
        issued = int(time.time()) - age
        claims |= {"iss": f"https://securetoken.google.com/{project}", "aud": project, "sub": uid}
        claims |= {"auth_time": issued, "iat": issued, "exp": issued + 3600}
        text = ".".join(base64url(json.dumps(part)) for part in ({"alg": "RS256", "kid": "k1", "typ": "JWT"}, claims))
        signature = run("node", "--print", SIGN, text, cwd=ROOT, env={"PRIVATE_KEY": self.private_key})
        return f"Bearer {text}.{signature}"


@pytest.fixture
def firebase():
    with Firebase() as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the examples, made ready to deploy as docs/client.md says."""
    folder = tmp_path_factory.mktemp("a project") / "functions"
    shutil.copytree(ROOT / "examples/functions", folder, ignore=shutil.ignore_patterns("node_modules", "dist"))
    run("npm", "ci", "--ignore-scripts", "--include=dev", cwd=CLIENT)
    run("npm", "pack", "--pack-destination", folder, cwd=CLIENT)
    run("npm", "install", "--ignore-scripts", "--include=dev", f"./{next(folder.glob('*.tgz')).name}", cwd=folder)
    assert not (folder / "node_modules/cerca-client").is_symlink()
    assert "clients/typescript" not in (folder / "package-lock.json").read_text()
    run("npm", "run", "build", cwd=folder)
    yield folder
    shutil.rmtree(folder)


@contextlib.contextmanager
def function(project, name, **env):
    def call(body, authorization=None):
        headers = {"Content-Type": "application/json"} | ({"Authorization": authorization} if authorization else {})
        request = urllib.request.Request(address, json.dumps(body).encode(), headers)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, json.load(response)

    command = ["node", "--input-type=module", "--eval", SERVE_FUNCTION, name]
    with subprocess.Popen(command, cwd=project, env=NODE_ENVIRONMENT | env, stdout=subprocess.PIPE) as process:
        try:
            address = f"http://127.0.0.1:{int(process.stdout.readline())}"
            yield call
        finally:
            process.terminate()


@pytest.fixture
def server(store):
    store.load(plumber(id=f"p{i}", attributes={"phone": "555"}) for i in range(12))
    key = store.key("write")
    server = store.serve()
    server.key = key
    return server


@pytest.fixture
def variables(server, firebase):
    """What the search and token functions run with."""
    url = f"http://127.0.0.1:{server.port}"
    return {"CERCA_URL": url, "CERCA_WRITE_KEY": server.key, "KEYS_PORT": str(firebase.server_port)}


def logged_users(store, server):
    """Stops the server, which writes out its log, and gives the user of each search there."""
    assert server.stop() == 0
    store.run("log", "export", "log.jsonl")
    return [json.loads(line)["request"]["user_id"] for line in (store.folder / "log.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def client_tests(project):
    return shutil.copytree(CLIENT / "tests", project / "tests")


def test_the_packed_types_check_in_esm_and_commonjs(project, client_tests):
    run(project / "node_modules/.bin/tsc", cwd=client_tests)


@pytest.mark.parametrize("file", sorted(path.name for path in CLIENT.glob("tests/*.test.*")))
def test_the_client_against_a_server(store, client_tests, file):
    store.load(plumber(id=f"p{i}") for i in range(25))
    keys = {"SEARCH_KEY": store.key("search"), "ADMIN_KEY": store.key("admin")}
    run("node", file, cwd=client_tests, env=keys | {"SERVER_URL": f"http://127.0.0.1:{store.serve().port}"})


def test_the_search_function_keeps_its_keys_powers_to_itself(project, server, firebase, variables):
    ana = firebase.sign_in("ana", email_verified=True)
    with function(project, "search", **variables) as search:
        request = USER | {"q": "destapes", "explain": True}
        status, first = search(request, ana)
        assert status == 200 and first["search_id"]
        assert set(first["results"][0]) == {"id", "name", "distance_km", "price", "rating", "rating_count"}
        second = search(request | {"cursor": first["next_cursor"]}, ana)[1]
        ids = [result["id"] for result in first["results"] + second["results"]]
        assert ids == server.ids(q="destapes", limit=12)
        status, refusal = search(USER | {"lat": "north"}, ana)
        assert (status, refusal["field"]) == (400, "lat")
        status, refusal = search(request | {"sort": "response_minutes:asc"}, ana)
        assert (status, refusal["field"]) == (400, "sort") and "response_minutes" in refusal["error"]
        assert search(request | {"sort": "cheapest"}, ana)[0] == 200
        assert server.stop() == 0
        assert search(request, ana) == (503, {"error": "search is unavailable"})


def test_the_search_function_logs_only_verified_users_as_themselves(store, project, server, firebase, variables):
    request = USER | {"q": "destapes", "user_id": "someone else", "log": True}
    verified = [firebase.sign_in("ana", email_verified=True), firebase.sign_in("luis", phone_number="+573005550100")]
    others = [firebase.sign_in("anonymous"), firebase.sign_in("eva", email="eva@example.com", email_verified=False)]
    with function(project, "search", **variables) as search:
        for user in verified + others:
            status, page = search(request, user)
            assert (status, len(page["results"]), page["search_id"] is not None) == (200, 10, user in verified)
        assert len(search(request | {"cursor": page["next_cursor"]}, others[-1])[1]["results"]) == 2
    assert logged_users(store, server) == ["ana", "luis"]


def test_the_token_function_serves_only_verified_users_as_themselves(store, project, server, firebase, variables):
    ana = firebase.sign_in("ana", email_verified=True)
    with function(project, "token", **variables) as token:
        status, made = token({"user_id": "someone else", "ttl_seconds": 1_000_000}, ana)
        assert status == 200
        assert datetime.fromisoformat(made["expires_at"]).timestamp() == pytest.approx(time.time() + 3600, abs=60)
        assert server.ids(key=made["token"], q="destapes")
        assert token({}, firebase.sign_in("anonymous"))[0] == 403
        assert token({}, firebase.sign_in("eva", email="eva@example.com", email_verified=False))[0] == 403
        assert logged_users(store, server) == ["ana"]
        assert token({}, ana) == (503, {"error": "tokens are unavailable"})


@pytest.mark.parametrize("name", ["search", "token"])
def test_a_function_refuses_a_bad_id_token(store, project, server, firebase, variables, name):
    ana = firebase.sign_in("ana", email_verified=True)
    header, claims, signature = ana.split(".")
    bad = {
        "missing": None,
        "no scheme": ana.removeprefix("Bearer "),
        "not a token": "Bearer ana",
        "not JSON": f"{header}.{base64url('{')}.{signature}",
        "unsigned": f"Bearer {base64url(json.dumps({'alg': 'none', 'kid': 'k1'}))}.{claims}.",
        "another token's signature": f"{header}.{claims}.{firebase.sign_in('luis').split('.')[2]}",
        "expired": firebase.sign_in("ana", age=7200, email_verified=True),
        "another project's": firebase.sign_in("ana", project="demo-other", email_verified=True),
    }
    with function(project, name, **variables) as call:
        statuses = {case: call(USER | {"user_id": "ana"}, value)[0] for case, value in bad.items()}
    assert statuses == dict.fromkeys(bad, 401)
    assert logged_users(store, server) == []


def test_a_function_is_unavailable_while_googles_keys_are(project, firebase, variables):
    ana, keys = firebase.sign_in("ana", email_verified=True), firebase.answer
    with function(project, "search", **variables) as search:
        for answer in ("HTTP/1.0 500 Internal Server Error\r\n\r\n", "a broken connection"):
            firebase.answer = answer
            assert search(USER, ana) == (503, {"error": "sign-in is unavailable"})
        firebase.answer = keys
        assert search(USER, ana)[0] == 200


def test_the_score_function_agrees_with_the_server(store, project):
    store.run("simulate", "--searches", 1500, "--taste", "returning")
    store.run("train", "--trees", 100, "--depth", 4)
    store.run("model", "promote", 1)
    store.run("model", "export", project / "model.onnx")
    results = store.serve().search(explain=True, limit=100)["results"]
    scored = [result for result in results if "model_score" in result]
    further = store.json("model", "show")["inputs"][15:]
    rows = [result["features"] + [result["more_features"].get(name) for name in further] for result in scored]
    expected = pytest.approx([result["model_score"] for result in scored], abs=1e-5)
    assert len(rows) > 50
    with function(project, "score") as score:
        assert score({"features": rows}) == (200, {"scores": expected})
        assert score({"features": [[value or 0 for value in row] for row in rows]})[1]["scores"] != expected
        assert score({"features": [[*row, 7] for row in rows]}) == (200, {"scores": expected})
        assert score({"features": []}) == (200, {"scores": []})
        assert [score({"features": bad})[0] for bad in (None, [[1] * 14], [["1"] * 15], rows[:1] * 1001)] == [400] * 4
