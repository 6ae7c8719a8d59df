"""Time whole commands, and set up synthetic classes for them."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import nbclient
import nbformat
import psutil

from autograder import scaffold, synthetic
from autograder.files import write_whole

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = Path(sys.executable).parent
Row = tuple[str, ...]


@dataclass
class Cost:
    seconds: float
    megabytes: float  # peak proportional set size, summed over the command's processes
    output: str


def _memory(pid: int) -> float:
    total = 0
    with suppress(psutil.Error):
        for process in (top := psutil.Process(pid), *top.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 2**20


def timed(folder: Path, program: str, *arguments: object, with_memory: bool = False) -> Cost:
    """Sampling the memory takes CPU time, which slows a command that uses every core."""
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    samples, finished = [0.0], threading.Event()

    def sample() -> None:
        while with_memory and not finished.wait(0.5):
            samples.append(_memory(process.pid))

    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        command = [str(PROGRAMS / program), *map(str, arguments)]
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log) as process:
            threading.Thread(target=sample).start()
        seconds = time.perf_counter() - began
        finished.set()
        log.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{log.read()}")
        return Cost(seconds, max(samples), log.read())


def notebooks(name: str) -> tuple[bytes, bytes]:
    """The master and the handed-out notebook."""
    master, handed_out = (
        (ROOT / step / name / f"{name}.ipynb").read_bytes() for step in ("solutions", "exercises")
    )
    return master, handed_out


def course_with(folder: Path, name: str, work: list[bytes]) -> Path:
    scaffold.init(folder)
    for number, notebook in enumerate(work):
        write_whole(folder / "class" / "submitted" / f"s{number:04}" / name / f"{name}.ipynb", notebook)
    return folder


def synthetic_class(name: str, size: int) -> list[bytes]:
    """Notebooks with slips and blanks, whose outputs were cleared."""
    master, handed_out = notebooks(name)
    return [synthetic.submission(master, handed_out, seed) for seed in range(size)]


def right_class(name: str, size: int) -> list[bytes]:
    """Notebooks with right answers, saved with the outputs that "Run All" gives."""
    master, handed_out = notebooks(name)
    solved = nbformat.reads(synthetic.submission(master, handed_out, 0, least_skill=1).decode(), 4)
    nbclient.execute(solved, cwd=str(ROOT / "exercises" / name))
    outputs = {cell.id: cell.get("outputs") for cell in solved.cells}
    run = json.loads(handed_out)
    for cell in run["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = outputs[cell["id"]]
    saved = json.dumps(run).encode()
    return [synthetic.submission(master, saved, seed, least_skill=1) for seed in range(size)]
