"""An IPython shell that looks to a notebook as Jupyter's kernel does, and keeps its outputs in a list."""

import base64
import os
import re
import sys
from types import SimpleNamespace
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.grading.isolation.child.output import Outputs, as_png

# What ipykernel sets for the code that it runs.
VARIABLES = {"TERM": "xterm-color", "PAGER": "cat", "GIT_PAGER": "cat"}
VARIABLES |= dict.fromkeys(("CLICOLOR", "CLICOLOR_FORCE", "FORCE_COLOR"), "1")
# Its magics that only ask something of the browser.
BROWSER_MAGICS = ("autosave", "clear", "connect_info", "less", "more")
# A magic or a shell command starts a line or follows `=`. A request for help starts or ends with `?`.
# IPython also strips the prompts from code that was pasted out of a console.
MAY_BE_MAGIC = re.compile(r"(?m)^[^\S\n]*(?:[%!?]|>>>|\.{3,}:|In \[)|=[\s\\]*[%!]|\?[^\S\n]*$")


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        picture = data.get("image/png")
        if picture:
            self.shell.outputs.add(
                "png", picture if isinstance(picture, str) else base64.b64encode(picture).decode()
            )
        else:
            self.shell.outputs.add("text", data.get("text/plain", ""))

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.clear()


class _Result(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        """Jupyter draws the prompt, so it is not among what a cell prints."""

    def fill_exec_result(self, result: Any) -> None:
        super().fill_exec_result(result)
        self.shell.value = result

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.display_pub.publish(format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False

    def semicolon_at_end_of_expression(self, expression: str) -> bool:  # type: ignore[override]
        return ";" in expression and bool(super().semicolon_at_end_of_expression(expression))


class JupyterShell(InteractiveShell):
    outputs: Outputs
    value: Any = None  # of the last expression that was shown

    def __init__(self) -> None:
        config = Config()
        config.HistoryManager.hist_file = ":memory:"  # as nbgrader has it
        config.InteractiveShell.display_page = True
        # Code finds out that it is in a notebook from this section, or from the name of the shell's class.
        config.IPKernelApp.name = "ipython-kernel"
        super().__init__(config=config, display_pub_class=_Publisher, displayhook_class=_Result)
        kind = type(self)
        kind.__module__, kind.__name__ = "ipykernel.zmqshell", "ZMQInteractiveShell"
        kind.__qualname__ = kind.__name__
        self.kernel = SimpleNamespace(shell=self, get_parent=lambda channel=None: {})
        displays: Any = self.display_formatter
        displays.ipython_display_formatter.for_type_by_name("matplotlib.figure", "Figure", self.show_figure)
        for name in BROWSER_MAGICS:
            self.register_magic_function(lambda line: None, magic_name=name)
        self.run_line_magic("load_ext", "storemagic")
        os.environ.update(VARIABLES, JPY_PARENT_PID=str(os.getppid()))

    def start_afresh(self) -> None:
        """Forget the cells so far. `reset` alone would also drop `__doc__` and the module's other names."""
        module_names = {
            name: self.user_ns[name] for name in ("__doc__", "__package__", "__loader__", "__spec__")
        }
        self.reset()
        self.push(module_names | dict.fromkeys(("_", "__", "___"), ""), interactive=False)

    def show_figure(self, figure: Any) -> None:
        if isinstance(self.display_pub, _Publisher):
            self.outputs.show(figure)
        else:  # under `%%capture`, where a test may look at it
            self.display_pub.publish({"text/plain": repr(figure), "image/png": as_png(figure)})

    def show_figures(self, *_: object, **__: object) -> None:
        """What `plt.show` does in Jupyter."""
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot and pyplot.get_fignums():
            try:
                for number in pyplot.get_fignums():
                    self.show_figure(pyplot.figure(number))
            finally:
                pyplot.close("all")

    def transform_cell(self, raw_cell: str) -> str:
        """IPython's search for magics costs more than most cells, and plain Python has none."""
        one_line = "\n" not in raw_cell.strip()  # where `cd data` is a magic
        if one_line or MAY_BE_MAGIC.search(raw_cell) or raw_cell[0] in " \t\n>I":
            return str(super().transform_cell(raw_cell))
        return raw_cell

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        may_be = "await" in raw_cell or "async" in raw_cell
        return may_be and bool(super().should_run_async(raw_cell, **options))

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "inline"
