"""Which of the notebook's own functions, and which library calls, a function can reach."""

import ast
import functools
from collections.abc import Collection, Iterable, Iterator, Sequence

from autograder.notebooks import syntax


class References:
    """Reads the code as it stands after the last cell: a later binding replaces an earlier one."""

    def __init__(self, code: Sequence[str]) -> None:
        self._bindings: dict[str, str | ast.AST] = {}
        for statement in (node for source in code for node in syntax.module_level(source)):
            self._bindings |= _imported(statement)
            for name in syntax.names_bound(statement):
                self._bindings.pop(name, None)
                value = getattr(statement, "value", statement)
                if isinstance(value, (*syntax.DEFINITIONS, ast.Lambda)):
                    self._bindings[name] = value
                elif dotted := _dotted(value, self._bindings):
                    self._bindings[name] = dotted

    def reachable(self, functions: Iterable[str], skipping: Collection[str] = ()) -> set[str]:
        """The functions themselves, and each global name that they or their helpers use."""
        found, pending = set(), list(functions)
        while pending:
            if (name := pending.pop()) not in found and name not in skipping:
                found.add(name)
                if isinstance(body := self._bindings.get(name), ast.AST):
                    pending += _globals(body)
        return found

    def banned_call(
        self, function: str, banned: Sequence[str], skipping: Collection[str] = ()
    ) -> str | None:
        for name in sorted(self.reachable([function], skipping)) if banned else ():
            for call in self._calls(name):
                if any(f"{call}.".startswith(f"{ban}.") for ban in banned):
                    return call
        return None

    def _calls(self, name: str) -> Iterator[str]:
        if not isinstance(body := self._bindings.get(name), ast.AST):
            return
        shadowed = _locals(body)
        scope = {key: value for key, value in self._bindings.items() if key not in shadowed}
        for node in ast.walk(body):
            scope |= _imported(node)
        for node in ast.walk(body):
            if isinstance(node, ast.Call) and (dotted := _dotted(node.func, scope)):
                yield dotted


def _imported(node: ast.AST) -> dict[str, str]:
    if isinstance(node, ast.ImportFrom):
        return {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    if isinstance(node, ast.Import):
        tops = [(alias, alias.name.partition(".")[0]) for alias in node.names]
        return {alias.asname or top: alias.name if alias.asname else top for alias, top in tops}
    return {}


def _dotted(node: ast.AST | None, scope: dict[str, str | ast.AST]) -> str | None:
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes.insert(0, node.attr)
        node = node.value
    base = scope.get(node.id) if isinstance(node, ast.Name) else None
    return ".".join([base, *attributes]) if isinstance(base, str) else None


@functools.lru_cache(maxsize=256)
def _globals(function: ast.AST) -> set[str]:
    used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    return used - _locals(function)


@functools.lru_cache(maxsize=256)
def _locals(function: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, syntax.DEFINITIONS) and node is not function:
            names.add(node.name)
    return names
