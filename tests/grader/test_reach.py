"""The trap for banned calls may be left unset only for code that cannot make one."""

import pytest

from autograder.worker.reach import is_plain_numpy

PRELUDE = """
import functools, importlib, math, sys
import numpy as np
from numpy.linalg import norm
from sklearn.cluster import k_means
"""


def is_plain(source, banned=("sklearn.cluster",)):
    namespace = {"__name__": "__main__"}
    exec(PRELUDE + source, namespace)
    return is_plain_numpy(namespace["fit"], namespace, banned)


@pytest.mark.parametrize(
    "source",
    [
        "def fit(X): return [np.linalg.norm(x) + norm(x) + math.sqrt(2) for x in X]",
        "def helper(X): return fit(X[1:]) if len(X) else 0\ndef fit(X, n=3): return helper(X)",
        "EPS, ONES = 1e-9, np.ones(3)\nfit = lambda X: np.maximum(X, EPS).sum() * ONES",
    ],
)
def test_plain_numpy_is_recognised(source):
    assert is_plain(source)
    assert not is_plain(source, banned=["numpy.linalg.lstsq"])


@pytest.mark.parametrize(
    "source",
    [
        "fit = k_means",
        "def fit(X): return k_means(X, 2)",
        "def helper(X): return [k_means(X, k) for k in (1, 2)]\ndef fit(X): return helper(X)",
        "def fit(X, solve=k_means): return solve(X, 2)",
        "def fit(X, *, solve=k_means): return solve(X, 2)",
        "def fit(X):\n from sklearn import cluster\n return cluster.k_means(X, 2)",
        "fit = (lambda solve: lambda X: solve(X, 2))(k_means)",
        "fit = functools.partial(k_means, n_clusters=2)",
        "box = [k_means]\ndef fit(X): return box[0](X, 2)",
        "box = np.array([k_means])\ndef fit(X): return box[0](X, 2)",
        "solve = np.vectorize(k_means)\ndef fit(X): return solve(X, 2)",
        "def fit(X): return fit.solve(X, 2)\nfit.solve = k_means",
        "class Box: solve = k_means\ndef fit(X): return Box.solve(X, 2)",
        "def fit(X): return globals()['k_' + 'means'](X, 2)",
        "run = eval\ndef fit(X): return run('k_means')(X, 2)",
        "get = __import__\ndef fit(X): return get('sklearn').cluster.k_means(X, 2)",
        "def fit(X): return fit.__globals__['k_means'](X, 2)",
        "def fit(X): return sys.modules['sklearn.cluster'].k_means(X, 2)",
        "def fit(X): return importlib.import_module('sklearn.cluster').k_means(X, 2)",
        "m = type(np)('numpy.own')\nm.solve = k_means\ndef fit(X): return m.solve(X, 2)",
        "m = type(np)('numpy.own')\nm.solve = k_means\n"
        "def helper(module, X): return module.solve(X, 2)\ndef fit(X): return helper(m, X)",
    ],
)
def test_any_other_way_to_a_solver_is_watched(source):
    assert not is_plain(source)
