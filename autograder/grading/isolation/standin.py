"""The student's objects and exceptions, as a hidden test in the judge sees them."""

import builtins
import operator
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import FunctionType
from typing import Any

import cloudpickle

from coursekit import blame


class StandIn:
    """An object in the student's process. Using it forwards the use, and brings back plain data."""

    _request: Callable[..., Any]
    _number: int

    def __init__(self, request: Callable[..., Any], number: int) -> None:
        vars(self).update(_request=request, _number=number)

    def __apply__(self, function: Callable[..., Any], /, *positional: Any, **named: Any) -> Any:
        """`function(the real object, ...)`, run over there."""
        return self._request("call", function, (self, *positional), named)

    def __call__(self, /, *positional: Any, **named: Any) -> Any:
        return self.__apply__(operator.call, *positional, **named)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__name__", "__doc__"):
            raise AttributeError(name)
        return self.__apply__(getattr, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__apply__(setattr, name, value)

    def __getitem__(self, key: Any) -> Any:
        return self.__apply__(operator.getitem, key)

    def __len__(self) -> int:
        return int(self.__apply__(len))

    def __bool__(self) -> bool:
        return self.__apply__(bool) is True

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self.__apply__(list)))

    def __next__(self) -> Any:
        return self.__apply__(next)

    def __contains__(self, item: Any) -> bool:
        return self.__apply__(operator.contains, item) is True

    def __repr__(self) -> str:
        return str(self.__apply__(repr))

    def __str__(self) -> str:
        return str(self.__apply__(str))

    def __deepcopy__(self, memo: object) -> "StandIn":
        return self


_pickled = cache(cloudpickle.dumps)


def _is_plain_tensor(value: Any) -> bool:
    """Whether an array of its numbers says all that there is to say of it."""
    torch = sys.modules.get("torch")
    if not torch or type(value) is not torch.Tensor or value.layout != torch.strided:
        return False
    in_numpy = value.dtype in (torch.float32, torch.float64, torch.int64, torch.bool)
    return in_numpy and value.is_contiguous() and value._base is None and not vars(value)


class Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Pickling a function by value is slow, and one that lives in a module of ours never changes."""
        ours = type(value) is FunctionType and str(value.__module__).startswith("autograder.")
        if ours and getattr(sys.modules[value.__module__], value.__qualname__, None) is value:
            return pickle.loads, (_pickled(value),)
        if _is_plain_tensor(value):  # PyTorch's own way is ten times as slow
            tensor = partial(sys.modules["torch"].tensor, requires_grad=value.requires_grad)
            return tensor, (value.numpy(force=True),)
        return super().reducer_override(value)

    def persistent_id(self, value: Any) -> int | None:
        if type(value).__name__ == "Tensor":  # a result of theirs goes back as itself, with its graph
            value = getattr(value, "original", value)
        return value._number if type(value) is StandIn else None


def as_exception(builtin: str, fields: dict[str, Any]) -> Exception:
    """The same built-in kind of exception, so that a test can expect a ValueError."""
    kind: Any = getattr(builtins, builtin, None)
    usable = isinstance(kind, type) and issubclass(kind, Exception) and kind is not ExceptionGroup
    error: Exception = kind.__new__(kind) if usable else RuntimeError()
    error.args = (str(fields.get("message")),)
    vars(error)["advice"] = {
        "sentence": blame.sentence(fields, inputs_are_secret=True),
        "blank": blame.is_blank(fields),
    }
    return error
