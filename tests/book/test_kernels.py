"""The page on kernels: what it shows, and each result that it derives."""

from itertools import product
from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog, minimize
from scipy.special import expit, factorial
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

CORNERS = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]])


@pytest.fixture(params=range(2))
def problem(request):
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(31, 3))
    return X, np.where(X[:, 0] + rng.normal(size=31) > 0, 1, -1), rng.normal(size=(7, 3))


def pairs(X):
    return np.einsum("ij,il->ijl", X, X).reshape(len(X), -1)


def separable(features, y):
    rows = -np.array(y)[:, None] * np.column_stack([features, np.ones(len(y))])
    return linprog(np.zeros(rows.shape[1]), rows, -np.ones(len(y)), bounds=(None, None)).success


def shattered(features):
    return all(separable(features, y) for y in product((-1, 1), repeat=len(features)))


def test_page(built_page):
    page = built_page("08-kernels")
    for label in ("trick", "feature-maps", "valid", "gallery", "gamma", "platt"):
        assert page.article.find(id=f"kernels-{label}")
    assert page.quoted["even"] < page.quoted["straight"] < page.quoted["cubic"]
    assert page.quoted["platt_loss"] < page.quoted["plain_loss"]
    assert f"{1 - np.sqrt(2):.3f}" in page.printed
    for count in ("perceptron: 22", "1 stump: 18", "boosted stumps: 32", "RBF SVM: 32"):
        assert f"{count} of 32" in page.printed


def test_kernel_machine_is_the_linear_machine_on_its_features(problem):
    X, y, new = problem
    kernel = SVC(kernel="poly", degree=2, gamma=1, tol=1e-8).fit(X, y)
    by_formula = (new @ X[kernel.support_].T) ** 2 @ kernel.dual_coef_[0] + kernel.intercept_
    explicit = SVC(kernel="linear", tol=1e-8).fit(pairs(X), y)
    assert by_formula == approx(explicit.decision_function(pairs(new)), abs=1e-4)


def test_examples_by_hand(problem):
    new = problem[2]
    machine = SVC(kernel="poly", degree=2, gamma=1, C=100)
    xor = machine.fit(CORNERS, [1, 1, -1, -1]).decision_function(new[:, :2])
    assert xor == approx(new[:, 0] * new[:, 1])
    line = machine.fit([[-1], [0], [1]], [1, -1, 1]).decision_function(new[:, :1])
    assert line == approx(2 * new[:, 0] ** 2 - 1)
    assert comb(785, 2) > 300_000
    assert comb(786, 3) > 80_000_000


def test_quadratic_map(problem):
    X = problem[0][:, :2]
    phi = np.column_stack([X[:, 0] ** 2, np.sqrt(2) * X[:, 0] * X[:, 1], X[:, 1] ** 2])
    assert phi @ phi.T == approx((X @ X.T) ** 2)
    assert shattered(phi[:4])
    assert not shattered(phi[:5])


def test_rbf_series_and_features(problem):
    X, _, new = problem
    gamma, m = 0.3, np.arange(60)
    weights = (2 * gamma) ** m / factorial(m)
    ends = np.outer(np.exp(-gamma * (X**2).sum(1)), np.exp(-gamma * (new**2).sum(1)))
    assert ends * ((X @ new.T)[..., None] ** m @ weights) == approx(rbf_kernel(X, new, gamma))
    x = X[:, :1]
    phi = np.exp(-gamma * x**2) * np.sqrt(weights) * x**m
    assert phi @ phi.T == approx(rbf_kernel(x, gamma=gamma))


def test_rules_give_matrices_that_factor(problem):
    X, y, _ = problem
    first, second, g = rbf_kernel(X), polynomial_kernel(X), X[:, 0]
    for K in (3 * first + second, first * second, np.outer(g, g) * first, np.exp(first)):
        eigenvalues, V = np.linalg.eigh(K)
        Phi = V * np.sqrt(eigenvalues.clip(0))
        assert approx(K, abs=1e-9) == Phi @ Phi.T
        assert y @ K @ y == approx(np.sum((y @ Phi) ** 2))


def test_extremes_of_gamma(problem):
    X, y, new = problem
    gamma, C = 1e-4, 500
    wide = SVC(gamma=gamma, C=C, tol=1e-7).fit(X, y)
    line = SVC(kernel="linear", C=2 * gamma * C, tol=1e-7).fit(X, y)
    assert wide.decision_function(new) == approx(line.decision_function(new), abs=0.01)
    narrow = SVC(gamma=1e4, C=10).fit(X, y)
    assert len(narrow.support_) == len(X)
    assert narrow.decision_function(new) == approx(narrow.intercept_[0])


def test_adding_a_constant_changes_nothing(problem):
    X, y, _ = problem
    plain, raised = (
        SVC(kernel="precomputed", tol=1e-8).fit(K, y).decision_function(K)
        for K in (rbf_kernel(X), rbf_kernel(X) + 3)
    )
    assert plain == approx(raised, abs=1e-4)


def test_scikit_learn_minimises_the_stated_platt_loss(problem):
    X, y, _ = problem
    rows = np.arange(len(X))
    p = CalibratedClassifierCV(SVC(), cv=[(rows, rows)]).fit(X, y).predict_proba(X)[:, 1]
    t = np.where(y > 0, (sum(y > 0) + 1) / (sum(y > 0) + 2), 1 / (sum(y < 0) + 2))
    f = SVC().fit(X, y).decision_function(X)
    best = minimize(
        lambda v: np.sum(np.logaddexp(0, v[0] * f + v[1]) - t * (v[0] * f + v[1])), [0, 0]
    )
    assert p == approx(expit(best.x[0] * f + best.x[1]), abs=1e-4)


def test_capacity(problem):
    X = problem[0]
    assert shattered(np.vstack([np.zeros(3), np.eye(3)]))
    a = np.linalg.svd(np.column_stack([X[:5], np.ones(5)]).T)[2][-1]
    assert not separable(X[:5], np.sign(a))
    assert not separable(CORNERS > 0, [1, 1, -1, -1])  # every sum of stumps

    labellings = np.array(list(product((-1, 1), repeat=6)))
    K = rbf_kernel(X[:6])
    assert np.mean([y @ K @ y for y in labellings]) == approx(np.trace(K))
    assert max(y @ np.linalg.solve(K, y) for y in labellings) >= 6  # W squared, with R = 1
