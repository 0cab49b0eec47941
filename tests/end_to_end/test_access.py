import os
import re
import socket

import pytest
from harness import USER, eventually, plumber

KINDS = ["search", "write", "admin"]


def test_every_route_with_every_kind_of_key_and_with_none(store):
    keys = {kind: store.key(kind) for kind in KINDS}
    server = store.serve()
    documented = set()
    for pattern, item in server.document["paths"].items():
        for method, operation in item.items():
            if method == "parameters":
                continue
            documented.add(f"{method.upper()} {pattern}")
            path, least = re.sub(r"\{\w+\}", "0", pattern), operation.get("x-key")
            for stranger in (None, "cerca_admin_made_up"):
                assert server.call(method.upper(), path, key=stranger).status == (401 if least else 200)
            for kind, key in keys.items():
                status = server.call(method.upper(), path, key=key).status
                assert (status == 403) == (KINDS.index(kind) < KINDS.index(least or "search")), (method, path, kind)
                assert status not in (401, 405, 500)
    served = set(re.findall(r'route="([A-Z]+ [^"]+)"', server.ok("GET", "/metrics", key=keys["admin"])))
    assert served == documented
    stored = b"".join(path.read_bytes() for path in store.folder.iterdir())
    assert not any(key.encode() in stored for key in keys.values())


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1.evil.example"},
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
        {"X-Forwarded-For": "192.0.2.1"},
        {"Forwarded": "for=x"},
        {"Via": "1.1 proxy"},
        {"X-Forwarded-Proto": "https"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_with_no_keys_neither_a_page_nor_a_proxy_gets_in(server, headers):
    assert server.call("GET", "/v1/config", headers={"Origin": f"http://127.0.0.1:{server.port}"}).status == 200
    assert server.call("GET", "/v1/config", headers=headers).status == 403


def test_another_address_needs_a_key(store):
    assert "cerca keys create" in store.run("serve", "--host", "0.0.0.0", "--port", 0, status=1).stderr
    assert "at least 16" in store.run("serve", env={"CERCA_ADMIN_KEY": "short"}, status=2).stderr


def test_keys_come_and_go_while_it_runs(store, server):
    admin, search = store.key("admin"), store.json("keys", "create", "search", "--name", "app")
    eventually(lambda: server.call("GET", "/v1/config", key=search["key"]).status == 403)
    assert "coarse" in store.run("keys", "list").stderr
    store.run("keys", "revoke", search["id"])
    eventually(lambda: server.call("GET", "/v1/search", key=search["key"], **USER).status == 401)
    assert server.call("GET", "/v1/config", key=admin).status == 200
    assert "the last" in store.run("keys", "revoke", store.json("keys", "list")["keys"][0]["id"]).stderr
    eventually(lambda: server.call("GET", "/v1/config", key=admin).status == 401)


def test_what_a_search_key_sees(store):
    store.load([plumber(id="p", attributes={"phone": "555", "photo": "x.jpg"})])
    keys = {"CERCA_SEARCH_KEY": "s" * 16, "CERCA_WRITE_KEY": "w" * 16}
    server = store.serve(env=keys)
    assert "attributes" not in server.search("s" * 16)["results"][0]
    assert server.search("w" * 16)["results"][0]["attributes"]["phone"] == "555"
    store.configure({"privacy": {"public_attributes": ["photo"]}})
    eventually(lambda: server.search("s" * 16)["results"][0].get("attributes") == {"photo": "x.jpg"})
    for key, field in [("s", {"explain": True}), ("s", {"at": "2026-12-01T00:00Z"}), ("w", {"coordinates": True})]:
        assert server.call("POST", "/v1/search", USER | field, key=key * 16).status == 403
    server.stop()
    assert not re.search(r"ssss|wwww|3\.45", server.log.read_text())


def test_moving_within_a_cell_changes_nothing_that_a_search_key_sees(store):
    store.load([plumber(id=f"n{i}", lat=3.45 + i / 500) for i in range(5)])
    search, admin = store.key("search"), store.key("admin")
    server = store.serve("--rate-limit", 0)
    server.ok("PUT", "/v1/providers/p", plumber(service_radius_km=1), key=admin)
    shown = server.search(admin, coordinates=True, exclude=[f"n{i}" for i in range(5)])["results"][0]

    def seen_after_move(offset, **listing):
        place = {"lat": shown["lat"] + offset, "lon": shown["lon"] - offset}
        server.ok("PATCH", "/v1/providers/p", place | {"listings": [plumber()["listings"][0] | listing]}, key=admin)
        assert server.ok("GET", "/v1/providers/p", key=admin)["lat"] == place["lat"]
        seen = []
        for step in range(-12, 13):
            where = {"lat": shown["lat"] + step / 1200, "lon": shown["lon"], "radius_km": 0.05 + abs(step) / 11}
            seen.append(server.search(search, **where, sort="nearest", facets=True) | {"search_id": None})
            seen.append(server.ok("GET", "/v1/price", key=search, **where, category="plomería", subcategory="destapes"))
        return seen

    assert seen_after_move(0.0007) == seen_after_move(-0.0007)
    assert seen_after_move(0.0007, public_place=True) != seen_after_move(-0.0007, public_place=True)


def test_search_keys_are_limited_by_the_address_that_the_proxy_saw(store):
    search, write = store.key("search"), store.key("write")
    server = store.serve("--rate-limit", 1, "--proxy-header", "X-Forwarded-For")

    def statuses(key, address):
        headers = [{"X-Forwarded-For": f"198.51.100.{i}, {address}"} for i in range(12)]
        return [server.call("GET", "/v1/search", key=key, headers=h, **USER).status for h in headers]

    for address in ("192.0.2.1", "192.0.2.2"):
        got = statuses(search, address)
        assert got[0] == 200 and 429 in got
    assert set(statuses(write, "192.0.2.1")) == {200}
    large = USER | {"exclude": ["x" * 200] * 500}
    assert [server.call("POST", "/v1/search", large, key=search).status for _ in range(2)] == [200, 429]


def test_cors(store):
    key = store.key("search")
    server = store.serve("--cors-origin", "https://app.example")
    for origin, allowed in [("https://app.example", "https://app.example"), ("https://other.example", None)]:
        for method in ("OPTIONS", "GET"):
            answer = server.call(method, "/v1/search", key=key, headers={"Origin": origin}, **USER)
            assert answer.headers["Access-Control-Allow-Origin"] == allowed


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another account")
def test_a_server_with_no_keys_refuses_the_machines_other_accounts(server):
    os.seteuid(65534)
    try:
        strangers = socket.socket()
    finally:
        os.seteuid(0)
    strangers.connect(("127.0.0.1", server.port))
    connection = server.connect()
    connection.sock = strangers
    answer = server.send("GET", "/v1/config", connection=connection)
    assert answer.status == 403 and "other accounts" in answer.body["detail"]
    assert server.call("GET", "/v1/config").status == 200


def test_idle_strangers_make_room_for_callers_with_a_key(store):
    key = store.key("write")
    server = store.serve("--max-connections", 8)
    header = {"Authorization": f"Bearer {key}"}
    kept = server.connect()
    assert server.send("GET", "/v1/providers/p", headers=header, connection=kept).status == 404
    strangers = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(40)]
    assert server.send("GET", "/v1/providers/p", headers=header).status == 404
    assert server.send("GET", "/v1/providers/p", headers=header, connection=kept).status == 404
    strangers[0].settimeout(10)
    assert strangers[0].recv(100).startswith(b"HTTP/1.1 503")
