"""What comes back from a submission is plain data, or is refused."""

import io
import pickle
from contextlib import suppress

import msgpack
import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.grading.isolation import wire
from autograder.grading.isolation.standin import Pickler

ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
VALUES = st.recursive(
    ATOMS | st.complex_numbers(allow_nan=False),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(ATOMS, inner) | st.sets(ATOMS),
    max_leaves=10,
)


def round_trip(value):
    return wire.decode(wire.encode(value, lambda kept: 7), lambda number: f"stand-in {number}")


@given(VALUES)
@example(10**5000)
def test_plain_data_comes_back_equal(value):
    back = round_trip(value)
    assert (type(back), back) == (type(value), value)


@given(
    arrays.arrays(
        arrays.floating_dtypes() | arrays.integer_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)
    )
)
def test_arrays_come_back_equal(array):
    np.testing.assert_array_equal(round_trip(array.T), array.T, strict=True)


def test_a_parameter_brings_its_gradient():
    weight = torch.nn.Parameter(torch.tensor([1.0, 2.0]))
    weight.square().sum().backward()
    assert round_trip(weight).grad.tolist() == [2.0, 4.0]


def test_anything_else_stays_behind():
    assert round_trip([print, np.array([None])]) == ["stand-in 7"] * 2


def nested(depth):
    payload = msgpack.packb([])
    for _ in range(depth):
        payload = msgpack.packb([msgpack.ExtType(wire.TUPLE, payload)])
    return payload


@pytest.mark.parametrize(
    "payload",
    [
        pickle.dumps(print),
        msgpack.packb(msgpack.ExtType(wire.ARRAY, msgpack.packb(["O", [1], b"\1" * 8]))),
        msgpack.packb(msgpack.ExtType(wire.ARRAY, msgpack.packb(["<f8", [10**12], b""]))),
        msgpack.packb(msgpack.ExtType(99, b"\0")),
        nested(2000),
    ],
    ids=range(5),
)
def test_anything_but_plain_data_is_refused(payload):
    with pytest.raises(ValueError, match="not plain data"):
        wire.decode(payload, str)


@settings(max_examples=300)
@given(st.data())
def test_damaged_bytes_raise_only_value_error(data):
    payload = bytearray(
        wire.encode({"a": (np.ones(2), torch.ones(1), {1j, 10**30}, np.int8(1), print)}, lambda _: 0)
    )
    for _ in range(data.draw(st.integers(1, 4))):
        payload[data.draw(st.integers(0, len(payload) - 1))] = data.draw(st.integers(0, 255))
    with suppress(ValueError):
        assert not callable(wire.decode(bytes(payload), str))


@given(
    arrays.arrays(
        st.sampled_from(["f2", "f4", "f8", "i8", "?"]), arrays.array_shapes(min_dims=0, min_side=0)
    ),
    st.booleans(),
    st.booleans(),
)
def test_a_tensor_reaches_the_student_as_the_test_made_it(array, with_gradients, reversed_axes):
    sent = torch.tensor(array, requires_grad=with_gradients and array.dtype.kind == "f")
    sent = sent.permute(list(range(sent.ndim))[::-1]) if reversed_axes else sent
    Pickler(buffer := io.BytesIO()).dump(sent)
    received = pickle.loads(buffer.getvalue())
    torch.testing.assert_close(received, sent, rtol=0, atol=0, equal_nan=True, check_stride=sent.numel() > 0)
    assert received.requires_grad == sent.requires_grad
