"""Find where a result differs from the wanted one, and say whether in type, in shape or in value."""

from typing import Any, NamedTuple

import numpy as np


class Mismatch(NamedTuple):
    """The first part of a result that is wrong. The sentence quotes no wanted value."""

    what: str  # such as "the result" or "the gradient for W"
    got: Any
    want: Any
    sentence: str


def as_numbers(value: Any) -> np.ndarray | None:
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        return None
    return array if array.dtype.kind in "biufc" else None


def _kind(value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(value, str):
        return f"a {value[1:-1][:60]}" if value.endswith(" object>") else "text"
    array = as_numbers(value)
    if array is None or isinstance(value, tuple):
        return f"a {type(value).__name__} of {len(value)} items" if hasattr(value, "__len__") else "too large"
    return "a single number" if array.ndim == 0 else f"a {array.ndim}-dimensional array"


def _wrong_type(what: str, got: Any, wanted: str) -> str:
    hint = " Is a `return` missing?" if got is None and what == "the result" else ""
    return f"Wrong type: {what} is {_kind(got)}, and should be {wanted}.{hint}"


def shape_difference(got: Any, shape: tuple[int, ...], what: str, reveal: bool = False) -> str | None:
    """A sentence unless `got` is an array of numbers, or something like one, with this shape."""
    array = as_numbers(got)
    if array is not None and array.shape == shape:
        return None
    wanted = _kind(np.broadcast_to(0, shape))
    if array is None:
        return _wrong_type(what, got, wanted)
    if reveal and array.ndim and shape:
        return f"Wrong shape: {what} has shape {array.shape}, and should have {shape}."
    if array.ndim != len(shape):
        return f"Wrong shape: {what} is {_kind(array)}, and should be {wanted}."
    if array.shape == shape[::-1]:
        return f"Wrong shape: {what} has its axes in reverse order."
    return f"Wrong shape: {what} has the right number of axes, but not the right lengths."


def agreeing(got: np.ndarray, want: np.ndarray, tolerance: float) -> np.ndarray:
    """Entry by entry. Floats may differ by `tolerance`, relative to the entry and a tenth of the largest."""
    if want.dtype.kind != "f":
        tolerance = 1e-12
    got_values, want_values = got + 0.0, want + 0.0
    scale = np.abs(want_values[np.isfinite(want_values)]).max(initial=0.0)
    with np.errstate(all="ignore"):
        slack = tolerance * (np.abs(want_values) + 0.1 * max(scale, 0.01))
        same = (got == want_values) | np.isnan(got) & np.isnan(want_values)
        return same | (np.abs(got_values - want_values) <= slack) & np.isfinite(slack)


def _numbers_difference(got: Any, want: np.ndarray, tolerance: float, what: str, reveal: bool) -> str | None:
    if sentence := shape_difference(got, want.shape, what, reveal):
        return sentence
    if np.array_equal(got, want) or agreeing(np.asarray(got), want, tolerance).all():
        return None
    if not np.isfinite(got).all():
        return f"Wrong value: {what} holds NaN or infinity."
    return f"Wrong value: {what} differs from the right one."


def mismatch(
    got: Any, want: Any, tolerance: float, what: str = "the result", reveal: bool = False
) -> Mismatch | None:
    """Where plain data `got` first differs from `want`, or None if they agree.

    Whole numbers must be equal. A tuple is compared part by part and a dict key by key. Only `reveal` allows
    the sentence to quote a wanted shape.
    """
    if type(got) is type(want) is int and got == want:
        return None
    sentence, parts = None, []
    if isinstance(want, dict):
        if isinstance(got, dict) and want.keys() <= got.keys():
            parts = [(got[key], item, f"the {key}") for key, item in want.items()]
        else:
            sentence = _wrong_type(what, got, "a dict with the question's keys")
    elif want is None or isinstance(want, str):
        sentence = (
            None
            if isinstance(got, type(want)) and got == want
            else f"Wrong value: {what} differs from the right one."
        )
    elif not isinstance(want, tuple) and (wanted := as_numbers(want)) is not None:
        sentence = _numbers_difference(got, wanted, tolerance, what, reveal)
    elif not isinstance(got, tuple | list | np.ndarray):
        sentence = _wrong_type(what, got, f"a {type(want).__name__} of {len(want)} items")
    elif len(got) != len(want):
        sentence = f"Wrong shape: {what} has too {'few' if len(got) < len(want) else 'many'} parts."
    else:
        parts = [(got[i], item, f"part {i + 1} of {what}") for i, item in enumerate(want)]
    if sentence:
        return Mismatch(what, got, want, sentence)
    found = (mismatch(mine, theirs, tolerance, name, reveal) for mine, theirs, name in parts)
    return next(filter(None, found), None)
