"""A notebook's cells, read as forgivingly as is safe."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from autograder import limits
from autograder.errors import Refusal


class Ungradable(Exception):
    """The submission gets this status, and no score."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True, eq=False)
class Found:
    """A cell as it was handed in."""

    id: str
    grade_id: str
    kind: str
    source: str
    is_test: bool = False  # by its own metadata
    outputs: tuple[tuple[str, str], ...] = ()  # as saved: each a kind, such as "png", and its content
    attachments: tuple[tuple[str, str, str], ...] = ()  # name, type and data of pasted pictures
    is_answer: bool = False  # by its own metadata
    untouched: bool = False  # a read-only cell just as it was handed out, perhaps by an earlier release

    @property
    def figures(self) -> list[str]:
        return [content for kind, content in self.outputs if kind == "png"]


def _text(value: Any) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else value if isinstance(value, str) else ""
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _pictures(bundle: Any, *types: str) -> list[tuple[str, str]]:
    found = [(kind, _text(_mapping(bundle).get(kind))) for kind in types]
    return [(kind, data) for kind, data in found if re.fullmatch(r"[A-Za-z0-9+/=\n]+", data)]


def _output(output: dict[str, Any]) -> tuple[str, str]:
    if pictures := _pictures(output.get("data"), "image/png"):
        return "png", pictures[0][1]
    if output.get("output_type") == "error":
        kind, text = "error", f"{_text(output.get('ename'))}: {_text(output.get('evalue'))}"
    elif output.get("output_type") == "stream":
        kind, text = "stderr" if output.get("name") == "stderr" else "stdout", _text(output.get("text"))
    else:
        kind, text = "text", _text(_mapping(output.get("data")).get("text/plain"))
    return kind, text[: limits.KEPT_CHARACTERS]


def _is_untouched(cell: dict[str, Any], marks: dict[str, Any]) -> bool:
    """By the checksum that nbgrader gives a read-only cell that is no test. Importing nbgrader is slow."""
    summed = f"{_text(cell.get('source'))}{cell.get('cell_type')}FalseFalseTrue{marks.get('grade_id')}"
    return marks.get("checksum") == hashlib.md5(summed.encode(errors="replace")).hexdigest()


def _found(cell: dict[str, Any]) -> Found:
    marks = _mapping(_mapping(cell.get("metadata")).get("nbgrader"))
    outputs = cell["outputs"] if isinstance(cell.get("outputs"), list) else []
    return Found(
        id=_text(
            cell.get("id") or _mapping(cell.get("metadata")).get("id")
        ),  # Colab keeps it in the metadata
        grade_id=_text(marks.get("grade_id")),
        kind=cell["cell_type"] if cell.get("cell_type") in ("markdown", "raw") else "code",
        source=_text(cell.get("source")),
        is_test=bool(marks.get("grade") and not marks.get("solution")),
        is_answer=bool(marks.get("solution")),
        untouched=_is_untouched(cell, marks),
        outputs=tuple(_output(_mapping(output)) for output in outputs[: limits.KEPT_OUTPUTS]),
        attachments=tuple(
            (_text(name), kind, data)
            for name, bundle in _mapping(cell.get("attachments")).items()
            for kind, data in _pictures(bundle, "image/png", "image/jpeg")
        ),
    )


def _why_not_json(content: bytes, error: Exception) -> str:
    start = content[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start:
        return "is empty"
    if re.search(rb"(?m)^(<<<<<<<|>>>>>>>) ", content):
        return "holds merge conflict markers"
    if isinstance(error, UnicodeDecodeError) and start.startswith(b"{"):
        return "is not saved as UTF-8"
    if start.startswith(b"{"):
        return "is damaged" if content.rstrip().endswith(b"\n}") else "is cut short"
    kinds = {b"<": "an HTML page", b"%PDF": "a PDF", b"PK": "a zip archive"}
    return (
        f"is {next((kind for mark, kind in kinds.items() if start.startswith(mark)), 'text')}, not a notebook"
    )


def read_cells(name: str, content: bytes) -> list[Found]:
    try:
        cells = _mapping(json.loads(content)).get("cells")
    except (ValueError, RecursionError) as error:
        raise Ungradable("unreadable", f"{name} {_why_not_json(content, error)}.") from error
    if not isinstance(cells, list):
        raise Ungradable("unreadable", f"{name} is not a notebook in format 4: it has no list of cells.")
    if len(cells) > limits.CELLS:
        raise Ungradable("unreadable", f"{name} has more than the limit of {limits.CELLS:,} cells.")
    found = [_found(cell) for cell in cells if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in found if cell.kind == "code") > limits.CODE_CHARACTERS:
        limit = limits.CODE_CHARACTERS // limits.MB
        raise Ungradable("unreadable", f"{name} has more than the limit of {limit} MB of code.")
    return found


@lru_cache(maxsize=256)
def squeezed(source: str) -> str:
    """A cell's text without its white space, for telling whether it was edited."""
    return "".join(source.split())


def is_notebook(name: str, content: bytes) -> bool:
    path = PurePosixPath(name)
    if path.name.startswith("._") or {"__MACOSX", ".ipynb_checkpoints"} & set(path.parts):
        return False
    return ".ipynb" in path.name.lower() or bool(
        re.match(rb'.{0,3}\s*\{\s*"(cells|nbformat)"', content[:100])
    )


def master_cells(path: Path) -> list[Found]:
    try:
        return read_cells(f"The master {path.parent.name}/{path.name}", path.read_bytes())
    except Ungradable as error:
        raise Refusal(f"{error} Restore it from a good copy.") from error
