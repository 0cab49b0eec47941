"""Ways in which a server or a command, left to its defaults, could let data out or lose it."""

import socket
import struct

import pytest
from harness import plumber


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


def message(*fields):
    """Protocol Buffers, for field numbers under 16 and values or lengths under 16,384."""

    def varint(number):
        return bytes([number] if number < 128 else [number & 127 | 128, number >> 7])

    return b"".join(
        bytes([tag << 3]) + varint(value)
        if isinstance(value, int)
        else bytes([tag << 3 | 2]) + varint(len(value)) + value
        for tag, value in fields
    )


def linear_model(*weights):
    def column(name, width):
        shape = message((1, message((2, b"N"))), (1, message((1, width))))
        return message((1, name), (2, message((1, message((1, 1), (2, shape))))))

    product = message((1, b"x"), (1, b"w"), (2, b"y"), (4, b"MatMul"))
    # It scores which features are missing, so that no score is NaN.
    nodes = [message((1, b"features"), (2, b"nan"), (4, b"IsNaN"))]
    nodes += [
        message((1, b"nan"), (2, b"x"), (4, b"Cast"), (5, message((1, b"to"), (3, 1)) + b"\xa0\x01\x02")),
        product,
    ]
    tensor = message((1, 15), (1, 1), (2, 1), (8, b"w"), *weights)
    graph = message(*((1, node) for node in nodes), (5, tensor), (11, column(b"features", 15)), (12, column(b"y", 1)))
    return message((1, 8), (8, message((2, 17))), (7, graph))


def test_a_model_cannot_read_files(store):
    store.load([plumber(id="p")])
    weights = struct.pack("15f", *range(15))
    (store.folder / "secret").write_bytes(weights)
    (store.folder / "whole.onnx").write_bytes(linear_model((9, weights)))
    store.run("model", "import", "whole.onnx")
    for path in (b"secret", bytes(store.folder / "secret")):
        (store.folder / "prying.onnx").write_bytes(linear_model((13, message((1, b"location"), (2, path))), (14, 1)))
        assert "in one file" in store.run("model", "import", "prying.onnx", status=1).stderr
