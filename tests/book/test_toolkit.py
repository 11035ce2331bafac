"""The toolkit pages: each result that they derive, and each example worked by hand."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import approx_fprime, minimize, minimize_scalar
from sklearn.dummy import DummyRegressor
from sklearn.metrics import log_loss, mutual_info_score
from sklearn.model_selection import cross_val_score


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def slope(function, at):
    return approx(approx_fprime(at, function, 1e-7), rel=1e-4, abs=1e-4)


def lowest(function, low, high):
    return approx(minimize_scalar(function, bounds=(low, high)).x, abs=1e-4)


def bits(counts):
    return stats.entropy(counts, base=2)


def gain(table):
    table = np.asarray(table)
    return bits(table.sum(axis=0)) - table.sum(axis=1) @ bits(table.T) / table.sum()


def test_pages_show_what_their_prose_says(built_page):
    assert built_page("toolkit-linear-algebra").quoted["kept"] > 0.99
    gradients = built_page("toolkit-gradients").quoted
    assert gradients["right"] < 1e-8 and gradients["wrong"] > 0.1
    probability = built_page("toolkit-probability")
    assert probability.quoted["simulated"] == approx(2 / 13, abs=0.01)
    assert "product 0.0," in probability.printed
    errors = built_page("toolkit-bias-variance").quoted
    assert errors["gap"] < 0.005
    assert errors["leaky"] > 0.8 and errors["honest"] == approx(0.5, abs=0.12)
    assert built_page("toolkit-entropy").quoted["gain"] == approx(0.531, abs=5e-4)
    assert "minimum 2.0000, our dual 2.0000" in built_page("toolkit-optimisation").printed


def test_projection_is_the_nearest_point(rng):
    X, y = rng.normal(size=(9, 4)), rng.normal(size=9)
    nearest = minimize(lambda w: np.sum((y - X @ w) ** 2), np.zeros(4))
    assert X.T @ (y - X @ nearest.x) == approx(0, abs=1e-4)
    Q, _ = np.linalg.qr(X)
    assert Q @ Q.T @ y == approx(X @ nearest.x, abs=1e-4)
    assert nearest.fun == approx(y @ y - np.sum((Q.T @ y) ** 2))


def test_spectral_theorem_and_svd(rng):
    X, u = rng.normal(size=(9, 4)), rng.normal(size=4)
    A = X.T @ X
    eigenvalues, V = np.linalg.eigh(A)
    assert u @ A @ u == approx(eigenvalues @ (V.T @ u) ** 2)
    assert -minimize(lambda v: -v @ A @ v / (v @ v), u).fun == approx(eigenvalues[-1])
    s = np.sqrt(eigenvalues)
    U = X @ V / s
    assert np.allclose(U.T @ U, np.eye(4))
    assert s[::-1] == approx(np.linalg.svd(X, compute_uv=False))
    assert np.linalg.cond(A) == approx(np.linalg.cond(X) ** 2)
    assert np.linalg.eigvalsh(X @ X.T)[0] == approx(0, abs=1e-10)


def test_eckart_young_matches_a_search_over_rank_two(rng):
    X = rng.normal(size=(6, 4))

    def error(factors):
        return np.sum((X - factors[:12].reshape(6, 2) @ factors[12:].reshape(2, 4)) ** 2)

    dropped = np.linalg.svd(X, compute_uv=False)[2:]
    assert minimize(error, rng.normal(size=20)).fun == approx(dropped @ dropped)


def test_linear_algebra_by_hand():
    X = np.array([[1.0, 0], [1, 1], [0, 1]])
    assert np.linalg.lstsq(X, [1, 0, 2], rcond=None)[0] == approx([0, 1])
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    assert s**2 == approx([3, 1])
    assert np.allclose(np.abs(U.T), [np.array([1, 2, 1]) / 6**0.5, np.array([1, 0, 1]) / 2**0.5])
    assert np.allclose(s[0] * np.outer(U[:, 0], Vt[0]), [[0.5, 0.5], [1, 1], [0.5, 0.5]])
    assert np.linalg.eigvalsh([[1, 2], [2, 1]]) == approx([-1, 3])


def test_gradient_identities(rng):
    X, y, A = rng.normal(size=(7, 3)), rng.normal(size=7), rng.normal(size=(3, 3))
    w, c = rng.normal(size=(2, 3)) / 2
    assert c == slope(lambda w: c @ w, w)
    assert slope(lambda w: w @ A @ w, w) == (A + A.T) @ w
    assert slope(lambda w: np.sum((y - X @ w) ** 2), w) == -2 * X.T @ (y - X @ w)
    assert slope(lambda w: np.sin(X @ w).sum(), w) == X.T @ np.cos(X @ w)
    assert slope(lambda w: X.T @ np.cos(X @ w), w) == X.T @ np.diag(-np.sin(X @ w)) @ X
    assert slope(np.linalg.norm, w) == w / np.linalg.norm(w)

    def bump(w):
        return np.exp(-0.3 * np.sum((w - c) ** 2))

    assert slope(bump, w) == -0.6 * bump(w) * (w - c)


def test_matrix_gradient(rng):
    X, W, Y = rng.normal(size=(7, 3)), rng.normal(size=(3, 2)), rng.normal(size=(7, 2))
    numeric = slope(lambda flat: np.sum((Y - X @ flat.reshape(3, 2)) ** 2), W.ravel())
    assert numeric == (-2 * X.T @ (Y - X @ W)).ravel()


def test_variance_of_a_sum(rng):
    Z, a = rng.normal(size=(30, 4)) @ rng.normal(size=(4, 4)), rng.normal(size=4)
    assert np.var(Z @ a) == approx(a @ np.cov(Z.T, bias=True) @ a)


def test_likelihoods_and_priors():
    y = np.array([1.0, 2, 6])
    fit = minimize(lambda t: -stats.norm.logpdf(y, t[0], np.exp(t[1] / 2)).sum(), [2, 1])
    assert fit.x == approx([3, np.log(14 / 3)], abs=1e-4)
    assert fit.fun == approx(14 / (2 * 14 / 3) + 1.5 * np.log(2 * np.pi * 14 / 3))
    assert lowest(lambda mu: -stats.laplace.logpdf(y, mu).sum(), 0, 9) == 2
    for heads, n, alpha in [(3, 3, 1), (30, 40, 0), (2, 9, 2.5)]:
        theta = np.linspace(0, 1, 1001)
        posterior = stats.binom.pmf(heads, n, theta) * stats.beta.pdf(theta, alpha + 1, alpha + 1)
        assert theta[posterior.argmax()] == approx((heads + alpha) / (n + 2 * alpha), abs=1e-3)


@pytest.mark.parametrize("noise", [1, 2 / 3])
def test_bias_and_variance_of_three_readings(noise):
    draws = np.random.default_rng(0).normal(0, noise**0.5, size=(4, 200_000))
    readings, new = draws[:3] + np.array([[1], [0], [1]]), draws[3]
    assert np.mean((new - readings[1]) ** 2) == approx(2 * noise, rel=0.01)
    assert np.mean((new - readings.mean(axis=0)) ** 2) == approx(4 / 9 + 4 * noise / 3, rel=0.01)


def test_cross_validation_by_hand():
    scoring = "neg_mean_squared_error"
    scores = cross_val_score(DummyRegressor(), np.zeros((3, 1)), [1, 2, 6], cv=3, scoring=scoring)
    assert -scores == approx([9, 2.25, 20.25])


def test_gibbs_and_log_loss(rng):
    labels, q = np.append(rng.integers(4, size=30), range(4)), rng.dirichlet(np.ones(4))
    p = np.bincount(labels) / len(labels)
    cross_entropy = -p @ np.log2(q)
    assert cross_entropy - bits(p) == approx(stats.entropy(p, q, base=2))
    assert bits(p) < min(cross_entropy, np.log2(4))
    assert log_loss(labels, np.tile(q, (len(labels), 1))) == approx(cross_entropy * np.log(2))


def test_gain_is_an_average_divergence(rng):
    table = rng.integers(1, 20, size=(3, 4))
    divergences = [stats.entropy(group, table.sum(axis=0), base=2) for group in table]
    assert gain(table) == approx(np.average(divergences, weights=table.sum(axis=1)))
    assert gain(table) * np.log(2) == approx(mutual_info_score(None, None, contingency=table))


def test_entropy_by_hand():
    assert bits([4, 2, 1, 1]) == approx(1.75)
    splits = [[9, 1], [1, 9]], [[3, 1], [1, 3]], [[2, 0], [2, 4]]
    assert [gain(split) for split in splits] == approx([0.531, 0.189, 0.311], abs=5e-4)


def test_tangent_and_safe_step(rng):
    X, (w, v) = rng.normal(size=(7, 3)), rng.normal(size=(2, 3))

    def J(w):
        return np.log(np.cosh(X @ w)).sum()

    grad, beta = X.T @ np.tanh(X @ w), np.linalg.eigvalsh(X.T @ X)[-1]
    assert J(v) >= J(w) + grad @ (v - w)
    for eta in np.array([0.1, 1, 1.9]) / beta:
        assert J(w - eta * grad) <= J(w) - eta * (1 - eta * beta / 2) * grad @ grad


def test_largest_stable_step(rng):
    X, error = rng.normal(size=(30, 3)), rng.normal(size=3)
    limit = 2 / np.linalg.eigvalsh(X.T @ X)[-1]
    below, above = (
        np.linalg.norm(np.linalg.matrix_power(np.eye(3) - eta * X.T @ X, 500) @ error)
        for eta in (0.98 * limit, 1.02 * limit)
    )
    assert below < 1e-6 and above > 1e3


@pytest.mark.parametrize("c", [2, 0.7, -1])
def test_kkt_on_a_half_plane(c):
    rule = {"type": "ineq", "fun": lambda w: w.sum() - c}
    best, alpha = minimize(lambda w: w @ w, [3.0, 0], constraints=rule, tol=1e-12), max(c, 0)
    assert best.x == approx([alpha / 2] * 2, abs=1e-5)
    for multiplier in (alpha, alpha + 1):
        dual = minimize(lambda w, a: w @ w + a * (c - w.sum()), [3.0, 0], args=multiplier).fun
        assert dual == approx(c * multiplier - multiplier**2 / 2, abs=1e-8)
        assert (dual == approx(best.fun, abs=1e-8)) == (multiplier == alpha)


def test_nearest_point_of_a_disc():
    rule = {"type": "ineq", "fun": lambda w: 1 - w @ w}
    constrained = minimize(lambda w: np.sum((w - [3, 4]) ** 2), [0.0, 0], constraints=rule)
    penalised = minimize(lambda w: np.sum((w - [3, 4]) ** 2) + 4 * w @ w, [0.0, 0])
    assert constrained.x == approx([0.6, 0.8], abs=1e-4)
    assert penalised.x == approx([0.6, 0.8], abs=1e-4)


def test_trace_and_frobenius_norm(rng):
    X = rng.normal(size=(9, 4))
    assert np.trace(X.T @ X) == approx(np.linalg.eigvalsh(X.T @ X).sum())
    assert np.sum(X**2) == approx(np.sum(np.linalg.svd(X, compute_uv=False) ** 2))


def test_covariance_of_a_linear_map(rng):
    Z, A = rng.normal(size=(4, 4)) @ rng.normal(size=(4, 30)), rng.normal(size=(3, 4))
    assert np.cov(A @ Z) == approx(A @ np.cov(Z) @ A.T)


def test_central_difference_has_an_error_of_second_order(rng):
    w = rng.normal()
    coarse, fine = ((np.exp(w + h) - np.exp(w - h)) / (2 * h) - np.exp(w) for h in (1e-2, 1e-3))
    assert coarse / fine == approx(100, rel=1e-3)


def test_bayes_rule_and_odds_against_a_joint_table(rng):
    joint = rng.dirichlet(np.ones(6)).reshape(3, 2)
    prior = joint.sum(axis=0)
    likelihood = joint[0] / prior
    posterior = joint[0] / joint[0].sum()
    assert likelihood * prior / (likelihood @ prior) == approx(posterior)
    assert prior[1] / prior[0] * likelihood[1] / likelihood[0] == approx(
        posterior[1] / posterior[0]
    )


def test_training_error_is_low_by_twice_the_covariance():
    noise = np.random.default_rng(0).normal(size=(3, 200_000))
    readings = noise + np.array([[1], [0], [1]])
    fit = readings.mean(axis=0)
    expected = 16 / 9 - 2 * np.cov(fit, noise[1])[0, 1]
    assert np.mean((readings[1] - fit) ** 2) == approx(expected, rel=0.01)


def test_lagranges_condition(rng):
    X, a = rng.normal(size=(7, 3)), rng.normal(size=3)
    rule = {"type": "eq", "fun": lambda w: a @ w - 1}
    w = minimize(lambda w: np.sum((X @ w) ** 2), np.ones(3), constraints=rule, tol=1e-12).x
    assert np.cross(2 * X.T @ X @ w, a) == approx(0, abs=1e-4)
