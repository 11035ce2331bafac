"""Read, evaluate and typeset formulas written in NumPy notation, without running them as code.

This file is copied whole into student notebooks, so it needs only NumPy and Python 3.9.
"""

import ast
import math
import re
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np

__all__ = ["FormulaError", "evaluate", "hint", "show_steps", "typeset"]

MAX_LENGTH = 1000
MAX_NODES = 300
MAX_DEPTH = 40
MAX_SIZE = 40_000
MAX_RANK = 4
MAX_EINSUM_TERMS = 1_000_000


class FormulaError(Exception):
    """A formula cannot be read or evaluated. The message is written for a student."""


# Reading

_SIGNS = str.maketrans({"−": "-", "–": "-", "≤": "<=", "≥": ">="})
_MISSING_STAR = "Write every product with * or @, as in 2 * x or 2 * (x + y)."
_SLIPS = (
    (r"[\\${}]", "Write NumPy notation, not LaTeX: a / b for a fraction, X.T for a transpose."),
    (
        r"\^",
        "^ is not a power in Python. Write x**2, X.T for a transpose or inv(A) for an inverse.",
    ),
    (r"\blambda\b|λ", "lambda is a reserved word in Python: write lam."),
)
_SYNTAX_SLIPS = (
    (r"^[^(=<>!]*(\([^=]*\))?\s*=(?!=)", "Write only the right-hand side, with no = sign."),
    (r"^[^'’′]*[\w)\]]['’′]", "Write X.T for a transpose, not X'."),
    (r"\|", "Write norm(x) or abs(x) in place of vertical bars."),
    (r"[^ -~]", "Use plain keyboard characters: * for a product, x**2 for a square."),
    (r"\.[*/]", "Write * and / with no dot before them: they already work entry by entry."),
    (r"\b\d+\.?\d*(?!e[-+]?\d)[A-Za-z]|\)\w|[\w)] \w", _MISSING_STAR),
)
_TOO_DEEP = f"The formula is nested too deeply (the limit is {MAX_DEPTH} levels)."


def _refuse_slips(text: str, slips: Sequence[tuple[str, str]]) -> None:
    for pattern, message in slips:
        if re.search(pattern, text):
            raise FormulaError(message)


@lru_cache(maxsize=64)
def _parse(text: str) -> tuple[str, ast.expr]:
    """Return the text on one line, and its syntax tree."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula is too long (the limit is {MAX_LENGTH} characters).")
    if re.search(r"[\a\b\f\v]|\t(op|heta|imes|ext)\b", text):  # "\frac" or "\top", unescaped
        raise FormulaError(_SLIPS[0][1])
    text = " ".join(re.sub(r"#.*", "", text).translate(_SIGNS).split())
    if not text.strip("."):
        raise FormulaError("The formula is blank.")
    _refuse_slips(text, _SLIPS)
    brackets = np.cumsum([(char in "([") - (char in ")]") for char in text])
    if brackets.max() > MAX_DEPTH:
        raise FormulaError(_TOO_DEEP)
    if brackets[-1] or brackets.min() < 0:
        raise FormulaError("The opening and closing brackets do not match.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text, mode="eval").body
    except (RecursionError, MemoryError):
        raise FormulaError(_TOO_DEEP) from None
    except (SyntaxError, ValueError):
        _refuse_slips(text, _SYNTAX_SLIPS)
        raise FormulaError("This is not a Python expression: check its operators.") from None
    if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MAX_NODES:
        raise FormulaError(f"The formula has too many parts (the limit is {MAX_NODES}).")
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH + 1):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise FormulaError(_TOO_DEEP)
    return text, tree


# Operations. Any whose result can be larger than its inputs calls _allow before it allocates.


def _allow(shape: Sequence[int]) -> None:
    if len(shape) > MAX_RANK or math.prod(max(size, 1) for size in shape) > MAX_SIZE:
        raise FormulaError(
            f"The formula builds too large an array (the limits are {MAX_SIZE} entries "
            f"and {MAX_RANK} axes)."
        )


def _entrywise(function: Callable[..., Any]) -> Callable[..., Any]:
    def bounded(*arrays: Any) -> Any:
        if len(shapes := set(map(np.shape, arrays)) - {()}) > 1:
            _allow(np.broadcast_shapes(*shapes))
        return function(*arrays)

    return bounded


def _matmul(a: Any, b: Any) -> Any:
    columns = b.shape[-1:] if b.ndim > 1 else ()
    _allow(np.broadcast_shapes(a.shape[:-2], b.shape[:-2]) + a.shape[-2:-1] + columns)
    return a @ b


def _dot(a: Any, b: Any) -> Any:
    _allow(a.shape[:-1] + (b.shape[:-2] + b.shape[-1:] if b.ndim > 1 else ()))
    return np.dot(a, b)


def _inner(a: Any, b: Any) -> Any:
    _allow(a.shape[:-1] + b.shape[:-1])
    return np.inner(a, b)


def _outer(a: Any, b: Any) -> Any:
    _allow((a.size, b.size))
    return np.outer(a, b)


def _einsum(spec: Any, *arrays: Any) -> Any:
    if not isinstance(spec, str) or not re.fullmatch(r"[A-Za-z, ]*(->[A-Za-z ]*)?", spec):
        raise FormulaError('einsum needs its indices first, with no dots: einsum("ij,j->i", X, w).')
    inputs, arrow, output = spec.replace(" ", "").partition("->")
    letters = inputs.replace(",", "")
    lengths = [size for array in arrays for size in array.shape]
    if len(letters) != len(lengths):
        raise ValueError
    sizes: dict[str, int] = {}
    for position, letter in enumerate(letters):
        sizes[letter] = max(sizes.get(letter, 1), lengths[position])
    if math.prod(sizes.values()) * len(arrays) > MAX_EINSUM_TERMS:
        raise FormulaError(f"This einsum is too large (the limit is {MAX_EINSUM_TERMS} terms).")
    _allow([sizes[c] for c in sizes if (c in output if arrow else letters.count(c) == 1)])
    return np.einsum(spec, *arrays)


def _diag(a: Any) -> Any:
    _allow(a.shape * 2 if a.ndim == 1 else ())
    return np.diag(a)


def _filled(shape: Any, value: float) -> Any:
    _allow(shape if isinstance(shape, tuple) else (shape,))
    return np.full(shape, value)


def _eye(rows: int, columns: Any = None) -> Any:
    _allow((rows, rows if columns is None else columns))
    return np.eye(rows, columns)


def _linalg(function: Callable[..., Any]) -> Callable[..., Any]:
    """Give nan for a singular matrix, and for a non-finite one, on which LAPACK can hang."""

    def guarded(a: Any, *rest: Any, **options: Any) -> Any:
        if a.ndim != 2 or any(np.ndim(b) > 2 for b in rest):
            raise ValueError
        try:
            if np.isfinite(a).all():
                return function(a, *rest, **options)
        except np.linalg.LinAlgError:
            pass
        return function(np.eye(*a.shape), *rest, **options) * np.nan

    return guarded


def _norm(a: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    singular_values = ord in (2, -2, "nuc") and (a.ndim if axis is None else np.size(axis)) == 2
    if singular_values and not np.isfinite(a).all():
        return np.linalg.norm(np.zeros_like(a), ord, axis, keepdims) * np.nan
    return np.linalg.norm(a, ord, axis, keepdims)


def _logsumexp(a: Any, axis: Any = None, keepdims: Any = False) -> Any:
    return np.logaddexp.reduce(a, axis=axis, keepdims=keepdims)


def _clip(a: Any, low: Any, high: Any) -> Any:
    return np.clip(a, -np.inf if low is None else low, np.inf if high is None else high)


_UNARY = "exp expm1 log log2 log10 log1p sqrt square abs sign tanh sin cos ones_like zeros_like"
_BINARY = "add subtract multiply divide power maximum minimum logaddexp"
_JOINS = ("stack", "concatenate", "hstack", "vstack", "column_stack")
_METHODS = (
    "sum mean var std prod max min cumsum dot trace diagonal clip reshape ravel flatten "
    "squeeze transpose copy"
)
# Each function with its parameters: ? marks an optional one, and those after * are keyword-only.
_FUNCTIONS: dict[str, tuple[Callable[..., Any], str]] = {
    **{name: (getattr(np, name), "x") for name in _UNARY.split()},
    **{name: (_entrywise(getattr(np, name)), "x y") for name in _BINARY.split()},
    **{name: (getattr(np, name), "arrays axis?") for name in _JOINS[:2]},
    **{name: (getattr(np, name), "arrays") for name in _JOINS[2:]},
    **{name: (getattr(np, name), "a") for name in ("array", "ravel", "trace", "diagonal")},
    **{name: (getattr(np, name), "a axis?") for name in ("cumsum", "squeeze")},
    **{n: (getattr(np, n), "a axis? * keepdims?") for n in ("sum", "mean", "prod", "max", "min")},
    **{name: (getattr(np, name), "a axis? * ddof? keepdims?") for name in ("var", "std")},
    **{name: (_linalg(getattr(np.linalg, name)), "a") for name in ("inv", "pinv", "det")},
    "solve": (_linalg(np.linalg.solve), "a b"),
    "matrix_power": (_linalg(np.linalg.matrix_power), "a n"),
    "norm": (_norm, "x ord? axis? keepdims?"),
    "average": (np.average, "a axis? weights? * keepdims?"),
    "matmul": (_matmul, "a b"),
    "dot": (_dot, "a b"),
    "inner": (_inner, "a b"),
    "outer": (_outer, "a b"),
    "diag": (_diag, "v"),
    "transpose": (np.transpose, "a axes?"),
    "reshape": (np.reshape, "a shape"),
    "append": (np.append, "arr values axis?"),
    "logsumexp": (_logsumexp, "a axis? * keepdims?"),
    "softmax": (lambda x, axis=None: np.exp(x - _logsumexp(x, axis, True)), "x axis?"),
    "sigmoid": (lambda x: 1 / (1 + np.exp(-x)), "x"),
    "clip": (_entrywise(_clip), "a min max"),
    "where": (_entrywise(np.where), "condition x y"),
    "eye": (_eye, "N columns?"),
    "ones": (lambda shape: _filled(shape, 1.0), "shape"),
    "zeros": (lambda shape: _filled(shape, 0.0), "shape"),
    "len": (len, "a"),
    "float": (lambda x: x.item(), "x"),
}
_ALIASES = {
    **{"pow": "power", "expit": "sigmoid", "identity": "eye", "absolute": "abs", "fabs": "abs"},
    **{"amax": "max", "amin": "min", "flatten": "ravel", "asarray": "array", "copy": "array"},
    **{"ln": "log", "tr": "trace", "a_min": "min", "a_max": "max"},
}
_WHOLE_NUMBERS = ("axis", "axes", "keepdims", "ddof", "shape", "n", "N", "columns")
_MODULES = re.compile(r"(np|numpy|scipy)(\.linalg)?|linalg|math|(scipy\.)?special")
_CONSTANTS = {"pi": (np.pi, r"\pi"), "e": (np.e, "e"), "inf": (np.inf, r"\infty")}
_OPERATORS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply"},
    **{ast.Div: "divide", ast.Pow: "power", ast.MatMult: "matmul"},
}
_RELATIONS: dict[type, tuple[Any, str]] = {
    ast.Lt: (np.less, "<"),
    ast.LtE: (np.less_equal, r"\le"),
    ast.Gt: (np.greater, ">"),
    ast.GtE: (np.greater_equal, r"\ge"),
    ast.Eq: (np.equal, "="),
    ast.NotEq: (np.not_equal, r"\ne"),
}
_LOGIC: dict[type, tuple[Any, str]] = {
    **dict.fromkeys((ast.And, ast.BitAnd), (np.logical_and, r"\land")),
    **dict.fromkeys((ast.Or, ast.BitOr), (np.logical_or, r"\lor")),
}
_NUMPY_ERRORS = (ValueError, TypeError, IndexError, AttributeError, ArithmeticError, RuntimeError)


def _is_none(node: ast.expr) -> bool:
    return ast.unparse(node) in ("None", "np.newaxis", "numpy.newaxis", "newaxis")


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]


def _describe(shape: Sequence[Any], vector: str = "a vector of length") -> str:
    if len(shape) == 1:
        return f"{vector} {shape[0]}"
    return "×".join(map(str, shape)) or "a number"


class _Formula:
    """One evaluated formula. It keeps the value of every part, which typesetting needs."""

    def __init__(self, text: str, values: Mapping[str, Any], dimensions: Mapping[int, str]):
        if not isinstance(text, str):
            raise FormulaError('Write the formula as a string, in quotes: "2 * x".')
        self.text, self.tree = _parse(text)
        self.symbols = values
        self.dimensions = dimensions
        self.parts: dict[ast.expr, Any] = {}
        # Operators, functions and methods all reduce to a name and its arguments.
        self.calls: dict[ast.expr, tuple[str, dict[str, ast.expr]]] = {}
        self.remarks: list[tuple[int, str]] = []
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.result = self.number(self.tree)

    def quote(self, node: ast.expr) -> str:
        # The text is one line, and offsets count its bytes. A node of our own making has none.
        end = node.end_col_offset
        text = self.text.encode()[node.col_offset : end].decode() if end else ast.unparse(node)
        return text if len(text) <= 70 else text[:67] + "..."

    def shape(self, array: Any) -> list[str]:
        return [self.dimensions.get(size, str(size)) for size in array.shape]

    def remark(self) -> str:
        """The most telling of the suspicious constructs met so far."""
        return min(self.remarks, default=(0, ""))[1]

    def number(self, node: ast.expr) -> Any:
        return self.value(node).astype(float)

    def value(self, node: ast.expr) -> Any:
        """A float array, or a Boolean one for a comparison."""
        if node not in self.parts:
            try:
                array = np.asarray(self.compute(node))
            except _NUMPY_ERRORS:
                raise FormulaError(self.explain(node)) from None
            _allow(array.shape)
            self.parts[node] = array if array.dtype == bool else array.astype(float)
        return self.parts[node]

    def compute(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Constant):
            if isinstance(node.value, (int, float)):
                return float(node.value) if node.value <= sys.float_info.max else np.inf
            if isinstance(node.value, complex):
                raise FormulaError(_MISSING_STAR)
        elif isinstance(node, ast.Name):
            return self.lookup(node.id)
        elif isinstance(node, ast.Attribute):
            return self.attribute(node)
        elif isinstance(node, ast.Call):
            return self.call(node)
        elif isinstance(node, ast.UnaryOp):
            if isinstance(node.op, (ast.USub, ast.UAdd)):
                return self.number(node.operand) * (-1 if isinstance(node.op, ast.USub) else 1)
            return ~self.truth(node.operand)
        elif isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            return self.operator(node)
        elif isinstance(node, (ast.BinOp, ast.BoolOp)) and type(node.op) in _LOGIC:
            return reduce(_entrywise(_LOGIC[type(node.op)][0]), map(self.truth, _operands(node)))
        elif isinstance(node, ast.Compare) and all(type(op) in _RELATIONS for op in node.ops):
            sides = [self.number(side) for side in _operands(node)]
            tests = (_entrywise(_RELATIONS[type(op)][0]) for op in node.ops)
            truths = (test(*sides[i : i + 2]) for i, test in enumerate(tests))
            return reduce(_entrywise(np.logical_and), truths)
        elif isinstance(node, ast.IfExp):
            yes, no, test = map(self.value, (node.body, node.orelse, node.test))
            if test.size != 1:
                raise FormulaError("if needs one condition. For an array write where(c, a, b).")
            return yes if test.item() else no
        elif isinstance(node, (ast.List, ast.Tuple)):
            return np.array(self.sequence(node))
        elif isinstance(node, ast.Subscript):
            return self.value(node.value)[tuple(map(self.index, _items(node.slice)))]
        elif isinstance(node, (ast.ListComp, ast.GeneratorExp)):
            raise FormulaError("A formula cannot loop. Use whole arrays, as in sum(a * b).")
        raise FormulaError(f"{self.quote(node)} is not part of the notation for formulas.")

    def lookup(self, name: str) -> Any:
        if name in self.symbols:
            return np.asarray(self.symbols[name], dtype=float)
        if name in _CONSTANTS:
            return _CONSTANTS[name][0]
        advice = ""
        if name == "I":
            advice = " Write an identity matrix with its size, as in eye(d)."
        elif name in _FUNCTIONS and len(name) > 1:
            advice = f" To use the function, write {name}(...)."
        elif any(name[:i] in self.symbols and name[i:] in self.symbols for i in range(len(name))):
            advice = " " + _MISSING_STAR
        allowed = ", ".join(self.symbols) or "only numbers"
        raise FormulaError(f"{name[:70]} is not allowed in this step. Use {allowed}.{advice}")

    def is_module(self, node: ast.expr) -> bool:
        name = ast.unparse(node) if isinstance(node, (ast.Name, ast.Attribute)) else ""
        return bool(_MODULES.fullmatch(name)) and name.split(".")[0] not in self.symbols

    def attribute(self, node: ast.Attribute) -> Any:
        if self.is_module(node.value):
            if node.attr in _CONSTANTS:
                return _CONSTANTS[node.attr][0]
        elif node.attr == "T":
            self.calls[node] = ("transpose", {"a": node.value})
            return self.value(node.value).T
        elif node.attr in ("shape", "size"):
            return getattr(self.value(node.value), node.attr)
        raise self.unknown(node, node.attr)

    def unknown(self, node: ast.expr, name: str) -> FormulaError:
        advice = ""
        if name in ("t", "T"):
            advice = " Write a transpose as X.T, with a capital T and no brackets."
        elif name == "I":
            advice = " Write an inverse as inv(A)."
        elif name in _FUNCTIONS:
            advice = f" Write it as a function: {name}(...)."
        return FormulaError(f"{self.quote(node)} is not part of the notation for formulas.{advice}")

    def truth(self, node: ast.expr) -> Any:
        if self.value(node).dtype != bool:
            raise FormulaError(f"{self.quote(node)} must be a comparison, in its own brackets.")
        return self.value(node)

    def sequence(self, node: ast.expr) -> Any:
        if not isinstance(node, (ast.List, ast.Tuple)):
            return self.number(node)
        _allow([sum(self.value(item).size for item in node.elts)])
        return [self.number(item) for item in node.elts]

    def whole(self, node: Any) -> Any:
        """A size, axis or index: None, an integer or a tuple of integers."""
        if node is None or _is_none(node):
            return None
        array = self.number(node)
        if array.ndim > 1 or array.size > MAX_RANK or not (array == np.round(array)).all():
            raise FormulaError(f"{self.quote(node)} must be a whole number here.")
        if (abs(array) > MAX_SIZE).any():
            raise FormulaError(f"{self.quote(node)} is too large for a size, index or power.")
        return tuple(map(int, array)) if array.ndim else int(array)

    def index(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Slice):
            return slice(*map(self.whole, (node.lower, node.upper, node.step)))
        if isinstance(node, ast.Constant) and node.value is ...:
            return ...
        if _is_none(node):
            return None
        array = self.value(node)
        if (array.dtype == bool) != (array.ndim > 0):
            raise FormulaError("An index must be an integer, a slice, None or a mask like y == 1.")
        return array if array.ndim else self.whole(node)

    def operator(self, node: ast.BinOp) -> Any:
        name = _OPERATORS[type(node.op)]
        sides = _operands(node)
        lists = [isinstance(side, (ast.List, ast.Tuple)) for side in sides]
        if any(lists) and (all(lists) or not all(self.value(side).ndim for side in sides)):
            raise FormulaError(f"{self.quote(node)}: a list is not a vector. Write array([...]).")
        return self.apply(node, name, sides, {})

    def call(self, node: ast.Call) -> Any:
        function, args = node.func, list(node.args)
        keywords = {_ALIASES.get(k.arg or "", k.arg or "**"): k.value for k in node.keywords}
        if isinstance(function, ast.Name):
            name = function.id
            if name in self.symbols:
                advice = f"For the function write np.{name}(...)." if name in _FUNCTIONS else ""
                raise FormulaError(f"{name} is a symbol, not a function. {advice or _MISSING_STAR}")
            if name in ("max", "min") and len(args) > 1 and not keywords:
                self.calls[node] = (name + "imum", {str(i): arg for i, arg in enumerate(args)})
                return reduce(_FUNCTIONS[name + "imum"][0], map(self.number, args))
        elif isinstance(function, ast.Attribute):
            name = function.attr
            if not self.is_module(function.value):
                if name == "astype" and [ast.unparse(arg) for arg in args] == ["float"]:
                    name, args = "array", []
                elif name not in _METHODS.split():
                    raise self.unknown(function, name)
                if name in ("reshape", "transpose") and len(args) > 1:
                    args = [ast.Tuple(args, ast.Load())]
                args = [function.value, *args]
        else:
            raise FormulaError(f"{self.quote(node)}: an operator is missing. {_MISSING_STAR}")
        name = _ALIASES.get(name, name)
        if name == "einsum" and args and not keywords:
            self.calls[node] = (name, {str(i): arg for i, arg in enumerate(args)})
            return _einsum(getattr(args[0], "value", None), *map(self.number, args[1:]))
        if name not in _FUNCTIONS:
            raise self.unknown(function, name)
        if name == "clip":
            absent = ("a", "min", "max")[max(len(args), 1) :]
            keywords = {**{bound: ast.Constant(None) for bound in absent}, **keywords}
        return self.apply(node, name, args, keywords)

    def apply(
        self, node: ast.expr, name: str, args: list[ast.expr], keywords: dict[str, ast.expr]
    ) -> Any:
        function, signature = _FUNCTIONS[name]
        names = signature.replace("?", "").replace("*", "").split()
        required = [word for word in signature.split() if word.isalpha()]
        given = {**dict(zip(names, args)), **keywords}  # noqa: B905 (strict needs Python 3.10)
        if (
            len(args) > len(signature.split("*")[0].split())
            or len(given) != len(args) + len(keywords)
            or not set(required) <= set(given) <= set(names)
        ):
            usage = ", ".join(word if word in required else word + "=..." for word in names)
            raise FormulaError(f"{self.quote(node)}: the arguments should be {name}({usage}).")
        given = {key: given[key] for key in names if key in given}
        self.calls[node] = (name, given)
        if name in ("max", "min") and "axis" in given and not keywords:
            advice = f"np.{name}(a, b) reads b as an axis. To compare, write {name}imum(a, b)."
            self.remarks.append((0, advice))
            if not _is_none(given["axis"]) and not isinstance(given["axis"], ast.Tuple):
                axis = self.number(given["axis"])
                if axis.ndim or axis % 1 or not self.value(given["a"]).ndim:
                    raise FormulaError(advice)
        options = {key: self.argument(key, arg) for key, arg in given.items()}
        if name in ("add", "matmul", "dot", "inner") and all(
            self.value(arg).dtype == bool and self.value(arg).ndim for arg in given.values()
        ):
            raise FormulaError(
                f"{self.quote(node)}: NumPy gives True or False here, not a count. "
                "Multiply one comparison by 1."
            )
        result = function(*[options.pop(key) for key in required], **options)
        if name in _OPERATORS.values():
            self.inspect(node, name, *given.values())
        return result

    def argument(self, key: str, node: ast.expr) -> Any:
        if key in _WHOLE_NUMBERS:
            return self.whole(node)
        if key in ("ord", "min", "max", "weights") and _is_none(node):
            return None
        if key == "ord":
            named = isinstance(node, ast.Constant) and node.value in ("fro", "nuc")
            return ast.literal_eval(node) if named else self.number(node).item()
        return self.sequence(node) if key == "arrays" else self.number(node)

    def inspect(self, node: ast.expr, name: str, left: ast.expr, right: ast.expr) -> None:
        """Note an operation that NumPy accepts but that often means something else on paper."""
        a, b, text = self.value(left), self.value(right), self.quote(node)
        if name == "power" and a.ndim == 2 and a.shape[0] == a.shape[1] > 1 and not b.ndim:
            meant = "The inverse is inv(A)." if b < 0 else "The matrix square is A @ A."
            self.remarks.append((0, f"{text} raises each entry to the power. {meant}"))
        elif name == "divide" and b.ndim == 2 and min(b.shape) > 1:
            self.remarks.append((0, f"{text} divides entry by entry. The inverse is inv(A)."))
        elif name == "matmul" and a.ndim == b.ndim == 1 and self.quote(right).endswith(".T"):
            advice = "is a number, as .T leaves a vector unchanged. The matrix is outer(u, v)."
            self.remarks.append((1, f"{text} {advice}"))
        elif name == "add" and a.ndim == 2 and a.shape[0] == a.shape[1] > 1 and not b.ndim:
            advice = "adds the number to every entry. For the diagonal alone, multiply it by eye."
            self.remarks.append((1, f"{text} {advice}"))
        elif name == "multiply" and a.ndim and b.ndim:
            advice = "multiplies entry by entry. For a matrix or inner product, write @."
            self.remarks.append((2, f"{text} {advice}"))

    def explain(self, node: ast.expr) -> str:
        """Say why NumPy refused one operation, from the shapes that went into it."""
        name, given = self.calls.get(node, ("", {}))
        inputs: list[Any] = list(given.values()) or list(ast.iter_child_nodes(node))
        inputs = [node.value] if isinstance(node, ast.Subscript) else inputs
        if "arrays" in given:
            inputs = list(ast.iter_child_nodes(given["arrays"]))
        arrays = [self.parts[part] for part in inputs if part in self.parts]
        facts = " and ".join(
            f"{self.quote(part)} {'has' if array.ndim == 1 else 'is'} "
            + _describe(self.shape(array), "length")
            for part in inputs[:4]
            if (array := self.parts.get(part)) is not None and part is not given.get("axis")
        )
        reason = "this cannot be worked out. Check the shapes, axes and indices."
        if name in ("matmul", "dot"):
            reason = "the inner sizes do not match. Check the order and the transposes."
            if not all(array.ndim for array in arrays):
                reason = "@ does not apply. Multiply by a number with *."
            elif arrays[0].shape == arrays[1].shape or arrays[1].shape == arrays[0].shape[:1]:
                reason += " For a product entry by entry, write *."
        elif name in _BINARY.split():
            reason = "they cannot be combined entry by entry."
            if name == "multiply":
                reason += " For a matrix product, write @."
            elif name == "divide" and arrays[1].ndim == 2:
                reason += " The inverse is inv(A)."
        elif name in ("inv", "det", "solve", "matrix_power"):
            reason = f"this fails: {name} needs a square matrix"
            reason += " and a right-hand side with as many rows." if name == "solve" else "."
            reason += "" if arrays[0].ndim else " For a number, write 1 / x."
        message = f"{self.quote(node)}: {facts}, so {reason}" if facts else ""
        return f"{message or self.quote(node) + ': ' + reason} {self.remark()}".strip()


def _operands(node: ast.expr) -> list[ast.expr]:
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


# Typesetting. Each piece of LaTeX comes with how tightly it binds, which decides its brackets.

_SUM, _SIGNED, _ENTRYWISE, _PRODUCT, _FRACTION, _POWER, _ATOM = range(7)
_Piece = tuple[str, int]
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa mu nu xi pi rho sigma tau phi chi psi "
    "omega ell Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega"
)
_LETTERS = {"lam": r"\lambda", "Lam": r"\Lambda", "eps": r"\varepsilon"}
_LETTERS.update({name: "\\" + name for name in _GREEK.split()})
_TEX_NAMES = {
    **{name: "\\" + name for name in ("exp", "log", "tanh", "sin", "cos", "det", "max", "min")},
    **{"maximum": r"\max", "minimum": r"\min", "log2": r"\log_2", "log10": r"\log_{10}"},
    **{"sigmoid": r"\sigma", "trace": r"\operatorname{tr}"},
}


def _upright(word: str, style: str = "mathrm") -> str:
    return "\\" + style + "{" + word.replace("_", r"\_") + "}"


def _symbol(name: str) -> str:
    match = re.fullmatch(r"([^\W\d_]+)(\d*)((?:_[^\W_]+)*)", name)
    if not match or (len(match[1]) > 1 and match[1] not in _LETTERS and len(match[3]) > 4):
        return _upright(name)  # words, as in log_prior, are not a letter and its subscript
    stem, digits, suffixes = match.groups()
    tex = _LETTERS.get(stem, stem if len(stem) == 1 else _upright(stem))
    subscripts = [digits] if digits else []
    for word in suffixes.split("_")[1:]:
        if word in ("hat", "bar", "tilde"):
            tex = rf"\{word}{{{tex}}}"
        else:
            subscripts.append(_LETTERS.get(word, word if len(word) < 3 else _upright(word)))
    return tex + ("_{" + ",".join(subscripts) + "}" if subscripts else "")


def _bracket(piece: _Piece, needed: int) -> str:
    return piece[0] if piece[1] >= needed else rf"\left({piece[0]}\right)"


def _raised(piece: _Piece, exponent: str) -> _Piece:
    return f"{_bracket(piece, _ATOM)}^{{{exponent}}}", _POWER


def _juxtapose(left: _Piece, right: _Piece) -> _Piece:
    signed = left[1] == _SIGNED
    first, second = left[0] if signed else _bracket(left, _PRODUCT), _bracket(right, _FRACTION)
    gap = r" \cdot " if re.match(r"\d|\\frac", second) else r"\,"
    return first + gap + second, _SIGNED if signed else _PRODUCT


class _Typesetter:
    """Writes an evaluated formula as LaTeX, with every vector as a column."""

    def __init__(self, formula: _Formula):
        self.formula = formula

    def rank(self, node: ast.expr) -> int:
        return int(self.formula.parts[node].ndim)

    def tex(self, node: ast.expr) -> str:
        return self.piece(node)[0]

    def piece(self, node: Any) -> _Piece:
        if node in self.formula.calls:
            return self.call(node, *self.formula.calls[node])
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            digits, _, exponent = f"{self.formula.parts[node]:.15g}".partition("e")
            if exponent:
                return rf"{digits} \times 10^{{{int(exponent)}}}", _PRODUCT
            return digits.replace("inf", r"\infty"), _ATOM
        if isinstance(node, ast.Name) and node.id in self.formula.symbols:
            return (r"\sigma^{2}", _POWER) if node.id == "sigma2" else (_symbol(node.id), _ATOM)
        name = getattr(node, "id", getattr(node, "attr", ""))
        if name in _CONSTANTS:
            return _CONSTANTS[name][1], _ATOM
        if name in ("shape", "size"):
            return self.function(name, [self.tex(node.value)])
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.UAdd, ast.USub)):
            sign = "-" if isinstance(node.op, ast.USub) else "+"
            return sign + _bracket(self.piece(node.operand), _PRODUCT), _SIGNED
        if isinstance(node, (ast.Compare, ast.BoolOp, ast.BinOp, ast.UnaryOp)):
            return rf"\mathbb{{1}}\!\left[{self.condition(node)}\right]", _ATOM
        if isinstance(node, ast.IfExp):
            return self.cases(node.test, node.body, node.orelse)
        if isinstance(node, (ast.List, ast.Tuple)):
            return r"\left[" + r",\ ".join(map(self.tex, node.elts)) + r"\right]", _ATOM
        if isinstance(node, ast.Subscript):
            base, rank = self.piece(node.value)
            base = _bracket((base, _SUM if "_" in base else rank), _ATOM)
            return base + "_{" + ",".join(map(self.tex, _items(node.slice))) + "}", _ATOM
        if isinstance(node, ast.Slice):
            ends = [node.lower, node.upper, *([node.step] if node.step else [])]
            return "{:}".join(self.tex(end) if end else "" for end in ends), _ATOM
        # All that remains is None, True, False, ... and strings that evaluation has vetted.
        text = name or str(node.value).replace("Ellipsis", "...")
        return _upright(text).replace("->", r"\to "), _ATOM

    def condition(self, node: Any) -> str:
        parts = _operands(node)
        if isinstance(node, ast.Compare):
            signs = ["", *(_RELATIONS[type(op)][1] for op in node.ops)]
            return " ".join(f"{signs[i]} {self.tex(part)}" for i, part in enumerate(parts)).strip()
        kind = type(getattr(node, "op", None))
        if kind not in (*_LOGIC, ast.Not, ast.Invert):
            return self.tex(node)
        clauses = [_bracket((self.condition(part), _SUM), _ATOM) for part in parts]
        return f" {_LOGIC[kind][1]} ".join(clauses) if kind in _LOGIC else r"\lnot" + clauses[0]

    def cases(self, test: ast.expr, yes: ast.expr, no: ast.expr) -> _Piece:
        first = rf"{self.tex(yes)} & \text{{if }} {self.condition(test)}"
        rest = self.tex(no)
        if isinstance(no, ast.IfExp) or self.formula.calls.get(no, ("",))[0] == "where":
            rest = rest.removeprefix(r"\begin{cases}")
        else:
            rest += r" & \text{otherwise}\end{cases}"
        return rf"\begin{{cases}}{first} \\ {{}}{rest}", _SUM

    def function(self, name: str, arguments: list[str]) -> _Piece:
        head = _TEX_NAMES.get(name, rf"\operatorname{{{_upright(name)}}}")
        return head + r"\!\left(" + r",\ ".join(arguments) + r"\right)", _ATOM

    def row(self, node: ast.expr) -> _Piece:
        """A vector on the left of @, so that w @ A @ w reads as it does on paper."""
        name, given = self.formula.calls.get(node, ("", {}))
        args = list(given.values())
        ranks = [self.rank(arg) for arg in args if arg in self.formula.parts]
        if name in ("matmul", "dot") and ranks == [1, 2]:
            return _juxtapose(self.row(args[0]), self.piece(args[1]))
        if name == "multiply" and ranks == [0, 1]:
            return _juxtapose(self.factor(args[0], self.piece(args[0])), self.row(args[1]))
        if name == "transpose":
            return self.row(args[0])
        return _raised(self.piece(node), r"\top")

    def binary(self, node: ast.expr, name: str, left: ast.expr, right: ast.expr) -> _Piece:
        ranks = self.rank(left), self.rank(right)
        if name in ("matmul", "dot", "inner") and ranks[0] == 1 and ranks[1]:
            if ranks[1] == 1:
                return _juxtapose(self.row(left), self.piece(right))
            return _raised(self.row(node), r"\top")
        a, b = self.piece(left), self.piece(right)
        if name in ("add", "subtract"):
            first = _bracket(a, _ATOM) if a[0].startswith(r"\begin") and a[1] == _SUM else a[0]
            return f"{first} {'+' if name == 'add' else '-'} {_bracket(b, _ENTRYWISE)}", _SUM
        if name == "power":
            return _raised(a, rf"\circ {_bracket(b, _SIGNED)}" if ranks[0] > 1 else b[0])
        if name == "outer":
            return _juxtapose(a, _raised(b, r"\top"))
        if name == "solve":
            return _juxtapose(_raised(a, "-1"), b)
        if name == "matrix_power":
            return _raised(a, b[0])
        if name == "divide" and ranks[1] < 2:
            return rf"\frac{{{a[0]}}}{{{b[0]}}}", _FRACTION
        if name == "divide" or (name == "multiply" and all(ranks)):
            sign = r"\oslash" if name == "divide" else r"\odot"
            return f"{_bracket(a, _FRACTION)} {sign} {_bracket(b, _FRACTION)}", _ENTRYWISE
        return _juxtapose(self.factor(left, a), b)

    def factor(self, node: ast.expr, piece: _Piece) -> _Piece:
        """Bracket an inner product that scales something, as in (u @ v) * w."""
        inner = self.formula.calls.get(node, ("",))[0] in ("matmul", "dot", "inner")
        return (_bracket(piece, _ATOM), _ATOM) if inner and not self.rank(node) else piece

    def call(self, node: ast.expr, name: str, given: dict[str, ast.expr]) -> _Piece:
        args = list(given.values())
        vectors_only = name in ("inner", "outer") and all(self.rank(arg) == 1 for arg in args)
        if name in (*_OPERATORS.values(), "dot", "solve", "matrix_power") or vectors_only:
            return self.binary(node, name, *args)
        if name == "where":
            return self.cases(*args)
        if name == "norm" and "axis" not in given:
            order = "F" if self.rank(args[0]) == 2 else "2"
            if "ord" in given and not _is_none(given["ord"]):
                order = self.tex(given["ord"]).replace(_upright("fro"), "F")
            return rf"\left\|\mathstrut {self.tex(args[0])}\right\|_{{{order}}}", _ATOM
        pieces = [self.piece(arg) for arg in args]
        if len(args) == 1:
            (only,) = pieces
            if name in ("array", "float") or (name == "transpose" and self.rank(node) < 2):
                return only
            exponents = {"transpose": r"\top", "inv": "-1", "pinv": "+"}
            exponents["square"] = r"\circ 2" if self.rank(node) > 1 else "2"
            if name in exponents:
                return _raised(only, exponents[name])
            forms = {"sqrt": r"\sqrt{#}", "abs": r"\left|#\right|", "eye": "I_{#}"}
            forms.update(ones=r"\mathbf{1}_{#}", zeros=r"\mathbf{0}_{#}")
            if name in forms:
                return forms[name].replace("#", only[0]), _ATOM
        labelled = ("axis", "keepdims", "ddof", "ord", "weights")
        labels = [_upright(key) + "{=}" if key in labelled else "" for key in given]
        return self.function(name, [labels[i] + piece[0] for i, piece in enumerate(pieces)])


# The public functions


def evaluate(text: str, values: Mapping[str, Any]) -> np.ndarray:
    """The formula's value as a float array. `values` holds the only symbols that it may use."""
    return _Formula(text, values, {}).result


def typeset(text: str, values: Mapping[str, Any]) -> str:
    """LaTeX, without dollar signs, for a formula that evaluates."""
    formula = _Formula(text, values, {})
    return _Typesetter(formula).tex(formula.tree)


def hint(text: str, values: Mapping[str, Any]) -> str:
    """A remark on a construct that may not mean what the student intended, or ""."""
    try:
        return _Formula(text, values, {}).remark()
    except FormulaError:
        return ""


def _display(name: str, formula: _Formula) -> None:
    plain = f"{name} = {formula.text}"
    ipython = sys.modules.get("IPython")
    if ipython is None or ipython.get_ipython() is None:
        print(plain)
        return
    from IPython.display import display

    tex = rf"{_upright(name, 'mathtt')} = {_Typesetter(formula).tex(formula.tree)}"
    display({"text/latex": rf"$\displaystyle {tex}$", "text/plain": plain}, raw=True)


def _dummy_sizes(words: Sequence[str]) -> dict[str, int]:
    """Distinct sizes, largest first. All are odd, so d + 1 is never mistaken for another."""
    sizes = {word: int(word) for word in words if word.isdigit()}
    names = [word for word in dict.fromkeys(words) if word not in sizes]
    free = [size for size in range(3, 2 * len(words) + 3, 2) if size not in sizes.values()]
    return {**sizes, **{name: free[i] for i, name in enumerate(reversed(names))}}


def show_steps(
    answers: Mapping[str, Any], shapes: Mapping[str, str], steps: Sequence[tuple[str, str, str]]
) -> None:
    """Show each (name, symbols, shape) step typeset, and check that it has the right shape."""
    sizes = _dummy_sizes(" ".join([*shapes.values(), *(step[2] for step in steps)]).split())
    dimensions = {size: name for name, size in sizes.items()}
    rng = np.random.default_rng(0)
    dummies: dict[str, Any] = dict(sizes)
    for symbol, shape in shapes.items():
        if shape or symbol not in sizes:
            dummies[symbol] = rng.uniform(0.1, 0.9, [sizes[word] for word in shape.split()])
    problems = []
    for name, symbols, shape in steps:
        try:
            if name not in answers:
                raise FormulaError("This step is not defined. Run the cell that sets it.")
            text = "" if answers[name] is None or answers[name] is ... else answers[name]
            formula = _Formula(text, {key: dummies[key] for key in symbols.split()}, dimensions)
            _display(name, formula)
            if formula.result.shape != tuple(sizes[word] for word in shape.split()):
                raise FormulaError(
                    f"This step is {_describe(shape.split())} but your formula is "
                    f"{_describe(formula.shape(formula.result))}. {formula.remark()}".strip()
                )
        except FormulaError as error:
            problems.append(f"{name}: {error}")
    if problems:
        raise AssertionError("Some steps need attention.\n" + "\n".join(problems))
    print(
        "Your formulas are readable and have the right shapes. "
        "Hidden checks will judge whether they are right."
    )
