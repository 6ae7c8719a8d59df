"""The folder in which a hidden test runs."""

import os
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from autograder.files import write_whole
from autograder.grading.isolation.session import Session


class TestFolder:
    """A test and the student's code see each other's files, as they do under nbgrader.

    The assignment's own files are the exception. A test reads copies of those, which no student can touch.
    """

    def __init__(self, path: Path, files: dict[str, bytes]) -> None:
        self.path = path
        self.shared_with: Path | None = None
        self.own = {str(path / part) for name in files for part in (Path(name), *Path(name).parents)}
        for name, content in files.items():
            write_whole(path / name, content)

    def _share(self, ours: Path, theirs: Path) -> None:
        """Move what the test made into the student's folder, and link to all that is there."""
        unlinked = set(os.listdir(theirs))  # noqa: PTH208 (this runs around every call, and must be quick)
        for entry in list(os.scandir(ours)):
            is_there = entry.name in unlinked
            unlinked.discard(entry.name)
            if entry.is_symlink():
                if not is_there:
                    (ours / entry.name).unlink()
            elif entry.path not in self.own:
                shutil.move(entry.path, theirs / entry.name)
                unlinked.add(entry.name)
            elif entry.is_dir() and (theirs / entry.name).is_dir():
                self._share(ours / entry.name, theirs / entry.name)
        for name in unlinked:
            (ours / name).symlink_to(theirs / name)

    def _clear(self) -> None:
        """One student's test must not find what another's left."""
        for folder in filter(Path.is_dir, {self.path, *map(Path, self.own)}):
            for path in [path for path in folder.iterdir() if str(path) not in self.own]:
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    @contextmanager
    def entered(self, session: Session) -> Iterator[None]:
        if self.shared_with != session.scratch:
            self._clear()
            self.shared_with = session.scratch
        session.around_request = lambda: self._share(self.path, session.scratch)
        try:
            with chdir(self.path):
                yield
            session.around_request()
        except BaseException:
            self.shared_with = None  # or a file that the test left would replace the student's later one
            raise
        finally:
            session.around_request = None
