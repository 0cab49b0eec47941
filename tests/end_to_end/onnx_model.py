"""An ONNX model that is no forest, written by hand."""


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
