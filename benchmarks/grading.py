"""`autograder grade` beside stock `nbgrader autograde`, on the same synthetic submissions."""

import os
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from unittest.mock import patch

from nbgrader.api import Gradebook

from autograder.limits import ONE_THREAD
from benchmarks.timing import Cost, Row, course_with, right_class, synthetic_class, timed

SAMPLE = 20
TURNS = 3
CLASSES = (
    ("shapes", "right, saved", right_class, (100, 300, 1000)),
    ("shapes", "slips, cleared", synthetic_class, (300,)),
    ("topk", "right, saved", right_class, (100,)),
    ("topk", "slips, cleared", synthetic_class, (100,)),
)

Marks = dict[tuple[str, str], float | None]


def marks(course: Path, name: str) -> Marks:
    with Gradebook(f"sqlite:///{course}/class/gradebook.db") as book:
        submissions = book.assignment_submissions(name)
        return {(s.student_id, g.name): g.auto_score for s in submissions for g in s.notebooks[0].grades}


def stock(folder: Path, name: str, work: list[bytes]) -> tuple[float, float, Marks]:
    """Seconds to start, seconds a submission, and the marks."""
    course = course_with(folder, name, work)
    timed(course, "nbgrader", "generate_assignment", name, "--force")
    seconds = timed(course, "nbgrader", "autograde", name).seconds
    start = timed(course, "nbgrader", "autograde", name).seconds  # with nothing left to do
    return start, (seconds - start) / len(work), marks(course, name)


def _graded(folder: Path, name: str, work: list[bytes], with_memory: bool = False) -> Cost:
    return timed(course_with(folder, name, work), "autograder", "grade", name, with_memory=with_memory)


def _compared(folder: Path, name: str, work: list[bytes], sizes: tuple[int, ...]) -> Iterator[Row]:
    """The graders take turns, so that a slow spell on the machine falls on both."""
    stock_runs, our_seconds = [], defaultdict(list)
    for turn in range(TURNS):
        stock_runs.append(stock(folder / f"stock{turn}", name, work[:SAMPLE]))
        for size in sizes:
            our_seconds[size].append(_graded(folder / f"{size}-{turn}", name, work[:size]).seconds)
    starts, eaches, expected = zip(*stock_runs, strict=True)
    start, each = median(starts), median(eaches)
    with patch.dict(os.environ, ONE_THREAD), ThreadPoolExecutor(2) as pool:
        halves = [pool.submit(stock, folder / f"half{n}", name, work[n:SAMPLE:2]) for n in range(2)]
    shared = sum(half.result()[1] for half in halves) / 4
    for size in sizes:
        megabytes = _graded(course := folder / str(size), name, work[:size], with_memory=True).megabytes
        if not expected[0].items() <= marks(course, name).items():
            raise RuntimeError(f"the two graders disagree on {name}")
        seconds = median(our_seconds[size])
        serial = start + size * each
        yield (
            f"{size:,} of `{name}`",
            f"{seconds:.1f} s",
            f"{megabytes:.0f} MB",
            f"{serial:.0f} s",
            f"{start + size * shared:.0f} s",
            f"{serial / seconds:.0f}×",
        )


def rows(folder: Path) -> Iterator[Row]:
    yield "Class", "Work", "`autograder grade`", "Memory", "Stock", "Stock in two processes", "Speed-up"
    for name, kind, make_class, sizes in CLASSES:
        for row in _compared(folder / f"{name} {kind}", name, make_class(name, max(sizes)), sizes):
            yield kind, *row
