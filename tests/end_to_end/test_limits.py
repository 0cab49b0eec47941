import json
import resource
import socket
import time
from contextlib import ExitStack

import pytest
from harness import USER, eventually, json_lines, plumber

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"


def connect(server, data=b""):
    link = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    link.sendall(data)
    return link


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def read_to_end(link):
    with link, link.makefile("rb") as stream:
        return stream.read().decode()


@pytest.mark.parametrize(
    "data, status, words",
    [
        (b"GET /" + b"x" * 17000 + b" HTTP/1.1\r\n\r\n", 431, "16384"),
        (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 4000, 431, "16384"),
        (b"POST /v1/search HTTP/1.1\r\nContent-Length: 300000\r\n\r\n", 413, "262144"),
        (b"POST /v1/providers HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n", 413, "67108864"),
        (b"POST /v1/search HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n50000\r\n" + b"x" * 0x50000, 413, "262144"),
        (b"\x16\x03\x01 not HTTP\r\n\r\n", 400, "not valid HTTP"),
    ],
    ids=range(6),
)
def test_past_a_limit_the_refusal_names_it(server, data, status, words):
    answer = read_to_end(connect(server, data))
    assert answer.startswith(f"HTTP/1.1 {status}") and words in answer


def test_chunks_pipelines_and_100_continue(server):
    body = json.dumps(USER).encode()
    start = b"POST /v1/search HTTP/1.1\r\nHost: localhost\r\n"
    link = connect(server, start + b"Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n")
    assert link.recv(100).startswith(b"HTTP/1.1 100")
    link.sendall(
        b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body) + HEALTH * 50 + HEALTH[:-2] + b"Connection: close\r\n\r\n"
    )
    assert read_to_end(link).count("HTTP/1.1 200") == 52


def test_slow_clients_hold_up_no_one_and_time_out(store):
    store.load(plumber(id=f"p{i}", attributes={"a": "x" * 9000}) for i in range(1000))
    server = store.serve("--threads", 1, "--idle-seconds", 1, "--request-seconds", 1)
    silent, halfway = connect(server), connect(server, b"GET /healthz HTT")
    with connect(server, b"GET /v1/search?lat=3.45&lon=-76.53&limit=1000 HTTP/1.1\r\nHost: localhost\r\n\r\n"):
        assert len(server.ids(limit=1000)) == 1000
    assert read_to_end(silent) == "" and read_to_end(halfway).startswith("HTTP/1.1 408")


def test_a_slow_request_spends_more_of_its_callers_allowance_and_nobody_elses(store):
    store.load(plumber(id=f"p{i}", attributes={"a": list(range(2000))}) for i in range(1000))
    store.configure({"privacy": {"public_attributes": ["a"]}})
    costly, other = store.key("search"), store.key("search")
    server = store.serve("--rate-limit", 2)
    assert len(server.send("POST", "/v1/search", USER | {"limit": 1000}, bearer(costly)).body["results"]) == 1000
    assert [server.send("POST", "/v1/search", USER, bearer(key)).status for key in (costly, other)] == [429, 200]


def test_a_client_that_ignores_429_is_kept_waiting(store):
    key = store.key("search")
    server = store.serve("--rate-limit", 1)
    link, started = server.connect(), time.monotonic()
    statuses = [server.send("POST", "/v1/search", USER, bearer(key), link).status for _ in range(4)]
    assert statuses == [200, 200, 429, 429] and time.monotonic() - started >= 0.5


@pytest.mark.parametrize("then", [b"G", b"SEARCH" * 5], ids=["half a request", "ignoring 429"])
def test_a_search_keys_busy_connections_keep_nobody_out(store, then):
    search, admin = store.key("search"), store.key("admin")
    server = store.serve("--max-connections", 8, "--threads", 1, "--rate-limit", 1)
    request = f"GET /v1/search?lat=3&lon=-76 HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {search}\r\n\r\n".encode()
    with ExitStack() as links:
        for _ in range(8):
            assert links.enter_context(connect(server, request + then.replace(b"SEARCH", request))).recv(9)
        assert [server.call("GET", "/v1/config", key=admin).status for _ in range(3)] == [200] * 3


def test_connections_past_the_limit_are_told_to_retry(store):
    server = store.serve("--max-connections", 3, "--threads", 1)
    held = []
    while len(held) < 3:
        link = connect(server, HEALTH.replace(b"/healthz", b"/v1/models"))
        held += [link] if link.recv(1000).startswith(b"HTTP/1.1 200") else []
    answer = read_to_end(connect(server))
    assert answer.startswith("HTTP/1.1 503") and "Retry-After" in answer and "3 connections" in answer
    held.pop().close()
    eventually(lambda: server.send("GET", "/readyz").status == 200)


def test_a_request_under_way_at_sigterm_is_answered(store, server):
    body = json.dumps(plumber()).encode()
    head = b"PUT /v1/providers/p HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
    link = connect(server, head % len(body))
    link.recv(100)
    idle = connect(server, HEALTH)
    server.process.terminate()
    read_to_end(idle)
    link.sendall(body)
    assert read_to_end(link).startswith("HTTP/1.1 201") and server.process.wait(30) == 0
    assert [json.loads(line)["event"] for line in server.log.read_text().splitlines()] == ["listening", "stopped"]
    assert '"id":"p"' in store.run("export").stdout


def test_with_no_room_writes_fail_searches_go_on_and_writes_resume(server):
    server.ok("PUT", "/v1/providers/p", plumber())
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (200_000, resource.RLIM_INFINITY))
    bulk = json_lines(plumber(id=f"q{i}", name="x" * 900) for i in range(500))
    refused = server.call("POST", "/v1/providers", bulk)
    assert refused.status == 503 and refused.headers["Retry-After"] and "cerca.db" in refused.body["detail"]
    assert server.ids() == ["p"]
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert server.ok("POST", "/v1/providers", bulk)["created"] == 500
