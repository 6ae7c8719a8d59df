"""The work of `autograder grade`: take in a download, grade what has changed, and report on the class."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from autograder.batch import Batch
from autograder.course import Course
from autograder.errors import Refusal
from autograder.export.final import Class, FinalMarks
from autograder.export.lateness import Policy, what_is_needed
from autograder.export.marks import marks_csv
from autograder.gradebook.database import connect
from autograder.grading.isolation.confine import Sandbox, choose_sandbox
from autograder.grading.isolation.launcher import Launcher
from autograder.grading.masters import preload
from autograder.grading.pool import default_jobs
from autograder.grading.single import private_paths
from autograder.lms.intake import collect
from autograder.lms.staging import settle
from autograder.records import Record
from autograder.reports.class_report import write_report
from autograder.reports.feedback import write_feedback


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    scheduler: str | None = None
    unconfined: bool = False
    rescale: bool = False
    csv: bool = False


@dataclass
class Graded:
    records: list[Record]
    graded: int
    unchanged: int
    moved: dict[str, list[str]]  # by student
    report: Path
    csv: str = ""
    notes: Iterable[str] = ()  # on the marks that the CSV leaves empty


def _sandbox(course: Course, submissions: Path | None, options: Options) -> Sandbox:
    if options.unconfined:
        return Sandbox("none")
    private = private_paths(course)
    if options.scheduler:  # each worker refuses if it has no Landlock
        return Sandbox("landlock", tuple(map(str, private)))
    return choose_sandbox([*private, submissions.resolve()] if submissions else private)


def _workers(
    course: Course, name: str, sandbox: Sandbox, scheduler: str | None
) -> AbstractContextManager[Launcher | str]:
    """Started first, so that the students' libraries load while the download and the gradebook are read."""
    return nullcontext(scheduler) if scheduler else closing(Launcher(sandbox, preload(course, name)))


def grade_class(
    course: Course,
    name: str,
    submissions: Path | None,
    options: Options,
    say: Callable[[Iterable[str]], None],
    progress: Callable[[int, int], None],
) -> Graded:
    course.require(name)
    sandbox = _sandbox(course, submissions, options)
    with course.locked(), _workers(course, name, sandbox, options.scheduler) as workers:
        settle(course, name)
        names = {}
        if submissions:
            collected = collect(course, name, submissions)
            names = collected.names
            say([*collected.notes, *(f"Not graded: {line}" for line in collected.unmatched)])
        if not (students := course.students(name)):
            raise Refusal(
                f"Nothing is handed in for {name}. Give a download or a folder: autograder grade {name} PATH"
            )
        policy = Policy(course, name)
        with connect(course) as db:
            jobs = options.jobs or default_jobs()
            batch = Batch(course, name, db, sandbox, workers, jobs, policy, options.rescale)
            graded = batch.run(names, progress)
        final = FinalMarks(Class(course, graded), name, graded)
        records, late = final.records, final.late
        report = write_report(course, name, records)
        done = Graded(records, len(batch.graded), len(students) - len(batch.graded), batch.moved, report)
        if options.csv:
            done.csv, done.notes = marks_csv(records, late), what_is_needed(late)
            for record in records:  # a mark, an extension or a group may have come since its page was written
                if record.status != "missing":
                    write_feedback(course, name, record, late[record.student])
    return done
