"""Call a student's answer on some inputs, and bring back what happened as plain data.

Nothing here imports torch, so a question that needs only NumPy can be checked without it.
"""

import copy
import numbers
import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from typing import Any

import numpy as np

from coursekit.blame import describe

Probe = Callable[..., Any]
# ("returned", plain data), or ("raised", the exception as `blame.describe` gives it).
Outcome = tuple[str, Any]
PLAIN_TYPES = (int, float, str, bool, type(None))


def plain(value: Any) -> Any:
    """`value` in numbers, strings, containers and arrays. Anything else becomes its type's name."""
    if type(value) in PLAIN_TYPES:
        return value
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        value = value.detach().to_dense()
        return plain((value.double() if value.is_floating_point() else value).numpy(force=True))
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(plain(item) for item in value)
    if isinstance(value, list | range | Iterator):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(plain(item) for item in value)
    if hasattr(type(value), "__array__"):
        array = np.array(np.asarray(value))
        return array if array.ndim and array.dtype.kind in "biufc" else plain(array.tolist())
    if isinstance(value, numbers.Real):
        return float(value)
    return f"<{type(value).__name__} object>"


def as_arguments(case: Any) -> tuple[Any, ...]:
    """A case is a tuple of arguments, or a lone argument."""
    return case if isinstance(case, tuple) else (case,)


@contextmanager
def _own_state() -> Iterator[None]:
    """Gradients are on inside, and the random streams are afterwards as they were."""
    with ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        restore.callback(np.random.set_state, np.random.get_state())
        if torch := sys.modules.get("torch"):
            restore.callback(torch.set_rng_state, torch.get_rng_state())
            restore.enter_context(torch.enable_grad())
        yield


def _call(answer: Any, case: Any, probe: Probe | None) -> Outcome:
    arguments = copy.deepcopy(as_arguments(case))
    random.seed(0)
    np.random.seed(0)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(0)
    try:
        return "returned", plain(probe(answer, *arguments) if probe else answer(*arguments))
    except (Exception, SystemExit) as error:
        return "raised", describe(error)


def attempt(answer: Any, cases: Sequence[Any], probe: Probe | None = None) -> list[Outcome]:
    """The outcome of `answer(*case)`, or of `probe(answer, *case)`, for each case up to the first that fails.

    Every call gets its own copy of the case and freshly seeded global random streams.
    """
    outcomes = []
    with _own_state():
        for case in cases:
            outcomes.append(_call(answer, case, probe))
            if outcomes[-1][0] != "returned":
                break
    return outcomes


def attempt_quietly(answer: Any, cases: Sequence[Any], probe: Probe | None = None) -> list[Outcome]:
    """`attempt`, with prints and warnings dropped: nbgrader fails a test that writes to stderr."""
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        return attempt(answer, cases, probe)
