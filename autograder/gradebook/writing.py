"""Store an assignment's cells and each student's result, keeping manual marks on unchanged answers."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from autograder.course import Course
from autograder.files import write_whole
from autograder.gradebook import manual
from autograder.gradebook.database import put, transaction
from autograder.gradebook.given import Given
from autograder.gradebook.rubrics import in_masters, with_changes
from autograder.grading.model import Assignment, Cell, Result

CELL_TABLES = {"GradeCell": "grade_cells", "TaskCell": "task_cells", "SolutionCell": "solution_cells"}


def _types(cell: Cell) -> Iterator[str]:
    if cell.points is not None:
        yield "TaskCell" if cell.role == "task" else "GradeCell"
    if cell.role == "answer":
        yield "SolutionCell"


def enrol(db: sqlite3.Connection, names: dict[str, str]) -> None:
    """Add students, with their display names where the gradebook has none."""
    with transaction(db):
        db.executemany("INSERT OR IGNORE INTO student (id) VALUES (?)", [[student] for student in names])
        db.executemany(
            "UPDATE student SET last_name = ? WHERE id = ? AND first_name IS NULL AND last_name IS NULL",
            [[name, student] for student, name in names.items() if name],
        )


def _drop_scores(db: sqlite3.Connection, name: str, student: str) -> None:
    """nbgrader's tables cannot say "no score", except by having no submission. An extension must stay."""
    submission = """SELECT sa.id FROM submitted_assignment sa JOIN assignment a ON a.id = sa.assignment_id
        WHERE a.name = ? AND sa.student_id = ?"""
    notebooks = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({submission})"
    for statement in (
        f"DELETE FROM grade WHERE notebook_id IN ({notebooks})",
        f"DELETE FROM comment WHERE notebook_id IN ({notebooks})",
        f"DELETE FROM submitted_notebook WHERE assignment_id IN ({submission})",
        f"DELETE FROM submitted_assignment WHERE extension IS NULL AND id IN ({submission})",
    ):
        db.execute(statement, [name, student])


def withdraw(db: sqlite3.Connection, course: Course, name: str, student: str) -> None:
    """Drop the result of work that has gone. Its manual marks return if it does."""
    with transaction(db):
        manual.remember(db, course, name, student, Result("missing"))
        _drop_scores(db, name, student)
        db.execute("DELETE FROM autograder_result WHERE assignment = ? AND student = ?", [name, student])
        (course.folder("feedback", name, student) / "feedback.html").unlink(missing_ok=True)


class Writer:
    """Brings the gradebook's idea of an assignment up to date, then stores results for it."""

    def __init__(self, db: sqlite3.Connection, course: Course, assignment: Assignment, rescale: bool) -> None:
        """With `rescale`, a manual mark is scaled in proportion when its cell's points have changed."""
        self.db, self.course, self.name, self.rescale = db, course, assignment.name, rescale
        self.rubrics = in_masters(course, self.name)
        self.notebooks: dict[str, str] = {}
        self.cells: dict[str, tuple[str, str, str]] = {}  # by row id: notebook, grade id and type
        with transaction(db):
            known = db.execute("SELECT id FROM assignment WHERE name = ?", [self.name]).fetchone()
            course_id = put(db, "course", {"id": course.id})
            self.id = known[0] if known else put(db, "assignment", {"name": self.name}, course_id=course_id)
            for notebook in assignment.notebooks:
                kernel = json.dumps(notebook.metadata.get("kernelspec", {}))
                row = put(
                    db, "notebook", {"name": notebook.name, "assignment_id": self.id}, kernelspec=kernel
                )
                self.notebooks[notebook.name] = row
                db.execute("DELETE FROM source_cell WHERE notebook_id = ?", [row])
                for cell in notebook.cells:
                    if cell.role != "free":
                        self._put_cell(notebook.name, cell)
            self._drop_what_the_master_lost()

    def _put_cell(self, notebook: str, cell: Cell) -> None:
        key = {"name": cell.grade_id, "notebook_id": self.notebooks[notebook]}
        kind = "code" if cell.kind == "code" else "markdown"
        marks = cell.metadata["nbgrader"]
        locked = cell.role != "answer" and bool(marks.get("grade") or marks.get("locked"))
        put(
            self.db,
            "source_cell",
            key,
            cell_type=kind,
            locked=locked,
            source=cell.source,
            checksum=marks.get("checksum"),
        )
        for row_type in _types(cell):
            row = put(self.db, "base_cell", {**key, "type": row_type})
            graded = {} if row_type == "SolutionCell" else {"max_score": cell.points, "cell_type": kind}
            put(self.db, CELL_TABLES[row_type], {"id": row}, **graded)
            self.cells[row] = notebook, cell.grade_id, row_type

    def _column(self, query: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.db.execute(query, parameters)]

    def _drop_what_the_master_lost(self) -> None:
        notebooks = set(self._column("SELECT id FROM notebook WHERE assignment_id = ?", self.id))
        cells = {
            cell
            for row in notebooks
            for cell in self._column("SELECT id FROM base_cell WHERE notebook_id = ?", row)
        }
        if lost := [[cell] for cell in cells - self.cells.keys()]:
            for student in self._column(
                "SELECT student_id FROM submitted_assignment WHERE assignment_id = ?", self.id
            ):
                manual.remember(self.db, self.course, self.name, student, Result("graded"))
            for table in ("grade", "comment"):
                self.db.executemany(f"DELETE FROM {table} WHERE cell_id = ?", lost)
            for table in (*CELL_TABLES.values(), "base_cell"):
                self.db.executemany(f"DELETE FROM {table} WHERE id = ?", lost)
        for row in notebooks - set(self.notebooks.values()):
            for table, column in (
                ("source_cell", "notebook_id"),
                ("submitted_notebook", "notebook_id"),
                ("notebook", "id"),
            ):
                self.db.execute(f"DELETE FROM {table} WHERE {column} = ?", [row])

    def save(
        self, student: str, result: Result, fingerprint: tuple[str, str], timestamp: datetime | None
    ) -> None:
        """Call inside a transaction. `timestamp` is in UTC."""
        manual.remember(self.db, self.course, self.name, student, result)
        rubrics = with_changes(self.db, self.name, self.rubrics)  # a marker may change them while we grade
        kept = manual.recall(self.db, self.name, student, result, rubrics, self.rescale)
        for question in result.questions:
            for mark in question.marks:
                given = kept.get(cell := f"{question.notebook}/{mark.grade_id}")
                if given and given.out_of != mark.points:  # nobody knows what it would be out of this
                    mark.auto, mark.earlier = None, f"{given.score:g} of {given.out_of:g}"
                    kept[cell] = replace(given, score=None)
        folder = self.course.folder("autograded", self.name, student)
        for name in self.notebooks:
            if name in result.notebooks:
                write_whole(folder / f"{name}.ipynb", result.notebooks[name])
            else:
                (folder / f"{name}.ipynb").unlink(missing_ok=True)
        detail = {
            "notes": result.notes,
            "questions": result.questions,
            "digests": result.digests,
            "attention": result.attention,
        }
        self.db.execute(
            "INSERT OR REPLACE INTO autograder_result VALUES (?, ?, ?, ?, ?, ?)",
            [self.name, student, *fingerprint, result.status, json.dumps(detail, default=vars)],
        )
        stamp = timestamp and timestamp.strftime("%Y-%m-%d %H:%M:%S.%f")
        key = {"assignment_id": self.id, "student_id": student}
        submission = put(self.db, "submitted_assignment", key, timestamp=stamp)
        self.db.execute(
            "DELETE FROM autograder_grounds WHERE assignment = ? AND student = ?", [self.name, student]
        )
        if result.status == "graded":
            self._put_marks(submission, result, kept)
            for cell, given in kept.items():
                manual.put_grounds(self.db, self.name, student, cell, given)
        else:
            _drop_scores(self.db, self.name, student)

    def _put_marks(self, submission: str, result: Result, kept: dict[str, Given]) -> None:
        db = self.db
        rows = {
            name: put(db, "submitted_notebook", {"notebook_id": row, "assignment_id": submission})
            for name, row in self.notebooks.items()
        }
        db.execute(
            "UPDATE submitted_notebook SET flagged = 0 WHERE assignment_id = ? AND flagged IS NULL",
            [submission],
        )
        scores = {(q.notebook, mark.grade_id): mark.auto for q in result.questions for mark in q.marks}
        blank = {(q.notebook, q.grade_id) for q in result.questions if not q.attempted}
        for cell, (notebook, grade_id, row_type) in self.cells.items():
            given = kept.get(f"{notebook}/{grade_id}", Given())
            key = {"cell_id": cell, "notebook_id": rows[notebook]}
            if row_type != "SolutionCell":
                auto = scores[notebook, grade_id]
                unmarked = auto is None and given.score is None
                put(
                    db,
                    "grade",
                    key,
                    auto_score=auto,
                    manual_score=given.score,
                    extra_credit=given.extra_credit,
                    needs_manual_grade=unmarked,
                )
            if row_type != "GradeCell":
                automatic = "No response." if (notebook, grade_id) in blank else None
                put(db, "comment", key, auto_comment=automatic, manual_comment=given.comment)
