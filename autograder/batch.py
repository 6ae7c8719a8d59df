"""Grade a class: find what changed, send it to the graders, and record each result as it comes."""

import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from autograder.course import Course
from autograder.export.lateness import Policy
from autograder.gradebook.database import transaction
from autograder.gradebook.reading import Fingerprint, fingerprints, read_record, read_records
from autograder.gradebook.writing import Writer, enrol, withdraw
from autograder.grading import masters
from autograder.grading.cluster import cluster_pool
from autograder.grading.isolation.confine import Sandbox
from autograder.grading.isolation.launcher import Launcher
from autograder.grading.model import Assignment, Result
from autograder.grading.pool import Submit, local_pool
from autograder.grading.reading.folders import Work, read_work
from autograder.grading.reading.markers import master_markers
from autograder.grading.trial import has_full_marks, require_full_marks
from autograder.grading.versions import full_version
from autograder.records import SCORED, Record
from autograder.reports.feedback import write_feedback


def moves(old: Record, new: Record) -> list[str]:
    """Each way in which a student's marks differ from before."""
    if old.status == "missing" or old.status == new.status not in SCORED:
        return []
    if old.status not in SCORED or new.status not in SCORED:
        before, after = (f"{r.score:g} points" if r.status in SCORED else r.status for r in (old, new))
        return [f"{before} → {after}"]
    was, now = (
        {
            (q.notebook, m.grade_id): "to mark" if m.score is None else f"{m.score:g}"
            for q in r.questions
            for m in q.marks
        }
        for r in (old, new)
    )
    changed = (key for key in was | now if was.get(key) != now.get(key))
    return [f"{key[1]} {was.get(key, 'new')} → {now.get(key, 'removed')}" for key in changed]


@dataclass
class Batch:
    """One run of `grade`. The caller holds the course's lock."""

    course: Course
    name: str
    db: sqlite3.Connection
    sandbox: Sandbox
    workers: Launcher | str  # or the address of a Dask scheduler
    jobs: int
    policy: Policy
    rescale: bool = False  # see `Writer`
    graded: set[str] = field(default_factory=set)
    moved: dict[str, list[str]] = field(default_factory=dict)
    version: str = field(init=False)

    def __post_init__(self) -> None:
        self.version = full_version(self.course, self.name)

    def run(self, names: dict[str, str], progress: Callable[[int, int], None]) -> list[Record]:
        students = self.course.students(self.name)
        enrol(self.db, dict.fromkeys(students, "") | names)
        records = {record.student: record for record in read_records(self.db, self.name)}
        for student in records.keys() - set(students):
            if records[student].status != "missing":
                withdraw(self.db, self.course, self.name, student)
                self.moved[student] = moves(records[student], Record(student, "missing"))
        known = fingerprints(self.db, self.name)
        if stale := [s for s in students if self._is_stale(records[s], known.get(s))]:
            progress(0, len(stale))
            self._grade(stale, progress)
        return read_records(self.db, self.name) if stale or self.moved else list(records.values())

    def _is_stale(self, record: Record, known: Fingerprint | None) -> bool:
        work = read_work(self.course, self.name, record.student)
        return (
            known != Fingerprint(self.version, work.content, intact=True)
            or not (self.course.folder("feedback", self.name, record.student) / "feedback.html").exists()
            or (self.rescale and any(mark.earlier for mark in record.marks))
        )

    @contextmanager
    def _graders(self, count: int) -> Iterator[tuple[Assignment, Submit, int]]:
        """The assignment, a way to submit work on it, and how much is graded at once."""
        assignment, jobs = masters.load_assignment(self.course, self.name), min(self.jobs, count + 1)
        if isinstance(self.workers, Launcher):
            with local_pool(assignment, self.workers, jobs) as submit:
                yield assignment, submit, jobs
        else:
            with cluster_pool(assignment, self.sandbox, self.workers) as (submit, jobs):
                yield assignment, submit, jobs

    def _grade(self, students: list[str], progress: Callable[[int, int], None]) -> None:
        """Nothing is stored until the model has passed. It tries first with no cell that only displays."""
        model = masters.model_solution(self.course, self.name)
        with self._graders(len(students)) as (assignment, submit, jobs):
            trial = submit(model, displays="none")
            results = self._results(students, partial(submit, displays="unsaved"), jobs)
            first = next(results)  # so that no grader is idle during the trial
            if not has_full_marks(trial.result()):
                require_full_marks(self.name, submit(model).result(), self.sandbox)
                results = self._results(students, submit, jobs)
                first = next(results)
            writer = Writer(self.db, self.course, assignment, self.rescale)
            for work, result in chain([first], results):
                result.attention += master_markers(work.files, assignment)
                self._record(writer, work, result)
                progress(len(self.graded), len(students))

    def _results(self, students: list[str], submit: Submit, jobs: int) -> Iterator[tuple[Work, Result]]:
        """In the order in which they finish. Only a few submissions are in memory at a time."""
        running: dict[Future[Result], Work] = {}
        waiting = students[::-1]
        while waiting or running:
            while waiting and len(running) < 2 * jobs:
                work = read_work(self.course, self.name, waiting.pop())
                future = Future[Result]() if work.result else submit(work.files, saved=work.saved)
                if work.result:
                    future.set_result(work.result)
                running[future] = work
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def _record(self, writer: Writer, work: Work, result: Result) -> None:
        with transaction(self.db):
            old = read_record(self.db, self.name, work.student)
            writer.save(work.student, result, (self.version, work.content), work.submitted_at)
            new = read_record(self.db, self.name, work.student)
            # Before the commit, so that no result lacks its page.
            write_feedback(self.course, self.name, new, self.policy.of(new))
        self.graded.add(work.student)
        if changes := moves(old, new):
            self.moved[work.student] = changes
