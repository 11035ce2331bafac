"""Finds functions that are the same once names, layout, comments and prints are set aside."""

import ast
import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from autograder.notebooks import syntax

# Below about six lines of NumPy, honest students often write the very same thing.
FEWEST_NODES = 70


@dataclass(frozen=True)
class Function:
    name: str
    source: str
    shape: tuple[str, ...]


@dataclass
class Match:
    copies: dict[str, Function] = field(default_factory=dict)
    solution: Function | None = None


def long_functions(code: Iterable[str]) -> Iterator[Function]:
    for source in code:
        lines = source.split("\n")
        for node in syntax.statements(source):
            if isinstance(node, ast.FunctionDef):
                with contextlib.suppress(RecursionError):
                    shape = tuple(_tokens(node, {}))
                    if sum(token == ")" for token in shape) >= FEWEST_NODES:
                        text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                        yield Function(node.name, text, shape)


def find_matches(
    work: Iterable[tuple[str, Iterable[str]]], solution: Iterable[str], given: Iterable[str]
) -> list[Match]:
    """`work` pairs each student with their cells. Code that everyone was `given` is no match."""
    free = {function.shape for function in long_functions(given)}
    matches: dict[tuple[str, ...], Match] = defaultdict(Match)
    for student, code in work:
        for function in long_functions(code):
            if function.shape not in free:
                matches[function.shape].copies[student] = function
    for function in long_functions(solution):
        if function.shape in matches:
            matches[function.shape].solution = function
    return [match for match in matches.values() if match.solution or len(match.copies) > 1]


def _tokens(node: object, names: dict[str, str]) -> Iterator[str]:
    """The tree in prefix order, each name replaced by its order of first appearance."""
    if isinstance(node, list):
        for item in node:
            yield from _tokens(item, names)
        yield "]"
    elif isinstance(node, ast.expr_context) or _is_decoration(node):
        return
    elif isinstance(node, ast.Name | ast.arg):
        name = node.id if isinstance(node, ast.Name) else node.arg
        yield from (names.setdefault(name, f"name{len(names)}"), ")")
    elif isinstance(node, ast.AST):
        yield type(node).__name__
        for key, value in ast.iter_fields(node):
            if key not in ("name", "returns", "type_comment"):
                yield from _tokens(value, names)
        yield ")"
    else:
        yield repr(float(node) if type(node) is int and abs(node) < 2**53 else node)


def _is_decoration(node: object) -> bool:
    """A docstring, a `pass` or a print."""
    if not isinstance(node, ast.Expr):
        return isinstance(node, ast.Pass)
    printed = isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") == "print"
    return printed or isinstance(node.value, ast.Constant)
