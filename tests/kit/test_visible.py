"""The visible checks tell not attempted from wrong from right, and say what kind of thing is off."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from nbclient import execute
from nbformat import v4

from coursekit.answers import attempt, plain
from coursekit.differences import mismatch
from coursekit.visible import check, when_ready

ARRAYS = arrays(float, array_shapes(), elements=st.floats(-1e3, 1e3))


def blank(x):
    raise NotImplementedError()


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (blank, "○ Not attempted yet."),
        (lambda x: None, "Wrong type: the result is None"),
        (lambda x: [[x, x]], "has shape (1, 2), and should have (2,)."),
        (lambda x: [x, 0.25], "# The result is [3, 0.25]\n    # It should be [3, 6]"),
        (lambda x: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_what_is_not_right_goes_to_stderr(answer, said, capsys):
    check(answer, (3, [3, 6]))
    assert said in capsys.readouterr().err


def test_a_right_answer_gets_a_tick(capsys):
    check(lambda x: torch.tensor([x, 2.0 * x]), (3, [3, 6]))
    assert capsys.readouterr() == ("✓ <lambda>: right on this example.\n", "")


def test_when_ready_waits_for_a_blank_but_hides_no_real_error(capsys):
    with when_ready():
        blank(1)
    assert "waiting" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError), when_ready():
        print(1 / 0)


def test_in_jupyter_an_error_in_such_a_block_is_shown_and_the_notebook_goes_on():
    cells = ["from coursekit.visible import when_ready\nwith when_ready():\n    1 / 0", "print('end')"]
    first, last = execute(v4.new_notebook(cells=list(map(v4.new_code_cell, cells)))).cells
    assert [output.get("ename") for output in first.outputs] == [None, "ZeroDivisionError"]
    assert last.outputs[0].text == "end\n"


@given(ARRAYS)
def test_lists_tensors_and_float32_are_alike(want):
    for got in (want.tolist(), torch.tensor(want, requires_grad=True).float()):
        assert mismatch(plain(got), want, 1e-4) is None


@given(ARRAYS)
def test_an_extra_axis_or_one_wrong_entry_is_caught(want):
    assert mismatch(want[None], want, 1e-4).sentence.startswith("Wrong shape")
    got = want.copy()
    got.flat[-1] += 0.01 * (1 + np.abs(want).max())
    assert mismatch(got, want, 1e-4).sentence.startswith("Wrong value")


def test_large_whole_numbers_must_be_equal():
    assert mismatch(209_968_001, 209_968_000, 1e-3)


@pytest.mark.parametrize("shared", [np.zeros(2), [1, [2]], {"a": [1]}])
def test_what_a_case_holds_twice_is_still_one_object(shared):
    def compare(first, rest):
        return first is rest["again"][0], first is shared

    assert attempt(compare, [(shared, {"again": [shared]})]) == [("returned", (True, False))]


def test_an_attempt_disturbs_neither_its_inputs_nor_the_random_streams():
    case, state = np.zeros(2), torch.get_rng_state()
    first, second = attempt(lambda x: (np.add(x, 1, out=x), torch.rand(1)), [case, case])
    np.testing.assert_equal(first, second)
    assert not case.any()
    assert torch.equal(state, torch.get_rng_state())
