"""The pairs as a CSV, and as a page that shows them side by side."""

from pathlib import Path

from autograder.course import Course
from autograder.formats import csv_text, spreadsheet_text
from autograder.reports.pages import write_page
from autograder.similar.pairs import Pair
from autograder.similar.passages import Passage
from autograder.similar.traits import LONGEST

MOST_PAIRS_SHOWN = 200
SLIGHT = 0.05  # a match that is weaker than this is counted, but not shown
SHARED = {
    "code": "rare code",
    "all code": "rare code",
    "prose": "rare wording",
    "word pairs": "most of their code, and rare turns of phrase",
    "result": "the same odd wrong result",
}


def reason(pair: Pair) -> str:
    places: dict[str, dict[str, None]] = {}
    for match in sorted(pair.matches, key=lambda match: pair.student.passages.index(match.ours)):
        if match.strength >= SLIGHT:
            places.setdefault(match.ours.kind, {})[match.ours.title] = None
    sentences = [f"They share {SHARED[kind]} in {', '.join(titles)}." for kind, titles in places.items()]
    return " ".join([*pair.markers, *sentences])


def pairs_csv(pairs: list[Pair]) -> str:
    rows = (map(spreadsheet_text, (pair.student.id, pair.other.id, reason(pair))) for pair in pairs)
    return csv_text([["student", "other", "reason"], *rows])


def _lines(passage: Passage, rare: set[str]) -> list[tuple[str, bool]]:
    """Each line, and whether it holds one of the `rare` traits."""
    marked = set().union(*(passage.traits[trait] for trait in rare))
    lines = passage.text[:LONGEST].rstrip().split("\n")
    return [(line, number in marked) for number, line in enumerate(lines, 1)]


def write_pairs(course: Course, name: str, pairs: list[Pair], summary: list[str]) -> Path:
    return write_page(
        course,
        "similar.html",
        course.records / "reports" / f"{name}-similar.html",
        assignment=name,
        summary=summary,
        pairs=pairs[:MOST_PAIRS_SHOWN],
        more=len(pairs[MOST_PAIRS_SHOWN:]),
        slight=SLIGHT,
        shared=SHARED,
        reason=reason,
        lines=_lines,
    )
