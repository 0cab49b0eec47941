"""The TypeScript client and the Cloud Functions examples, installed from `npm pack` outside the checkout."""

import contextlib
import json
import shutil
import subprocess
import urllib.error
import urllib.request

import pytest
from harness import ENVIRONMENT, ROOT, USER, plumber

CLIENT = ROOT / "clients/typescript"
NODE_ENVIRONMENT = ENVIRONMENT | {
    "METADATA_SERVER_DETECTION": "none",
    "ORT_DISABLE_TELEMETRY": "1",
    "npm_config_prefer_offline": "true",
}
# The framework's own command listens on every interface. This is the same server, on loopback.
SERVE_FUNCTION = """
import { getTestServer } from "@google-cloud/functions-framework/testing";
await import("./dist/index.js");
const server = getTestServer(process.argv[1]).listen(0, "127.0.0.1", () => console.log(server.address().port));
"""


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=NODE_ENVIRONMENT | (env or {}), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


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
    def call(body):
        request = urllib.request.Request(address, json.dumps(body).encode(), {"Content-Type": "application/json"})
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


def test_the_search_function_keeps_its_keys_powers_to_itself(store, project):
    store.load(plumber(id=f"p{i}", attributes={"phone": "555"}) for i in range(12))
    key = store.key("write")
    server = store.serve()
    with function(project, "search", CERCA_URL=f"http://127.0.0.1:{server.port}", CERCA_WRITE_KEY=key) as search:
        request = USER | {"q": "destapes", "explain": True}
        status, first = search(request)
        assert status == 200 and first["search_id"]
        assert set(first["results"][0]) == {"id", "name", "distance_km", "price", "rating", "rating_count"}
        second = search(request | {"cursor": first["next_cursor"]})[1]
        ids = [result["id"] for result in first["results"] + second["results"]]
        assert ids == server.ids(key=key, q="destapes", limit=12)
        status, refusal = search(USER | {"lat": "north"})
        assert (status, refusal["field"]) == (400, "lat")
        assert server.stop() == 0
        assert search(request) == (503, {"error": "search is unavailable"})


def test_the_score_function_agrees_with_the_server(store, project):
    store.run("simulate", "--searches", 1500)
    store.run("train", "--trees", 100, "--depth", 4)
    store.run("model", "promote", 1)
    store.run("model", "export", project / "model.onnx")
    results = store.serve().search(explain=True, limit=100)["results"]
    scored = [result for result in results if "model_score" in result]
    rows = [result["features"] for result in scored]
    expected = pytest.approx([result["model_score"] for result in scored], abs=1e-5)
    assert len(rows) > 50
    with function(project, "score") as score:
        assert score({"features": rows}) == (200, {"scores": expected})
        assert score({"features": [[value or 0 for value in row] for row in rows]})[1]["scores"] != expected
        assert score({"features": [[*row, 7] for row in rows]}) == (200, {"scores": expected})
        assert score({"features": []}) == (200, {"scores": []})
        assert [score({"features": bad})[0] for bad in (None, [[1] * 14], [["1"] * 15], rows[:1] * 1001)] == [400] * 4
