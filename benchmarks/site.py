"""Building the site, and running each chapter."""

import gzip
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import sync_playwright

from autograder import scaffold
from benchmarks.timing import Cost, Row, timed


def page_weight(page: Path) -> float:
    """Megabytes of all that Chromium fetches for a page, gzipped."""
    fetched: set[str] = set()
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.on("request", lambda request: fetched.add(request.url))
        tab.goto(page.as_uri(), wait_until="networkidle")
    files = {Path(url2pathname(urlsplit(url).path)) for url in fetched if url.startswith("file:")}
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def rows(folder: Path) -> Iterator[Row]:
    scaffold.init(course := folder / "course")

    def build() -> tuple[Cost, list[str]]:
        cost = timed(course, "jupyter-book", "build", ".", "-W", "--keep-going", "--all", with_memory=True)
        return cost, sorted(re.findall(r"book/(\w+) ran in", cost.output))

    yield "Work", "Time", "Memory", "Gzipped page"
    cold, chapters = build()
    yield "Cold build", f"{cold.seconds:.0f} s", f"{cold.megabytes:.0f} MB", ""
    yield "Rebuild, nothing changed", f"{build()[0].seconds:.0f} s", "", ""
    with (course / "book" / "linear.md").open("a", encoding="utf-8") as page:
        page.write("\n```{code-cell}\n1 + 1\n```\n")
    warm, rerun = build()
    if rerun != ["linear"]:
        raise RuntimeError(f"editing one chapter ran {rerun}")
    yield "Rebuild, one chapter's code edited", f"{warm.seconds:.0f} s", "", ""
    site = course / "_build" / "html"
    for name in (name for name in chapters if name != "index"):
        cost = timed(
            site / "downloads" / "book", "jupyter", "execute", f"{name}-chapter.ipynb", with_memory=True
        )
        weight = page_weight(site / "book" / f"{name}.html")
        yield f"Chapter `{name}`", f"{cost.seconds:.0f} s", f"{cost.megabytes:.0f} MB", f"{weight:.2f} MB"
