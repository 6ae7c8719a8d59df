"""What `autograder similar` finds in classes of model-written solutions, with one copy planted at a time.

In `benchmarks/solvers/NAME`, `NN.toml` holds the answers of one solver, who saw only the handout.
`NN-disguised.toml` and `NN-rewritten.toml` are copies of it, by models that had not seen the detector.
"""

import ast
import random
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.course import Course
from autograder.grading import masters
from autograder.similar import passages
from autograder.similar.pairs import find_pairs
from autograder.similar.passages import Author
from autograder.synthetic import with_answers
from benchmarks.timing import ROOT, Row, course_with, notebooks, timed

SOLVERS = ROOT / "benchmarks" / "solvers"
TUNED_ON = 38  # the thresholds were chosen on the solvers up to this one, and on their copies

Answers = dict[str, str]


def read(path: Path) -> Answers:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def notebook(name: str, answers: Answers) -> bytes:
    return with_answers(notebooks(name)[1], answers)


def renamed(source: str) -> str:
    """With new names for its variables, a new layout and no comments."""
    nodes = list(ast.walk(tree := ast.parse(source)))
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    assigned = sorted({node.id for node in variables if isinstance(node.ctx, ast.Store)} - parameters)
    for node in variables:
        node.id = f"value{assigned.index(node.id)}" if node.id in assigned else node.id
    return ast.unparse(tree)


def copies(path: Path) -> Iterator[tuple[str, Answers]]:
    original = read(path)
    code = {key: renamed(text) for key, text in original.items() if not key.startswith("written")}
    yield "Whole notebook, renamed and reformatted by a script", original | code
    for kind, words in [("disguised", "Whole notebook, disguised"), ("rewritten", "Rewritten, some in part")]:
        if (copy := path.with_stem(f"{path.stem}-{kind}")).exists():
            yield f"{words} by a model", read(copy)
    yield "Code alone, renamed and reformatted by a script", code


def judged(name: str) -> Iterator[tuple[str, bool, bool]]:
    """For each pair: its kind, whether it is reported, and whether the tuning never saw it."""
    course = Course(ROOT)
    assignment = masters.load_assignment(course, name)
    handout = passages.handed_out(assignment, {})

    def author(who: str, answers: Answers) -> Author:
        return Author(who, passages.handed_in({f"{name}.ipynb": notebook(name, answers)}, {}, assignment))

    paths = sorted((SOLVERS / name).glob("[0-9][0-9].toml"))
    solvers = [author(path.stem, read(path)) for path in paths]
    master = Author(
        "master", passages.handed_in(masters.model_solution(course, name), {}, assignment), "master"
    )
    reported = {(pair.student, pair.other) for pair in find_pairs([*solvers, master], handout)}
    for number, solver in enumerate(solvers):
        for other in [*solvers[number + 1 :], master]:
            fresh = any(each.id.isdigit() and int(each.id) > TUNED_ON for each in (solver, other))
            yield "Independent pair", (solver, other) in reported, fresh
    for path, solver in zip(paths, solvers, strict=True):
        for kind, answers in copies(path):
            copier = author("copier", answers)
            pairs = find_pairs([*solvers, copier, master], handout)
            found = any((pair.student, pair.other) == (solver, copier) for pair in pairs)
            yield kind, found, int(solver.id) > TUNED_ON


def large_class(name: str, size: int) -> list[bytes]:
    """Synthetic students, who take each answer from a solver at random."""
    rng, solvers = random.Random(0), [read(path) for path in sorted((SOLVERS / name).glob("*.toml"))]
    return [notebook(name, {key: rng.choice(solvers)[key] for key in solvers[0]}) for _ in range(size)]


def rows(folder: Path) -> Iterator[Row]:
    yield "Case", "Reported", "Of those not used in tuning"
    outcomes = Counter(outcome for path in sorted(SOLVERS.iterdir()) for outcome in judged(path.name))

    def share(kind: str, *fresh: bool) -> str:
        found, missed = (sum(outcomes[kind, hit, each] for each in fresh) for hit in (True, False))
        return f"{found} of {found + missed}" if found + missed else ""

    for kind in dict.fromkeys(kind for kind, _, _ in outcomes):
        yield kind, share(kind, True, False), share(kind, True)
    for size in (30, 1000):
        course = course_with(folder / str(size), "topk", large_class("topk", size))
        yield (
            f"Time for {size:,} of `topk`",
            f"{timed(course, 'autograder', 'similar', 'topk').seconds:.1f} s",
            "",
        )
