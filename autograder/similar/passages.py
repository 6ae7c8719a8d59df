"""Take from each submission the passages that are compared: code, prose and wrong results."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from autograder.grading.model import Assignment, Notebook
from autograder.grading.reading.choosing import choose
from autograder.grading.reading.elsewhere import comments_and_strings
from autograder.grading.reading.rebuild import Rebuilder
from autograder.notebooks.cells import Found
from autograder.records import Record
from autograder.similar import traits

Kind = Literal["code", "all code", "prose", "word pairs", "result"]
RUN_OF_WORDS: dict[Kind, int] = {"prose": 4, "word pairs": 2}  # only the shorter run survives rewording
FEWEST_ANSWERS = 5  # for a notebook's code to be compared as a whole too
# What feedback says of a wrong result when it finds no slip of sign, factor, order or shape in it.
UNEXPLAINED = re.compile(r"too (large|small)[.,]")
# Different slips often give the same small number, so the wrong result must have three digits in a row.
DISTINCTIVE = re.compile(r"(?s)\n# .*\d(\.?\d){2}.*\n# It should")


@dataclass(eq=False)
class Passage:
    kind: Kind
    title: str
    text: str
    parts: tuple["Passage", ...] = ()  # if it is those passages, with a blank line after each

    @cached_property
    def traits(self) -> traits.Traits:
        if self.kind == "result":
            return {self.text: set()}
        if self.kind == "all code":
            return traits.joined((part.traits, part.text.count("\n") + 2) for part in self.parts)
        if self.kind == "code":
            return traits.of_code(self.text)
        return traits.of_prose(self.text, RUN_OF_WORDS[self.kind])


@dataclass(eq=False)
class Author:
    id: str
    passages: list[Passage]
    origin: Literal["class", "earlier", "master"] = "class"
    name: str = ""
    markers: list[str] = field(default_factory=list)


def _of_notebook(notebook: Notebook, cells: list[Found]) -> Iterator[Passage]:
    own: dict[str, list[str]] = {"code": [], "markdown": [], "raw": []}
    for step in Rebuilder(notebook, cells, []).steps([]):
        if step.cell and step.role == "answer" and step.kind == "code":
            yield Passage("code", step.cell.label, step.source)
        elif step.cell and step.role == "answer":
            yield Passage("prose", step.cell.label, step.source)
            yield Passage("word pairs", step.cell.label, step.source)
        elif not step.trusted and not (step.found and step.found.untouched):
            own[step.kind].append(step.source)
    yield Passage("code", "other cells", "\n\n".join(own["code"]))
    yield Passage("prose", "other cells", "\n\n".join(own["markdown"] + own["raw"]))


def handed_in(files: dict[str, bytes], saved: dict[str, float], assignment: Assignment) -> list[Passage]:
    """The answers as the grader finds them. Raises `Ungradable` where it would."""
    chosen = choose(files, saved, assignment, [])
    passages = [
        passage
        for notebook in assignment.notebooks
        if notebook.name in chosen
        for passage in _of_notebook(notebook, chosen[notebook.name][1])
    ]
    for name in sorted(assignment.editable & files.keys()):
        passages.append(Passage("code", name, files[name].decode(errors="replace")))
    given = "\n".join(cell.handed_out for notebook in assignment.notebooks for cell in notebook.cells)
    code = tuple(each for each in passages if each.kind == "code" and each.text not in given)
    comments = (text for each in code for text in comments_and_strings(each.text) if text not in given)
    passages.append(Passage("prose", "the comments", "\n".join(comments)))
    if len(code) >= FEWEST_ANSWERS:
        passages.append(
            Passage("all code", "all their answers", "\n\n".join(each.text for each in code), code)
        )
    return passages


def handed_out(assignment: Assignment, files: dict[str, bytes]) -> list[Passage]:
    """What everyone was given. `files` are those that students edit."""
    cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
    texts = [cell.handed_out for cell in cells] + [text.decode(errors="replace") for text in files.values()]
    code = tuple(Passage("code", "", text) for text in texts)
    prose = [Passage(kind, "", text) for kind in RUN_OF_WORDS for text in texts]
    return [*code, Passage("all code", "", "", code), *prose]


def odd_results(record: Record) -> Iterator[Passage]:
    """Wrong results on the practice cases that are no known mistake, and no simple slip either."""
    for question in record.questions:
        advice = [mark.advice for mark in question.marks if mark.advice and mark.advice.example]
        if advice and all(not each.named and UNEXPLAINED.search(each.sentence) for each in advice):
            examples = dict.fromkeys(each.example for each in advice)
            if any(map(DISTINCTIVE.search, examples)):
                yield Passage("result", f"“{question.title}”", "\n\n".join(examples))
