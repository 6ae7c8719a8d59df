"""Run the stale chapters, several at once, into the cache that MyST-NB then reads.

That cache notices a change to a chapter's cells but not to the `coursekit` that they import. So each entry
also records a digest of the kit, and is stale when that differs.
"""

import gc
import hashlib
import os
import re
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from book_kit import kit_files_for, kit_folder
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_cache.executors.utils import ExecutionResult, single_nb_execution
from myst_nb.core.read import create_nb_reader
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.logging import getLogger
from traitlets.config import Config

from coursekit.pictures import SITE_BUILD

MOST_AT_ONCE = 4  # a chapter may hold up to 2 GB
logger = getLogger(__name__)


class ChapterFailed(SphinxError):
    category = "A chapter's code failed"


def kit_digest(code: str, kit: Path) -> str:
    """A hash of the kit, less the modules of `figures` that neither `code` nor the ones it uses ever name."""
    files, unused = kit_files_for(code, kit), set(kit.glob("figures/[!_]*.py"))
    while named := {path for path in unused if re.search(rf"\b{path.stem}\b", code)}:
        unused -= named
        code = " ".join(path.read_text("utf-8") for path in named)
    return hashlib.sha256(b"".join(path.read_bytes() for path in files if path not in unused)).hexdigest()


def code_of(notebook: NotebookNode) -> str:
    return " ".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def read_notebook(env: Any, page: str) -> NotebookNode | None:
    """The page's cells, without outputs, or None if it is plain Markdown."""
    path = Path(env.doc2path(page))
    text = path.read_text("utf-8-sig")
    reader = create_nb_reader(str(path), env.myst_config, env.mystnb_config, text)
    return reader.read(text) if reader else None


def execute(notebook: NotebookNode, timeout: int) -> ExecutionResult:
    with TemporaryDirectory() as folder:
        # Sockets in a private folder, where there are such, so that kernels cannot race for a port.
        sockets = {"transport": "ipc", "ip": f"{folder}/kernel"} if os.name == "posix" else {}
        return single_nb_execution(notebook, folder, timeout, False, config=Config(KernelManager=sockets))


def is_cached(cache: Any, notebook: NotebookNode, digest: str) -> bool:
    try:
        return cache.match_cache_notebook(notebook).data.get("kit") == digest
    except KeyError:
        return False


def run_stale_pages(app: Sphinx, env: Any, *_: set[str]) -> list[str]:
    """Fill the cache, and return the pages that Sphinx last read with another kit."""
    if env.mystnb_config.execution_mode != "cache":
        return []
    cache = get_cache(env.mystnb_config.execution_cache_path)
    notebooks = {page: notebook for page in sorted(env.found_docs) if (notebook := read_notebook(env, page))}
    digests = {page: kit_digest(code_of(notebook), kit_folder(app)) for page, notebook in notebooks.items()}
    failures = []
    with ThreadPoolExecutor(min(MOST_AT_ONCE, os.cpu_count() or 1)) as pool:
        runs = {
            pool.submit(execute, notebook, env.mystnb_config.execution_timeout): page
            for page, notebook in notebooks.items()
            if not is_cached(cache, notebook, digests[page])
        }
        for run in as_completed(runs):
            page, result = runs[run], run.result()
            if result.err:
                failures.append(f"{page}: {result.err}")
                continue
            logger.info(f"{page} ran in {result.time:.1f} s")
            data = {"execution_seconds": result.time, "kit": digests[page]}
            bundle = CacheBundleIn(result.nb, str(env.doc2path(page)), data=data)
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
    if failures:
        raise ChapterFailed("\n".join(failures))
    before, env.kit_digests = getattr(env, "kit_digests", {}), digests
    return [page for page in digests if digests[page] != before.get(page)]


def setup(app: Sphinx) -> None:
    gc.set_threshold(200_000)  # A page is many objects and little garbage: this saves a third of a rebuild.
    # The kernels inherit these. With one thread each they share the cores evenly.
    os.environ.update({SITE_BUILD: "1", "OMP_NUM_THREADS": "1"})
    app.connect("env-get-outdated", run_stale_pages)
