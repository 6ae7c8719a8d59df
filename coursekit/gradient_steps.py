"""Tell training from a closed form, where the two would give the same model."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, Self
from unittest.mock import patch

import torch
from torch.overrides import TorchFunctionMode, _get_current_function_mode

PRODUCTS = ("linear", "matmul", "mm", "addmm", "einsum")
FEWEST_PASSES, FEWEST_PRODUCTS = 10, 100
LEAST_FALL = 1.2  # the first loss over the last ones; batches alone make it vary by a few per cent


def _hold_gradients(outputs: Iterable[torch.Tensor]) -> bool:
    """Whether every weight that `outputs` depend on already has a gradient other than zero."""
    waiting: list[Any] = [output.grad_fn for output in outputs]
    seen = set()
    while waiting:
        if (node := waiting.pop()) is not None and node not in seen:
            seen.add(node)
            waiting += [earlier for earlier, _ in node.next_functions]
    gradients = [node.variable.grad for node in seen if hasattr(node, "variable")]
    return bool(gradients) and all(gradient is not None and gradient.any() for gradient in gradients)


class _Products(TorchFunctionMode):
    count = 0

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, positional: Any = (), named: Any = None
    ) -> Any:
        self.count += getattr(function, "__name__", "") in PRODUCTS
        return function(*positional, **(named or {}))


class GradientSteps:
    """Watches the PyTorch calls in a `with` block. Afterwards it is true if they trained something.

    That means a run of backward passes whose loss fell, with any optimiser or none. Gradients that are worked
    out by hand make no backward pass, so a long run of matrix products counts too.

    It also notes whether the gradients were `never_cleared`, which can explain a run that went wrong.
    """

    def __init__(self) -> None:
        # The outputs of every pass, of those that build no further graph, and of those that fill `.grad`.
        self._every_pass: list[float] = []
        self._final_passes: list[float] = []
        self._adding_passes: list[float] = []
        self._products = _Products()
        self._passes_on_old_gradients = 0
        self._watching, self._counting = ExitStack(), ExitStack()

    def __enter__(self) -> Self:
        # `backward` and `grad` both end in the first of these, however they were imported.
        run_pass, backward = vars(torch.autograd)["_engine_run_backward"], torch.Tensor.backward

        def note_and_run(outputs: Sequence[torch.Tensor], *positional: Any, **named: Any) -> Any:
            _, _, builds_graph, *_ = positional
            if torch._C._current_graph_task_id() == -1:  # checkpointing starts a pass inside another
                with suppress(RuntimeError):  # under `vmap`, an output cannot be read as one number
                    self._note_pass(outputs, builds_graph, named["accumulate_grad"])
            return run_pass(outputs, *positional, **named)

        def stop_counting(loss: torch.Tensor, *positional: Any, **named: Any) -> Any:
            """Products no longer matter, and counting them would slow the training by a third."""
            if _get_current_function_mode() is self._products:
                self._counting.close()
            return backward(loss, *positional, **named)

        self._watching.enter_context(patch.object(torch.autograd, "_engine_run_backward", note_and_run))
        self._watching.enter_context(patch.object(torch.Tensor, "backward", stop_counting))
        self._watching.enter_context(self._counting).enter_context(self._products)
        return self

    def __exit__(self, *_: object) -> None:
        self._watching.close()

    def _note_pass(self, outputs: Sequence[torch.Tensor], builds_graph: bool, adds: bool) -> None:
        value = sum(output.detach().sum().item() for output in outputs)
        self._every_pass.append(value)
        if not builds_graph:
            self._final_passes.append(value)
        if adds:
            # After the first pass, one that starts afresh settles the matter, and we stop looking.
            if self._passes_on_old_gradients == len(self._adding_passes) - 1:
                self._passes_on_old_gradients += _hold_gradients(outputs)
            self._adding_passes.append(value)

    @property
    def losses(self) -> list[float]:
        """The loss at each step, without the passes that only worked out a Jacobian for a penalty."""
        runs = (self._adding_passes, self._final_passes)
        return next((run for run in runs if len(run) >= FEWEST_PASSES), self._every_pass)

    @property
    def never_cleared(self) -> bool:
        """Whether there was a run of backward passes, each of which added to what the one before had left."""
        passes = len(self._adding_passes)
        return passes >= FEWEST_PASSES and self._passes_on_old_gradients == passes - 1

    def __bool__(self) -> bool:
        if not self.losses:
            return self._products.count >= FEWEST_PRODUCTS
        last = self.losses[-5:]
        return len(self.losses) >= FEWEST_PASSES and self.losses[0] > LEAST_FALL * sum(last) / len(last)
