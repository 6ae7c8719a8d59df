"""Run a notebook's cells, carry on past what is no fault of an answer, and report on each in plain data."""

import ast
import builtins
import errno
import io
import numbers
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial
from types import CodeType, FrameType
from typing import Any, NoReturn

import numpy as np
from IPython.core.error import UsageError
from IPython.utils.text import SList

from autograder import limits
from autograder.grading.isolation.child.hindrances import OUT_OF_MEMORY, Hindrances, is_out_of_memory
from autograder.grading.isolation.child.jupyter import JupyterShell
from autograder.grading.isolation.child.output import Outputs, Stream
from autograder.grading.isolation.child.state import settings
from coursekit import blame

# Errors that say "this is not the student's machine" rather than "this answer is wrong".
FOREIGN = (ImportError, OSError, EOFError, UsageError)
# Modules that write to stderr without meaning that a test has failed.
NOISY = ("warnings", "_py_warnings", "logging", "tqdm.std")


class Shell(JupyterShell):
    """`tell` sends the judge a message; `give_up` sends a reason and ends the process."""

    tell: Callable[..., None]
    give_up: Callable[[str], NoReturn]
    confined = True
    folder = "<none>"

    def __init__(self) -> None:
        super().__init__()
        self.outputs = Outputs(
            lambda: self.give_up(f"printed more than {limits.PRINTED_CHARACTERS >> 20} MB")
        )
        self.streams: tuple[Any, Any] = (
            Stream(lambda text: self.outputs.add("stdout", text)),
            Stream(self._stderr),
        )
        self.shadowed: set[str] = set()
        self.originals: dict[str, Any] = {}
        self.trusted_files: set[str] = set()
        self.hindrances = Hindrances(lambda phrase: self.tell("hindered", phrase), self._is_students)
        builtins.input = self._input

    def run(
        self, source: str, trusted: bool, protected: list[str], skip: list[int], draw: bool
    ) -> dict[str, Any]:
        """Run a cell but for the statements in `skip`. `protected` names mean what the instructor left."""
        self.trusted, self.skip = trusted, skip
        self.statement, self.names_told = 0, len(self.user_ns)
        self.value: Any = None
        self.report: dict[str, Any] = {}
        self.forgiving = False
        self.inputs = 0
        self.outputs.begin(draw)
        sys.stdin, (sys.stdout, sys.stderr) = io.StringIO(), self.streams
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            vars(pyplot)["show"] = partial(self.show_figures)  # matplotlib sets attributes on it
        self._protect(protected)
        before, switches = dict(self.user_ns), None if trusted else settings()
        self.ast_node_interactivity = "last_expr"
        self.run_cell(source, store_history=True)
        if trusted:
            self.streams = sys.stdout, sys.stderr  # a given cell may capture what the next one prints
            self.originals.update({n: v for n, v in self.user_ns.items() if before.get(n, self) is not v})
        else:
            changed = switches != settings() or not before.keys() <= self.user_ns.keys()
            self.report["changed_settings"] = changed
        try:
            self.show_figures()
        except Exception as error:
            self.outputs.add("stderr", f"The figure could not be drawn: {error}")
        if isinstance(self.value, bool | np.bool_):
            self.report["credit"] = float("inf") if self.value else 0.0
        elif isinstance(self.value, numbers.Real):
            self.report["credit"] = float(max(min(self.value, 1e9), -1))  # NaN stays NaN
        self.report.update(complaint=self.outputs.complaint, undrawn=self.outputs.undrawn)
        return {**self.report, "outputs": self.outputs.items}

    def _protect(self, protected: list[str]) -> None:
        originals = {**vars(builtins), **self.originals} if protected else {}
        self.shadowed = {
            name
            for name in protected
            if not name.startswith("_")  # IPython's own, which change with every cell
            if name in originals and self.user_ns.get(name, vars(builtins).get(name)) is not originals[name]
        }
        self.user_ns.update({f"_original_{name}": originals[name] for name in self.shadowed})

    def transform_ast(self, node: ast.Module) -> Any:
        """Point the instructor's code at the real `abs` or `np` when the student has reused the name."""
        for inner in ast.walk(node) if self.shadowed else ():
            if isinstance(inner, ast.Name) and inner.id in self.shadowed:
                inner.id = f"_original_{inner.id}"
        return super().transform_ast(node)

    async def run_code(self, code_obj: CodeType, result: Any = None, *, async_: bool = False) -> bool:
        """Run one top-level statement. True stops the cell."""
        number, self.statement = self.statement, self.statement + 1
        if number in self.skip:
            self.forgiving = True
            return self.trusted  # the instructor's cell ends there, as it would on an interrupt
        if self.trusted:
            self.trusted_files.add(code_obj.co_filename)
        if not self.trusted or number and len(self.user_ns) != self.names_told:
            self.names_told = len(self.user_ns)  # only new names make a trusted cell's start worth replaying
            self.tell("at", number)
        return bool(await super().run_code(code_obj, result, async_=async_)) and not self.forgiving

    def _is_students(self, frame: FrameType) -> bool:
        """Whether the frame is in one of the student's cells, or in a module of their folder."""
        file = frame.f_code.co_filename
        return file not in self.trusted_files and (
            frame.f_globals is self.user_ns or file.startswith(self.folder)
        )

    def describe(self, error: BaseException) -> dict[str, Any]:
        """An exception as plain data, with the last of the student's own lines that it passed through."""
        if is_out_of_memory(error):
            self.give_up(OUT_OF_MEMORY)
        self.hindrances.note_error(error)
        if getattr(error, "errno", None) == errno.ENOSPC:
            self.tell("disk full", None)
        fields = blame.describe(error, self._is_students)
        if isinstance(error, SyntaxError) and not self.trusted:
            fields.update(line=(error.text or "").strip()[:120], message=error.msg)
        if self.trusted and (
            given := [
                f for f in traceback.extract_tb(error.__traceback__) if f.filename in self.trusted_files
            ]
        ):
            fields["given_line"] = given[0].line
        return fields

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Record the error. IPython's own formatting takes longer than a whole notebook."""
        error = sys.exc_info()[1] or RuntimeError()
        self.report.setdefault("error", self.describe(error))
        if isinstance(error, PermissionError):
            self.report["denied"] = True
        if isinstance(error, FOREIGN) and not self.trusted:
            self.forgiving = self.report["carried_on"] = True

    showsyntaxerror = showindentationerror = showtraceback

    def _stderr(self, text: str) -> None:
        """A test may fail by writing to stderr, as under nbgrader. Warnings and students' prints don't."""
        self.outputs.add("stderr", text)
        frame: FrameType | None = sys._getframe()
        while frame and self.trusted:
            if self._is_students(frame) or frame.f_globals.get("__name__") in NOISY:
                return
            frame = frame.f_back
        if self.trusted and threading.current_thread() is threading.main_thread():
            self.outputs.complaint += text[: limits.MB - len(self.outputs.complaint)]

    def _input(self, prompt: object = "") -> str:
        self.report["input"] = True
        self.inputs += 1
        if self.inputs > 100:  # a debugger, or a loop that waits for the right word
            raise EOFError("nobody is at the keyboard")
        self.forgiving = not self.trusted
        return ""

    def system(self, command: str) -> None:
        if self.trusted and not self.confined:
            self.system_piped(command)
        else:
            self.report["shell"] = self.report["denied"] = True
            if not self.trusted:
                self.hindrances.report("runs a shell command, which is skipped")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        if self.trusted and not self.confined:
            return super().getoutput(cmd, split, depth + 1)
        self.system(cmd)
        return SList()
