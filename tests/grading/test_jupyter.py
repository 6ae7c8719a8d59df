"""A cell sees the same IPython here as in the real kernel that stock nbgrader starts."""

from contextlib import closing, suppress
from dataclasses import replace

import nbformat
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager
from nbgrader.preprocessors import Execute
from nbgrader.utils import setenv

from autograder.grading.isolation.child.jupyter import MAY_BE_MAGIC
from autograder.grading.isolation.runner import Run, Runner

FILES = {
    "script.py": "ran_as, ran_from = __name__, __file__\nraise SystemExit(0)\n",
    "inner/helper.py": "found = True\n",
}
# One notebook. What each cell prints, shows or raises must agree.
CELLS = {
    "first names": "print(repr(_), repr(__), In, Out, __name__, __doc__, __spec__, __package__)",
    "a value": "6 * 7",
    "another": "import os, sys\n'text'",
    "a silenced one": "1 + 1;",
    "after blank lines": "\n\nz = 1\n[z]\n\n",
    "underscores": "print(_, __, ___, _2, _3, Out, _oh is Out)",
    "inputs": "print(In[1:], repr(_i), repr(_ii), _iii, _i2, _ih is In)",
    "count": "get_ipython().execution_count",
    "last result": "print(get_ipython().last_execution_result.result)",
    "history magic": "%history -n 2-3",
    "history": "print([entry[1:] for entry in get_ipython().history_manager.get_tail(2)])",
    "folder history": "print([str(folder) for folder in _dh] == [os.getcwd()])",
    "the shell": "shell = get_ipython()\nprint(type(shell), type(shell).__name__)",
    "its settings": "'IPKernelApp' in shell.config",
    "its kernel": "print(shell.kernel.shell is shell, shell.user_ns is globals())",
    "__file__": "__file__",
    "main": "import __main__\nprint(__main__.z, hasattr(__main__, '__file__'), __main__.__spec__)",
    "variables": "for name in 'NBGRADER_EXECUTION NBGRADER_VALIDATING TERM PAGER FORCE_COLOR'.split():\n"
    "    print(os.environ.get(name), 'JPY_PARENT_PID' in os.environ)",
    "streams": "print(sys.stdout.isatty(), sys.stdout.writable(), sys.stdout.encoding.lower())",
    "rich class": "class Rich:\n    def __repr__(self): return 'rich'\n"
    "    def _repr_html_(self): return '<b>'\n    def _repr_latex_(self): return '$x$'",
    "display": "display(Rich(), 3)\nhandle = display(4, display_id=True)",
    "formats": "print(shell.display_formatter.format(Rich())[0])",
    "capture": "%%capture kept\nprint('out'); print('err', file=sys.stderr)\ndisplay(Rich())\n5",
    "captured": "print(kept.stdout, kept.stderr, [output.data for output in kept.outputs])",
    "a broken repr": "class Broken(Rich):\n    def _repr_html_(self): return 1 / 0\nBroken()",
    "pyplot": "import matplotlib.pyplot as plt",
    "capture a figure": "%%capture kept\nplt.plot([1]); plt.show()",
    "captured figure": "print([sorted(output.data) for output in kept.outputs], plt.get_fignums())",
    "cleared": "from IPython.display import clear_output\n"
    "print('no', file=sys.stderr, flush=True)\nclear_output()",
    "run": "%run script.py\nprint(ran_as, os.path.basename(ran_from), '__file__' in globals())",
    "write a file": "%%writefile written.py\nz = 2",
    "automagic": "run written.py",
    "its effect": "z",
    "import from here": "os.chdir('inner')\nimport helper\nos.chdir('..')\nhelper.found",
    "browser magic": "from IPython.utils.io import capture_output\n"
    "with capture_output():\n    %autosave 0\nprint('on')",
    "store": "%store z\ndel z\n%store -r z\nz",
    "source": "import inspect\ndef f(x):\n    return x\ninspect.getsource(f)",
    "async": "import contextlib\nasync with contextlib.AsyncExitStack():\n    print('in')",
    "own underscore": "for _ in range(3): pass\n10",
    "keeps it": "print(_)",
}


def seen(outputs, error):
    text = {kind: "".join(text for name, text in outputs if name == kind) for kind in ("stdout", "stderr")}
    return text | {"shown": [text for name, text in outputs if name == "text"], "error": error}


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    for name, source in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(source)
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS.values())))
    with pytest.MonkeyPatch.context() as patch, setenv(NBGRADER_EXECUTION="autograde"):
        patch.delenv("MPLBACKEND", raising=False)
        patch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
        execute = Execute(timeout=300, startup_timeout=300, kernel_name="python3")
        execute.preprocess(notebook, {"metadata": {"path": str(folder)}})
    return {
        name: seen(
            [(out.name, out.text) for out in cell.outputs if "text" in out]
            + [("text", out.data["text/plain"]) for out in cell.outputs if "data" in out],
            next((out.ename for out in cell.outputs if "ename" in out), None),
        )
        for name, cell in zip(CELLS, notebook.cells, strict=True)
    }


@pytest.fixture(scope="module")
def ours(grader):
    files = {name: source.encode() for name, source in FILES.items()}
    with closing(Runner(grader.launcher, files, replace(grader.assignment, cell_seconds=30))) as runner:
        reports = {name: runner.run(Run(source, trusted=True)) for name, source in CELLS.items()}
    assert not [name for name, report in reports.items() if report.complaint or report.stopped]
    return {name: seen(each.outputs, each.error and each.error["name"]) for name, each in reports.items()}


@pytest.mark.parametrize("name", CELLS)
def test_a_cell_gives_what_it_gives_under_nbgrader(ours, stock, name):
    assert ours[name] == stock[name]


PIECES = [
    "x",
    "y = ",
    "%time ",
    "!ls",
    "f?",
    "?f",
    " % 2",
    " != ",
    "# why? ",
    "\n>>> x",
    "\nIn [1]: x",
    "\n   ...: x",
    "\\\n",
    "\n",
    "\n    ",
    "(",
    ")",
    "'",
    "\t",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_a_cell_that_is_taken_for_plain_python_has_no_magic(pieces):
    source = "pass\n" + "".join(pieces)
    assume(not MAY_BE_MAGIC.search(source))
    with suppress(IndentationError):  # which Python then raises too
        assert TransformerManager().transform_cell(source).split() == source.split()
