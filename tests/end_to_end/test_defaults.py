"""Ways in which a server or a command, left to its defaults, could let data out or lose it."""

import socket
import struct

import pytest
from harness import plumber
from onnx_model import linear_model, message


def test_with_no_keys_a_proxy_that_adds_no_header_does_not_get_in(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as link:
        # What nginx sends for a bare proxy_pass.
        link.sendall(b"GET /v1/config HTTP/1.0\r\nHost: 127.0.0.1:8080\r\nConnection: close\r\n\r\n")
        assert link.recv(100).startswith(b"HTTP/1.1 403")


def test_revoking_the_last_key_does_not_open_a_restarted_server(store):
    store.run("keys", "revoke", store.json("keys", "create", "admin")["id"])
    assert store.serve().call("GET", "/v1/config").status == 401


@pytest.mark.parametrize("suffix", ["", "-wal", "-log", "-log-wal"])
def test_an_export_never_lands_on_a_file_of_the_store(store, server, suffix):
    server.ok("PUT", "/v1/providers/p", plumber())
    server.search()
    server.ok("GET", "/v1/report")
    assert "the store itself" in store.run("export", f"cerca.db{suffix}", "--format", "csv", status=2).stderr


def test_a_model_cannot_read_files(store):
    store.load([plumber(id="p")])
    weights = struct.pack("15f", *range(15))
    (store.folder / "secret").write_bytes(weights)
    (store.folder / "whole.onnx").write_bytes(linear_model((9, weights)))
    store.run("model", "import", "whole.onnx")
    for path in (b"secret", bytes(store.folder / "secret")):
        (store.folder / "prying.onnx").write_bytes(linear_model((13, message((1, b"location"), (2, path))), (14, 1)))
        assert "in one file" in store.run("model", "import", "prying.onnx", status=1).stderr
