"""Chapter 1 and lab 1: the published numbers, and each result that the chapter derives."""

import numpy as np
import pytest
import sklearn
from pytest import approx
from scipy.optimize import approx_fprime, minimize, minimize_scalar
from scipy.stats import norm
from sklearn.linear_model import HuberRegressor, LinearRegression
from sklearn.metrics import r2_score

THREE_X, THREE_Y = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 3, 2])


@pytest.fixture(params=range(3))
def problem(request):
    """Correlated features, targets, and some weights that are not the solution."""
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(17, 4)) + rng.normal(size=(17, 1))
    return X, rng.normal(size=17), rng.normal(size=4)


def loss(w, X, y):
    return np.mean((y - X @ w) ** 2)


def fit(X, y):
    return LinearRegression(fit_intercept=False).fit(X, y).coef_


def gradient(w, X, y):
    return 2 / len(y) * X.T @ (X @ w - y)


def descend(w, X, y, eta, steps):
    for _ in range(steps):
        w = w - eta * gradient(w, X, y)
    return w


def hat(X):
    return X @ np.linalg.inv(X.T @ X) @ X.T


def test_lab_shows_the_reference_numbers(built_page):
    lab = built_page("lab1-least-squares")
    expected = [1.538647857420, -2.042858421969, -0.015746858290, 3.020317423836, 0.553921075583]
    assert [lab.quoted[f"w{j}"] for j in range(1, 6)] == approx(expected, abs=1e-11)
    assert lab.quoted["disagreement"] < 1e-12
    assert lab.printed.count("1.538648 -2.042858 -0.015747  3.020317  0.553921") == 3
    assert "truly zero comes out as −0.0157" in lab.text
    assert lab.quoted["spread"] == approx(lab.quoted["predicted_spread"], rel=0.05)
    assert lab.quoted["fitted_loss"] < lab.quoted["true_loss"]


def test_chapter_refutes_the_common_claims(built_page):
    chapter = built_page("01-least-squares")
    assert 1 < chapter.quoted["kappa_millions"] < 3
    assert 1e-4 < chapter.quoted["normal_error"] < 1e-1
    assert chapter.quoted["svd_error"] < 1e-8
    assert "rank 2, weights [ 3. -2.]" in chapter.printed


def test_each_failure_happens_and_is_mended(built_page):
    quoted = built_page("01-least-squares").quoted
    assert quoted["twin_sd"] > 10 * quoted["ridge_sd"]
    assert quoted["wide_r2"] < 0.6 < 0.8 < quoted["narrow_r2"]
    assert abs(quoted["huber_slope"] - 2) < 0.15 < 1 < abs(quoted["squared_slope"] - 2)
    assert quoted["line_r2"] < 0.5 < 0.9 < quoted["parabola_r2"]
    assert quoted["equal_sd"] > 2 * quoted["weighted_sd"]


def test_eq_likelihood(problem):
    X, y, w = problem
    n, variance = len(y), 0.7
    expected = n * loss(w, X, y) / (2 * variance) + n / 2 * np.log(2 * np.pi * variance)
    assert -norm(X @ w, np.sqrt(variance)).logpdf(y).sum() == approx(expected)


def test_eq_gradient(problem):
    X, y, w = problem
    assert approx_fprime(w, loss, 1e-7, X, y) == approx(gradient(w, X, y), abs=1e-5)
    assert approx_fprime(w, gradient, 1e-6, X, y) == approx(2 / len(y) * X.T @ X, abs=1e-6)


def test_eq_closed_form_qr_and_svd(problem):
    X, y, w = problem
    searched = minimize(loss, w, (X, y)).x
    (Q, R), (U, s, Vt) = np.linalg.qr(X), np.linalg.svd(X, full_matrices=False)
    assert np.linalg.inv(X.T @ X) @ X.T @ y == approx(searched, abs=1e-4)
    assert np.linalg.solve(R, Q.T @ y) == approx(searched, abs=1e-4)
    assert (U.T @ y / s) @ Vt == approx(searched, abs=1e-4)


def test_eq_excess(problem):
    X, y, v = problem
    assert loss(fit(X, y) + v, X, y) == approx(loss(fit(X, y), X, y) + np.mean((X @ v) ** 2))


def test_eq_orthogonal_and_hat(problem):
    X, y, _ = problem
    P = hat(X)
    assert X.T @ (y - X @ fit(X, y)) == approx(0, abs=1e-10)
    assert P @ y == approx(X @ fit(X, y))
    assert np.allclose(P @ P, P) and np.allclose(P.T, P)
    assert np.trace(P) == approx(X.shape[1])


def test_eq_condition(problem):
    X, _, _ = problem
    assert np.linalg.cond(X.T @ X) == approx(np.linalg.cond(X) ** 2)


def test_eq_error(problem):
    X, y, w = problem
    _, s, Vt = np.linalg.svd(X)
    factors = 1 - 0.03 * 2 * s**2 / len(y)
    error = descend(w, X, y, 0.03, 7) - fit(X, y)
    assert Vt @ error == approx(factors**7 * (Vt @ (w - fit(X, y))))


def test_eq_stable(problem):
    X, y, w = problem
    limit = len(y) / np.linalg.norm(X, 2) ** 2
    assert descend(w, X, y, 0.99 * limit, 1500) == approx(fit(X, y))
    assert np.linalg.norm(descend(w, X, y, 1.01 * limit, 1500)) > 1e6


def test_eq_best_step(problem):
    X, y, _ = problem
    H, kappa = 2 / len(y) * X.T @ X, np.linalg.cond(X)
    best = minimize_scalar(lambda eta: np.linalg.norm(np.eye(4) - eta * H, 2), bounds=(0, 1))
    assert best.x == approx(2 / np.linalg.eigvalsh(H)[[0, -1]].sum(), abs=1e-4)
    assert best.fun == approx((kappa**2 - 1) / (kappa**2 + 1), abs=1e-3)


def test_eq_covariance_and_noise(problem):
    X, _, w = problem
    (n, d), sigma = X.shape, 0.6
    targets = (X @ w)[:, None] + np.random.default_rng(9).normal(0, sigma, size=(n, 20_000))
    fits = fit(X, targets)
    _, s, Vt = np.linalg.svd(X)
    assert fits.mean(axis=0) == approx(w, abs=0.01)
    assert np.cov(fits.T) == approx(sigma**2 * np.linalg.inv(X.T @ X), abs=2e-3)
    assert (fits @ Vt.T).std(axis=0) == approx(sigma / s, rel=0.03)
    assert np.sum((targets - X @ fits.T) ** 2, axis=0).mean() == approx(
        (n - d) * sigma**2, rel=0.02
    )


def test_likeliest_variance(problem):
    X, y, _ = problem
    y_hat = X @ fit(X, y)
    best = minimize_scalar(lambda sigma: -norm(y_hat, sigma).logpdf(y).sum(), bounds=(0.1, 5))
    assert best.x**2 == approx(loss(fit(X, y), X, y), abs=1e-4)


def test_eq_minimum_norm(problem):
    X, y, _ = problem
    X = np.column_stack([X, X[:, 0] - 2 * X[:, 1]])
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    shortest = (U[:, :4].T @ y / s[:4]) @ Vt[:4]
    assert shortest == approx(np.linalg.lstsq(X, y, rcond=None)[0])
    assert shortest @ [1, -2, 0, 0, -1] == approx(0, abs=1e-10)


def test_eq_r2(problem):
    X, y, w = problem
    assert r2_score(y, X @ w) == approx(1 - loss(w, X, y) / y.var())


def test_eq_line_and_leverage(problem):
    X, y, _ = problem
    x = X[:, 0]
    centred = x - x.mean()
    slope = centred @ (y - y.mean()) / (centred @ centred)
    assert np.polyfit(x, y, 1) == approx([slope, y.mean() - slope * x.mean()])
    assert np.diag(hat(np.vander(x, 2))) == approx(1 / len(x) + centred**2 / (centred @ centred))


def test_examples_worked_by_hand():
    w = fit(THREE_X, THREE_Y)
    assert w == approx([1.5, 0.5])
    assert (loss([1, 1], THREE_X, THREE_Y), loss(w, THREE_X, THREE_Y)) == approx((2 / 3, 0.5))
    assert np.sum((THREE_X @ w) ** 2) == approx(12.5)
    assert np.diag(hat(THREE_X)) == approx([5 / 6, 1 / 3, 5 / 6])
    assert hat(np.vander([0.0, 1, 20], 2)).diagonal() == approx([0.526, 0.475, 0.999], abs=5e-4)
    assert 2 / np.trace(2 / 3 * THREE_X.T @ THREE_X) == approx(0.375)


def test_eq_huber_is_the_librarys(problem):
    X, y, w = problem
    y = y + 20 * (np.arange(len(y)) < 2)
    model = HuberRegressor(alpha=0, fit_intercept=False, tol=1e-9, max_iter=1000).fit(X, y)
    delta = 1.35 * model.scale_

    def huber(w):
        size = np.abs(y - X @ w)
        return np.where(size <= delta, size**2, 2 * delta * size - delta**2).sum()

    assert minimize(huber, w).x == approx(model.coef_, abs=1e-3)


def test_library_centres_before_it_finds_the_shortest_weights(problem):
    X, y = problem[0][:3] + 5, problem[1][:3]
    model, centred = LinearRegression().fit(X, y), X - X.mean(axis=0)
    assert model.singular_ == approx(np.linalg.svd(centred, compute_uv=False), abs=1e-10)
    assert model.coef_ == approx(np.linalg.pinv(centred, 1e-10) @ y)


@pytest.mark.skipif(
    tuple(map(int, sklearn.__version__.split(".")[:2])) < (1, 9), reason="tol is new in 1.9"
)
def test_library_merges_near_copies_unless_tol_is_lowered():
    X = np.random.default_rng(0).normal(size=(200, 5))
    X[:, 4] = X[:, 0] + 1e-6 * X[:, 4]
    w = np.array([1.5, -2, 0, 3, 0.5])
    assert fit(X, X @ w) == approx([1, -2, 0, 3, 1], abs=1e-5)
    assert LinearRegression(tol=1e-12).fit(X, X @ w).coef_ == approx(w, abs=1e-7)
