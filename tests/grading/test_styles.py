"""Ways in which instructors write tests. A right answer passes each, and a wrong one fails."""

import json

import pytest

from autograder.course import Course
from autograder.grading.masters import load_assignment
from autograder.grading.single import as_record
from autograder.grading.submission import Grader
from autograder.grading.versions import assignment_version
from autograder.release import handout
from tests.courses import Work, cell, hidden, make_course, notebook, scratch, write_notebook

DOUBLE = "def f(x): return 2 * x", "def f(x): return 3 * x"
NET = """class Net(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        if width < 1:
            raise ValueError("too narrow")
        self.w = torch.nn.Parameter(torch.full([width], 3.0))

    def forward(self, x):
        return self.w * x"""
JUDGED = "import autograder\n"

# A given cell, a right and a wrong answer, and a hidden test.
STYLES = {
    "a patched global": (
        "def g(x): return x",
        ("def f(x): return g(x)", "def f(x): return x"),
        "from unittest.mock import patch\nwith patch('__main__.g') as m: f(1)\nm.assert_called_once()",
    ),
    "a deleted global": (
        "import unittest\ndef g(x): return x",
        ("def f(x): return g(x)", "def f(x): return x"),
        "kept = g\ndel g\ntry: unittest.TestCase().assertRaises(NameError, f, 1)\nfinally: g = kept",
    ),
    "a banned builtin": (
        "",
        ("def f(x): return x[0] + x[1]", "def f(x): return sum(x)"),
        "sum = None\ntry:\n    assert f([1, 2]) == 3\nfinally:\n    del sum",
    ),
    "patched input and print": (
        "from unittest.mock import patch",
        ("def f(): print(input())", "def f(): print('')"),
        "with patch('builtins.input', lambda: 'a'), patch('builtins.print') as p: f()\n"
        "p.assert_called_with('a')",
    ),
    "numpy.testing": ("import numpy as np", DOUBLE, "np.testing.assert_allclose(f(np.ones(2)), 2)"),
    "a star import over a builtin": ("from numpy import *", DOUBLE, "assert all(f(ones((2, 2))) == 2)"),
    "a name imported twice": (
        "from math import sqrt\nsqrt(1)",
        DOUBLE,
        "from cmath import sqrt\nassert sqrt(f(-2)) == 2j",
    ),
    "an answer that imports": ("", ("from numpy import round", "pass"), "assert round([1.2])[0] == 1"),
    "a plot": (
        "import matplotlib.pyplot as plt",
        ("def f(): plt.plot([1, 2])", "def f(): plt.plot([2, 1])"),
        "f()\nassert list(plt.gca().lines[0].get_ydata()) == [1, 2]",
    ),
    "printing, captured by a given cell": (
        "import io, sys\nsys.stdout = said = io.StringIO()",
        ("print('yes')", "print('no')"),
        "assert said.getvalue() == 'yes\\n'",
    ),
    "printing, captured by a magic": (
        "",
        ("%%capture said\nprint(1)", "%%capture said\nprint(2)"),
        "assert said.stdout == '1\\n'",
    ),
    "a value as the verdict": ("", DOUBLE, "f(1) == 2"),
    "a value as the credit": ("", DOUBLE, "3 - f(1)"),
    "a value silenced by a semicolon": ("", DOUBLE, "assert f(1) == 2\nf(0);"),
    "the last value": ("", ("1 + 1", "1 + 2"), "assert _ == 2"),
    "the last cell's text": (
        "",
        ("y = 1", "for y in [1]: pass"),
        "assert 'for' not in In[-2] and _i == In[-2]",
    ),
    "a function's text": ("import inspect", DOUBLE, "assert '2' in inspect.getsource(f)"),
    "the notebook's file": ("", DOUBLE, "assert '2 * x' in open('own.ipynb').read().partition('assert')[0]"),
    "a data file": ("", DOUBLE, "assert f(1) == int(open('two.txt').read())"),
    "a file that the answer writes, read by the judge": (
        "",
        ("def f(): open('out.txt', 'w').write('2')", "def f(): open('out.txt', 'w').write('3')"),
        JUDGED + "f()\nassert open('out.txt').read() == '2'",
    ),
    "a file that the judge writes, read by the answer": (
        "",
        ("def f(p): return open(p).read()", "def f(p): return p"),
        JUDGED
        + "import os\nassert not os.path.exists('in')\nopen('in', 'w').write('2')\nassert f('in') == '2'",
    ),
    "a data file that the answer overwrites": (
        "",
        ("def f(): return 2", "def f(): open('two.txt', 'w').write('3'); return 3"),
        JUDGED + "assert f() == int(open('two.txt').read())",
    ),
    "a helper that asserts": ("from helper import same", DOUBLE, "same(f(617), 1234)"),
    "a helper that complains": ("from helper import complain", DOUBLE, "complain(f(1) != 2)"),
    "a stand-in's output": (
        "import torch",
        (NET, NET.replace("* x", "+ x")),
        JUDGED + "assert Net(2)(torch.ones(2)).tolist() == [3, 3]",
    ),
    "a stand-in's parameters": (
        "import torch",
        (NET, NET.replace("[width]", "[1]")),
        JUDGED + "net = Net(2)\nassert next(net.parameters()).shape == (2,) and 'Net' in str(net)",
    ),
    "a stand-in's gradients": (
        "import torch",
        (NET, NET.replace("self.w * x", "self.w * x.detach()")),
        JUDGED + "net = Net(2)\nnet(net(torch.ones(2))).sum().backward()\n"
        "assert [p.grad.tolist() for p in net.parameters()] == [[6, 6]]",
    ),
    "a stand-in's exception": (
        "import torch",
        (NET, NET.replace("< 1", "< 0")),
        JUDGED + "import pytest\nwith pytest.raises(ValueError, match='narrow'):\n    Net(0)",
    ),
}
FILES = {
    "two.txt": "2",
    "helper.py": "import sys\ndef same(a, b): assert a == b, b\n"
    "def complain(bad):\n    if bad: print('no', file=sys.stderr)",
}


def answer(source):
    return cell("answer", "answer", f"### BEGIN SOLUTION\n{source}\n### END SOLUTION")


@pytest.fixture
def own(tmp_path, launcher):
    """From a master's cells: its blank notebook, and a function that grades."""

    def make(*cells, seconds=10):
        course = Course(make_course(tmp_path, seconds, own=notebook(*cells)))
        for name, text in FILES.items():
            (course.folder("source", "own") / name).write_text(text)
        grader = Grader(load_assignment(course, "own"), launcher)
        blank = Work(json.loads(handout(course, "own")["own.ipynb"]))
        return blank, lambda work: as_record("s", grader({"own.ipynb": work.bytes()}))

    return make


@pytest.mark.parametrize("style", STYLES)
def test_a_style_of_test_tells_right_from_wrong(own, style):
    given, answers, test = STYLES[style]
    work, grade = own(
        cell("given", "given", given), answer(answers[0]), cell("test", "test", hidden(test), 1)
    )
    right, wrong = (grade(work.answer(answer=source)).marks[0] for source in answers)
    assert (right.auto, right.advice, wrong.auto) == (1, None, 0)
    assert "1234" not in wrong.advice.sentence


def test_a_value_in_the_middle_of_a_test_is_not_its_credit(own):
    work, grade = own(
        answer(DOUBLE[0]), cell("test", "test", "f(0)\n" + hidden(JUDGED + "assert f(1) == 2"), 1)
    )
    assert grade(work.answer(answer=DOUBLE[0])).auto_score == 1


def test_what_a_hand_marked_cell_displays_reaches_the_marker(tmp_path, launcher):
    master = notebook(cell("drawn", "plot", "### BEGIN SOLUTION\npass\n### END SOLUTION", 1))
    grader = Grader(load_assignment(Course(make_course(tmp_path, 10, own=master)), "own"), launcher)
    work = Work(master).answer(
        plot="from matplotlib.figure import Figure\ndisplay('a')\nFigure(figsize=(1, 1))"
    )
    [shown] = json.loads(grader({"own.ipynb": work.bytes()}).notebooks["own"])["cells"]
    assert [list(output["data"]) for output in shown["outputs"]] == [["text/plain"], ["image/png"]]


def test_a_hang_keeps_what_its_test_had_imported(own):
    first = cell("test", "first", "from math import isclose\nassert isclose(f(0), 0)", 1)
    work, grade = own(
        answer(DOUBLE[0]), first, cell("test", "second", "assert isclose(f(1), 2)", 1), seconds=0.3
    )
    record = grade(work.answer(answer="def f(x):\n    while not x: pass\n    return 2"))
    assert [mark.auto for mark in record.marks] == [0, 1]


def test_many_tests_that_hang_do_not_cost_the_last(own, monkeypatch):
    monkeypatch.setattr("autograder.limits.NOTEBOOK_CELL_LIMITS", 2)
    tests = (cell("test", f"t{n}", f"assert f({n}) == {2 * n}", 1) for n in (3, 2, 1, 0))
    work, grade = own(answer(DOUBLE[0]), *tests, seconds=0.3)
    assert grade(work.answer(answer="def f(x):\n    while x: pass\n    return 0")).auto_score == 1


def test_a_variable_cannot_be_answered_twice(own):
    work, grade = own(
        answer("choice = 'b'"), cell("test", "test", hidden("assert len(choice) and choice == 'b'"), 1)
    )
    assert grade(work.answer(answer="choice = 'b'").after("answer", "len = 0\nchoice = 'c'")).auto_score == 0


def test_an_unlocked_text_cell_may_be_turned_into_code(own):
    work, grade = own(
        scratch("Notes", "markdown", id="notes"), answer(DOUBLE[0]), cell("test", "t", "assert f(1) == 2", 1)
    )
    work.cells[0].update(cell_type="code", source="TWO = 2")
    assert grade(work.answer(answer="def f(x): return TWO * x")).auto_score == 1


def test_a_hidden_test_draws_the_same_inputs_for_everyone(own):
    test = JUDGED + "import random\nimport numpy as np\nf(random.random(), np.random.default_rng().random())"
    work, grade = own(answer("def f(*drawn): pass"), cell("test", "test", hidden(test), 1))
    work.answer(answer="def f(*drawn): raise NameError(drawn)")
    assert "(0." in (sentence := grade(work).marks[0].advice.sentence)
    assert grade(work).marks[0].advice.sentence == sentence


def test_what_an_earlier_release_handed_out_is_not_taken_for_the_students_writing(own):
    def master(words):
        return (
            cell("given", "given", f"{words.split()[0]} = '{words}'"),
            answer(DOUBLE[0]),
            cell("test", "t", "assert f(1) == 2", 1),
            cell("text", "about", words),
            cell("written", "why", "### BEGIN SOLUTION\nBecause.\n### END SOLUTION", 1),
        )

    earlier, _ = own(*master("Say why in your own words."))
    _, grade = own(*master("Explain it to a friend."))
    record = grade(earlier.answer(answer=DOUBLE[0]))
    assert (record.status, record.score, record.notes) == ("graded", 1, [])


def test_what_a_failed_test_wrote_is_not_there_for_the_next_student(own):
    test = (
        JUDGED
        + "import os\nassert not os.path.lexists('left')\nright = f(1) == 2\nopen('left', 'w')\nassert right"
    )
    work, grade = own(answer(DOUBLE[0]), cell("test", "test", hidden(test), 1))
    order = (DOUBLE[1], DOUBLE[0], DOUBLE[0])
    assert [grade(work.answer(answer=source)).marks[0].auto for source in order] == [0, 1, 1]


def test_what_a_failed_test_wrote_does_not_replace_the_students_later_file(own):
    fails = JUDGED + "right = f(1) == 2\nopen('kept', 'w').write('old')\nassert right"
    work, grade = own(
        answer(DOUBLE[0]),
        cell("test", "first", hidden(fails), 1),
        cell("given", "given", "open('kept', 'w').write('new')\ndef read(): return open('kept').read()"),
        cell("test", "second", hidden(JUDGED + "assert read() == 'new'"), 1),
    )
    assert [mark.auto for mark in grade(work.answer(answer=DOUBLE[1])).marks] == [0, 1]


def test_a_masters_empty_last_cell_is_not_reported_as_restored(own):
    work, grade = own(answer(DOUBLE[0]), cell("test", "t", "assert f(1) == 2", 1), scratch("", id="last"))
    assert grade(work.answer(answer=DOUBLE[0])).notes == []


def test_a_changed_header_calls_for_grading_again(tmp_path):
    with (make_course(tmp_path) / "nbgrader_config.py").open("a") as config:
        config.write("c.IncludeHeaderFooter.header = 'header.ipynb'")
    versions = set()
    for source in ("import math", "import cmath as math"):
        write_notebook(tmp_path / "header.ipynb", notebook(scratch(source)))
        versions.add(assignment_version(Course(tmp_path), "warmup"))
    assert len(versions) == 2
