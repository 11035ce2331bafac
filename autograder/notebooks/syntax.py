"""What a code cell defines, read from its syntax tree."""

import ast
import functools
import re
import warnings
from collections.abc import Callable, Iterator

_MAX_CHARACTERS = 200_000
_MAGIC_LINE = re.compile(r"^([ \t]*)(?:%%?[A-Za-z]|![^=]).*$", re.MULTILINE)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


@functools.lru_cache(maxsize=512)
def statements(source: str) -> tuple[ast.stmt, ...]:
    """The cell's statements, with IPython's magics left out; none if it does not parse."""
    if len(source) <= _MAX_CHARACTERS:
        for text in (source, _MAGIC_LINE.sub(r"\1pass", source)):
            try:
                with warnings.catch_warnings(action="ignore"):
                    return tuple(ast.parse(text).body)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    return ()


def names_bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    if isinstance(statement, ast.Assign):
        return {target.id for target in statement.targets if isinstance(target, ast.Name)}
    if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name):
        return {statement.target.id}
    return set()


def names_defined(source: str) -> set[str]:
    return {name for statement in statements(source) for name in names_bound(statement)}


def only(source: str, wanted: Callable[[ast.stmt], bool]) -> str:
    try:
        return "\n".join(ast.unparse(node) for node in statements(source) if wanted(node))
    except RecursionError:
        return ""


def definitions_only(source: str) -> str:
    """The cell without the statements that call something, and so might hang or crash."""

    def is_inert(statement: ast.stmt) -> bool:
        calls = any(isinstance(node, ast.Call) for node in ast.walk(statement))
        return isinstance(statement, DEFINITIONS + IMPORTS) or (
            bool(names_bound(statement)) and not calls
        )

    return only(source, is_inert)


def module_level(source: str) -> Iterator[ast.stmt]:
    """Statements in order, looking inside `if`, `try` and `with` but not inside functions."""
    pending: list[ast.AST] = list(reversed(statements(source)))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.stmt):
            yield node
        if isinstance(node, ast.stmt | ast.ExceptHandler) and not isinstance(node, DEFINITIONS):
            pending += reversed(list(ast.iter_child_nodes(node)))
