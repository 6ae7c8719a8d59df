"""The traits of a piece of code or prose: small parts that survive renaming, reformatting and reordering."""

import ast
import builtins
import re
from collections.abc import Iterable

from autograder.notebooks.names import statements

LONGEST = 20_000  # characters of one passage that are compared
DEPTH = 4  # a trait of code is an operation with its operands, from two to this many levels deep
BUILT_IN = frozenset(vars(builtins))
SYNONYMS = {"dot": "MatMult", "matmul": "MatMult", "transpose": "T", "t": "T", "power": "Pow", "pow": "Pow"}
LIBRARIES = {"np", "numpy", "torch", "nn", "F", "functional", "linalg", "math"}
SKIPPED_FIELDS = {"annotation", "returns", "ctx", "op", "ops", "target", "targets", "func"}

Traits = dict[str, set[int]]  # the lines on which each stands, from 1


Operation = tuple[str, ...]  # spelt out one level deep, then two, and so on
UNKNOWN: Operation = ("_",) * DEPTH


def _spelt(label: str, operands: list[Operation]) -> Operation:
    if not operands:
        return (label,) * DEPTH
    inner = [",".join(sorted(level)) for level in zip(*operands, strict=True)]
    return (label, *(f"{label}({text})" for text in inner[:-1]))


def _last_name(node: ast.AST) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _own_members(code: list[ast.stmt]) -> set[str]:
    """The attributes and methods that this code gives its own classes."""
    nodes = [node for statement in code for node in ast.walk(statement)]
    members = [member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body]
    return {
        *(node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)),
        *(member.name for member in members if isinstance(member, ast.FunctionDef)),
        *(_last_name(member.target) for member in members if isinstance(member, ast.AnnAssign)),
    }


def _label(node: ast.AST, own: set[str]) -> str:
    """What a node does, without any name that the student chose."""
    match node:
        case (
            ast.Call(func=ast.Attribute(attr=name)) | ast.Attribute(attr=name) | ast.keyword(arg=str(name))
        ) if name not in own:
            return SYNONYMS.get(name, name)
        case ast.Call(func=ast.Name(id=name)) if name in BUILT_IN:
            return name
        case ast.Constant(value=value):
            return "text" if isinstance(value, str) else repr(value)[:30].removesuffix(".0")
        case ast.BinOp(op=op) | ast.UnaryOp(op=op) | ast.AugAssign(op=op) | ast.Compare(ops=[op, *_]):
            return type(op).__name__
        case ast.comprehension():
            return "For"
    return type(node).__name__


class _CodeReader:
    """A variable stands for what was last assigned to it, so its name and its place do not matter."""

    def __init__(self, own: set[str]) -> None:
        self.own = own
        self.values: dict[str, Operation] = {}
        self.libraries = set(LIBRARIES)
        self.traits: Traits = {}
        self.line = 1

    def _operands(self, node: ast.AST) -> list[Operation]:
        """`x.sum()` and `np.sum(x)` have the same one."""
        children = []
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            children += [node.func.value] if _last_name(node.func.value) not in self.libraries else []
        for field, value in ast.iter_fields(node):
            if field not in SKIPPED_FIELDS:
                children += value if isinstance(value, list) else [value]
        read = [(child, self.read(child)) for child in children if isinstance(child, ast.AST)]
        return [operation for child, operation in read if not isinstance(child, ast.stmt)]

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        targets, values = [target], [value]
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):  # as in a, b = b, a
            targets, values = target.elts, value.elts
        for each, operation in zip(targets, list(map(self.read, values)), strict=False):
            if isinstance(each, ast.Name):
                self.values[each.id] = operation

    def read(self, node: ast.AST) -> Operation:
        line = self.line = getattr(node, "lineno", self.line)
        match node:
            case ast.Name(id=name):
                return self.values.get(name, UNKNOWN)
            case ast.Attribute(value=ast.Name(id="self")):
                return UNKNOWN
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                self.libraries.update(alias.asname or alias.name for alias in aliases)
                return UNKNOWN
            case (
                ast.Assign(targets=[target], value=value)
                | ast.AnnAssign(target=target, value=ast.expr() as value)
            ):
                self._assign(target, value)
                return UNKNOWN
            case ast.Expr(value=value) | ast.Return(value=ast.expr() as value):
                return self.read(value)
        operands = self._operands(node)
        operation = _spelt(_label(node, self.own), operands)
        for trait in operation[1:] if operands else ():
            self.traits.setdefault(trait, set()).add(line)
        return operation


def of_code(source: str) -> Traits:
    code = statements(source[:LONGEST])
    reader = _CodeReader(_own_members(code) if "class " in source else set())
    try:
        for statement in code:
            reader.read(statement)
    except RecursionError:
        return {}
    return reader.traits


def of_prose(text: str, length: int) -> Traits:
    """Each run of `length` words."""
    lines = text[:LONGEST].casefold().split("\n")
    words = [(word, number) for number, line in enumerate(lines, 1) for word in re.findall(r"\w+", line)]
    traits: Traits = {}
    for start in range(len(words) - length + 1):
        run, numbers = zip(*words[start : start + length], strict=True)
        traits.setdefault(" ".join(run), set()).update(numbers)
    return traits


def joined(parts: Iterable[tuple[Traits, int]]) -> Traits:
    """Those of several texts, each with its number of lines, when one follows another."""
    traits: Traits = {}
    lines_above = 0
    for part, length in parts:
        for trait, lines in part.items():
            traits.setdefault(trait, set()).update(lines_above + line for line in lines)
        lines_above += length
    return traits
