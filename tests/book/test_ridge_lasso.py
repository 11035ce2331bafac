"""Chapter 2: the claims that it refutes, and each result that it derives."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime, minimize, minimize_scalar
from scipy.stats import laplace, norm
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNet, Lasso, Ridge

SMALL_X, SMALL_Y = np.array([[1.0, 2], [0, 1]]), np.array([1, -0.2])
LAM = 0.15


@pytest.fixture(params=range(3))
def problem(request):
    """Correlated features that are neither centred nor scaled, targets, and arbitrary weights."""
    rng = np.random.default_rng(request.param)
    X = rng.normal(0.5, 1.5, size=(17, 5)) + rng.normal(size=(17, 1))
    return X, X[:, 0] - X[:, 1] + rng.normal(0, 0.4, size=17), rng.normal(size=5)


def squared_error(w, X, y):
    return np.sum((y - X @ w) ** 2)


def ridge_cost(w, X, y, lam):
    return squared_error(w, X, y) + lam * w @ w


def lasso_cost(w, X, y, lam):
    return squared_error(w, X, y) / (2 * len(y)) + lam * np.abs(w).sum()


def ridge(X, y, lam):
    return Ridge(alpha=lam, fit_intercept=False).fit(X, y).coef_


def lasso(X, y, lam):
    return Lasso(alpha=lam, fit_intercept=False, tol=1e-13, max_iter=10**5).fit(X, y).coef_


def soft(z, t):
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


def test_chapter_refutes_the_common_claims(built_page):
    chapter = built_page("02-ridge-lasso")
    for weights in ("[ 1.4 -0.2]", "[0.9 0. ]", "[0.3 0.2]"):
        assert weights in chapter.printed
    lines = [line for line in chapter.printed.splitlines() if "weight of s3" in line]
    assert [np.sign(float(line.split()[-1])) for line in lines] == [-1, 0, 1]
    assert 0.01 < chapter.quoted["s3_returns"] < 0.08 < chapter.quoted["s3_leaves"] < 1


def test_each_failure_happens_and_is_mended(built_page):
    quoted = built_page("02-ridge-lasso").quoted
    assert quoted["overfit_test"] < 0 < 0.35 < min(quoted["ridge_test"], quoted["lasso_test"])
    assert quoted["lowest_error"] < 0.8 * quoted["unpenalised_error"]
    assert quoted["wide_ridge"] < 0.3 < 0.9 < quoted["wide_lasso"]
    assert quoted["lasso_drops"] > 0.3
    assert quoted["net_zeros"] > 0.9


def test_eq_constraint(problem):
    X, y, _ = problem
    w = ridge(X, y, 8)
    budget = {"type": "ineq", "fun": lambda u: w @ w - u @ u}
    assert minimize(squared_error, 0 * w, (X, y), constraints=budget).x == approx(w, abs=1e-3)


def test_eq_prior(problem):
    X, y, w = problem
    n, sigma, tau = len(y), 0.7, 1.9
    for prior, cost, lam, factor in [
        (norm(0, tau), ridge_cost, sigma**2 / tau**2, 2 * sigma**2),
        (laplace(0, tau), lasso_cost, sigma**2 / (n * tau), sigma**2 / n),
    ]:
        here, there = (
            -norm(X @ u, sigma).logpdf(y).sum() - prior.logpdf(u).sum() for u in (w, 2 * w)
        )
        assert factor * (here - there) == approx(cost(w, X, y, lam) - cost(2 * w, X, y, lam))


def test_eq_gradient(problem):
    X, y, w = problem
    expected = 2 * X.T @ (X @ w - y) + 2 * 3 * w
    assert approx_fprime(w, ridge_cost, 1e-7, X, y, 3) == approx(expected, abs=1e-3)


@pytest.mark.parametrize("rows", [3, 17])
def test_eq_solution_definite_shrinkage_and_dual(problem, rows):
    X, y = problem[0][:rows], problem[1][:rows]
    w, A = ridge(X, y, 3), X.T @ X + 3 * np.eye(5)
    squares, V = np.linalg.eigh(X.T @ X)
    assert np.linalg.eigvalsh(A).min() > 3 - 1e-9
    assert np.linalg.solve(A, X.T @ y) == approx(w)
    assert squares / (squares + 3) * (V.T @ np.linalg.pinv(X) @ y) == approx(V.T @ w, abs=1e-9)
    assert X.T @ np.linalg.solve(X @ X.T + 3 * np.eye(rows), y) == approx(w)


def test_eq_bias_variance(problem):
    X, _, w = problem
    sigma, lam = 2.0, 6.0
    targets = (X @ w)[:, None] + np.random.default_rng(9).normal(0, sigma, size=(17, 20_000))
    fits = ridge(X, targets, lam)
    _, s, Vt = np.linalg.svd(X)
    bias2 = np.sum(lam**2 * (Vt @ w) ** 2 / (s**2 + lam) ** 2)
    assert np.sum((fits.mean(axis=0) - w) ** 2) == approx(bias2, rel=0.05)
    assert fits.var(axis=0).sum() == approx(np.sum((sigma * s / (s**2 + lam)) ** 2), rel=0.03)
    slope = approx_fprime([0.0], lambda at: np.sum((sigma * s / (s**2 + at)) ** 2))
    assert slope == approx([-2 * sigma**2 * np.sum(s**-4.0)], rel=1e-4)


def test_eq_intercept_and_centred(problem):
    X, y, _ = problem
    best = minimize(lambda p: ridge_cost(p[1:], X, y - p[0], 3), np.zeros(6)).x
    w = ridge(X - X.mean(axis=0), y - y.mean(), 3)
    assert best == approx([y.mean() - w @ X.mean(axis=0), *w], abs=1e-4)


@pytest.mark.parametrize("z", [-3, -0.5, 0, 0.7, 2])
def test_eq_soft(z):
    w = np.linspace(-2, 2, 4001)
    assert w[np.argmin(2.5 / 2 * w**2 - z * w + 0.7 * np.abs(w))] == approx(soft(z, 0.7) / 2.5)


@pytest.mark.parametrize("j", [0, 3])
def test_eq_update(problem, j):
    X, y, w = problem
    partial = y - X @ w + w[j] * X[:, j]
    best = minimize_scalar(lambda at: lasso_cost(np.where(np.arange(5) == j, at, w), X, y, LAM))
    expected = soft(np.mean(X[:, j] * partial), LAM) / np.mean(X[:, j] ** 2)
    assert best.x == approx(expected, abs=1e-6)


def test_eq_optimality_and_excess(problem):
    X, y, u = problem
    w = lasso(X, y, LAM)
    c = X.T @ (y - X @ w) / len(y)
    assert 0 < np.count_nonzero(w) < 5
    assert c[w != 0] == approx(LAM * np.sign(w[w != 0]))
    assert np.abs(c[w == 0]).max() <= LAM
    excess = np.mean((X @ (u - w)) ** 2) / 2 + np.sum(LAM * np.abs(u) - c * u)
    assert lasso_cost(u, X, y, LAM) - lasso_cost(w, X, y, LAM) == approx(excess)


def test_eq_lambda_max(problem):
    X, y, _ = problem
    top = np.abs(X.T @ y).max() / len(y)
    assert [np.count_nonzero(lasso(X, y, top * share)) for share in (1.001, 0.999)] == [0, 1]


def test_eq_elastic_net_is_the_librarys_and_treats_twins_alike(problem):
    X, y, _ = problem
    X, rho = np.column_stack([X, X[:, 0]]), 0.3
    model = ElasticNet(alpha=LAM, l1_ratio=rho, fit_intercept=False, tol=1e-13, max_iter=10**5)
    w = model.fit(X, y).coef_
    nearby = [w, *(w + np.random.default_rng(0).normal(0, 1e-4, size=(200, 6)))]
    costs = [lasso_cost(u, X, y, LAM * rho) + LAM * (1 - rho) / 2 * u @ u for u in nearby]
    assert np.argmin(costs) == 0
    assert w[0] == approx(w[-1]) and w[0] > 0


def test_sweeps_worked_by_hand():
    for sweeps, expected in enumerate([(0.6, 0.04), (0.52, 0.072), (0.456, 0.0976)], start=1):
        with pytest.warns(ConvergenceWarning):
            model = Lasso(alpha=0.2, fit_intercept=False, max_iter=sweeps).fit(SMALL_X, SMALL_Y)
        assert model.coef_ == approx(expected)
    assert lasso(SMALL_X, SMALL_Y, 0.2) == approx([0.2, 0.2])


def test_solutions_to_the_exercises(problem):
    X, y, _ = problem
    assert lasso(SMALL_X, SMALL_Y, 0.5) == approx([0, 0.16])
    n = len(y)
    orthogonal = np.sqrt(n) * np.linalg.qr(X)[0]
    z = orthogonal.T @ y / n
    assert ridge(orthogonal, y, 3) == approx(n * z / (n + 3))
    assert lasso(orthogonal, y, LAM) == approx(soft(z, LAM))
    twice = np.vstack([X, X]), np.tile(y, 2)
    assert ridge(*twice, 3) == approx(ridge(X, y, 1.5))
    assert lasso(*twice, LAM) == approx(lasso(X, y, LAM))


@pytest.mark.parametrize(("solve", "order"), [(ridge, 2), (lasso, 1)])
def test_eq_monotone(problem, solve, order):
    X, y, _ = problem
    path = [solve(X, y, lam) for lam in np.geomspace(0.01, 30, 15)]
    assert np.diff(np.linalg.norm(path, order, axis=1)).max() <= 0
    assert np.diff([squared_error(w, X, y) for w in path]).min() >= 0


def test_lasso_solves_the_problem_with_a_budget(problem):
    X, y, _ = problem
    w = lasso(X, y, LAM)
    # Positive and negative parts make the budget a linear constraint.
    budget = {"type": "ineq", "fun": lambda parts: np.abs(w).sum() - parts.sum()}
    best = minimize(
        lambda parts: squared_error(parts[:5] - parts[5:], X, y) / len(y),
        np.zeros(10),
        bounds=[(0, None)] * 10,
        constraints=budget,
        tol=1e-12,
    ).x
    assert best[:5] - best[5:] == approx(w, abs=1e-4)


def test_lambda_max_with_an_intercept(problem):
    X, y, _ = problem
    top = np.abs((X - X.mean(axis=0)).T @ (y - y.mean())).max() / len(y)
    fits = [Lasso(alpha=top * share, tol=1e-13).fit(X, y) for share in (1.001, 0.999)]
    assert [np.count_nonzero(fit.coef_) for fit in fits] == [0, 1]


def test_elastic_net_with_no_lasso_share_is_ridge(problem):
    X, y, _ = problem
    model = ElasticNet(alpha=LAM, l1_ratio=1e-9, fit_intercept=False, tol=1e-10, max_iter=10**5)
    assert model.fit(X, y).coef_ == approx(ridge(X, y, len(y) * LAM), abs=1e-4)
