"""Chapter 3 and lab 2: the published numbers, and each result that the chapter derives."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit, logsumexp, softmax
from scipy.stats import bernoulli
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

FOUR = np.array([[-1.0, 1], [0, 1], [1, 1], [2, 1]]), np.array([0, 1, 0, 1])


@pytest.fixture(params=range(3))
def problem(request):
    """Overlapping classes, with a last column of ones, and parameters that are not optimal."""
    rng = np.random.default_rng(request.param)
    X = np.column_stack([rng.normal(size=(41, 3)), np.ones(41)])
    return X, rng.integers(2, size=41), rng.normal(size=4)


def differences(function, at, h=1e-5):
    nudges = h * np.eye(at.size).reshape(-1, *at.shape)
    return np.array([(function(at + v) - function(at - v)) / (2 * h) for v in nudges])


def loss(X, y, theta):
    return -bernoulli.logpmf(y, expit(X @ theta)).mean()


def gradient(X, y, theta):
    return X.T @ (expit(X @ theta) - y) / len(y)


def hessian(X, theta):
    p = expit(X @ theta)
    return X.T @ np.diag(p * (1 - p)) @ X / len(X)


def library(X, y, C=np.inf):
    fit = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10).fit(X[:, :-1], y)
    return np.append(fit.coef_, fit.intercept_)


def test_lab_shows_the_reference_numbers(built_page):
    lab = built_page("lab2-logistic")
    fitted = [lab.quoted[name] for name in ("w1", "w2", "b")]
    assert fitted == approx([0.501913253027, 6.862895027798, 1.060413053898], abs=1e-8)
    assert "accuracy 0.9787 on training data, 0.9600 on test data" in lab.printed
    assert lab.quoted["gap"] == approx(8.2e-4, abs=5e-5)
    assert lab.quoted["default_w2"] == approx(4.6, abs=0.05)
    assert lab.quoted["default_test"] == approx(0.96, abs=0.01)
    assert lab.quoted["clean_test"] == lab.quoted["test"]


def test_chapter_refutes_the_common_claims(built_page):
    printed = built_page("03-logistic").printed
    assert "the logit undoes each sigmoid: [-1.   0.5  3. ]" in printed
    free, penalised = (
        np.array(line.split("[")[1].rstrip("]").split(), dtype=float)
        for line in printed.splitlines()
        if "as the tolerance tightens" in line
    )
    assert (np.diff(free) > 5).all()
    assert np.ptp(penalised) < 0.02


def test_each_failure_happens_and_is_mended(built_page):
    quoted = built_page("03-logistic").quoted
    for data in ("xor", "rings"):
        assert quoted[f"{data}_line"] < 0.65
        assert quoted[f"{data}_mended"] > 0.95
    assert quoted["usual_gap"] < 0.1 < 0.2 < quoted["shrunk_gap"]
    assert quoted["loss_1000"] > 3 * quoted["loss_1"]


def test_sections_that_feedback_links_to(built_page):
    anchors = {section["id"] for section in built_page("03-logistic").article.select("section")}
    topics = "sigmoid loss derivative gradient hessian newton stability softmax calibration"
    assert {f"logistic-{topic}" for topic in topics.split()} <= anchors


def test_eq_sigmoid_symmetry_odds_ratio_and_derivative():
    z = np.linspace(-6, 6, 13)
    p = np.exp(z) / (1 + np.exp(z))
    assert logit(p) == approx(z)
    assert 1 - p == approx(expit(-z))
    assert expit(z + 0.7) / expit(-z - 0.7) / (p / (1 - p)) == approx(2.01, abs=0.005)
    assert np.diag(differences(expit, z)) == approx(p * (1 - p))


def test_eq_loss_in_both_forms(problem):
    X, y, theta = problem
    z, p = X @ theta, expit(X @ theta)
    assert -np.log(np.prod(p**y * (1 - p) ** (1 - y))) / len(y) == approx(log_loss(y, p))
    assert np.mean(np.log(1 + np.exp(z)) - y * z) == approx(log_loss(y, p))


def test_eq_gradient_and_hessian(problem):
    X, y, theta = problem
    assert gradient(*problem) == approx(differences(lambda t: loss(X, y, t), theta))
    assert hessian(X, theta) == approx(differences(lambda t: gradient(X, y, t), theta))


def test_eq_convex_and_step(problem):
    X, y, theta = problem
    curvatures = np.linalg.eigvalsh(hessian(X, theta))
    largest = np.linalg.eigvalsh(X.T @ X / len(X)).max()
    assert 0 < curvatures.min() < curvatures.max() <= largest / 4
    for _ in range(10):
        before, theta = theta, theta - 7.9 / largest * gradient(X, y, theta)
        assert loss(X, y, theta) < loss(X, y, before)


def test_eq_newton_solves_the_score_equations(problem):
    X, y, _ = problem
    theta = np.zeros(4)
    for _ in range(6):
        theta -= np.linalg.solve(hessian(X, theta), gradient(X, y, theta))
    assert theta == approx(library(X, y))
    assert X.T @ expit(X @ theta) == approx(X.T @ y)


def test_eq_stable():
    z = np.array([-800, -40, -1, 0, 1, 40, 800.0])
    assert np.maximum(z, 0) + np.log(1 + np.exp(-abs(z))) == approx(np.logaddexp(0, z))


def test_eq_softmax_and_its_gradient(problem):
    X, _, _ = problem
    W, labels = np.random.default_rng(0).normal(size=(4, 3)), np.arange(len(X)) % 3
    Z, Y = X @ W, np.eye(3)[labels]
    P = softmax(Z, axis=1)
    assert np.mean(logsumexp(Z, axis=1) - (Y * Z).sum(axis=1)) == approx(log_loss(labels, P))
    numerical = differences(lambda V: log_loss(labels, softmax(X @ V, axis=1)), W)
    assert numerical.reshape(W.shape) == approx(X.T @ (P - Y) / len(X))
    numerical = differences(lambda b: log_loss(labels, softmax(Z + b, axis=1)), np.zeros(3))
    assert numerical == approx((P - Y).T @ np.ones(len(X)) / len(X))
    assert softmax(Z[:, :2], axis=1)[:, 0] == approx(expit(Z[:, 0] - Z[:, 1]))


def test_eq_threshold_and_honest_reports():
    p = np.linspace(0.005, 0.995, 100)
    assert np.array_equal((1 - p) * 2 < p * 7, p > 2 / (2 + 7))
    best = minimize_scalar(lambda p: -0.3 * np.log(p) - 0.7 * np.log(1 - p), bounds=(0, 1))
    assert best.x == approx(0.3, abs=1e-4)


def test_eq_reliability(problem):
    X, y, theta = problem
    p = expit(X @ theta)
    observed, predicted = calibration_curve(y, p, n_bins=2)
    assert (predicted[0], observed[0]) == approx((p[p < 0.5].mean(), y[p < 0.5].mean()))


def test_eq_penalty_and_c(problem):
    X, y, _ = problem
    theta, lam = library(X, y, C=0.3), 1 / (len(y) * 0.3)
    assert gradient(X, y, theta) + lam * np.append(theta[:-1], 0) == approx(0, abs=1e-8)
    assert library(np.vstack([X, X]), np.tile(y, 2), C=0.15) == approx(theta)


def test_eq_binary(problem):
    X, y, _ = problem
    x = X[:, 0] > 0
    b = logit(y[~x].mean())
    assert library(np.column_stack([x, X[:, -1]]), y) == approx([logit(y[x].mean()) - b, b])


def test_examples_worked_by_hand():
    (X, y), zero = FOUR, np.zeros(2)
    assert gradient(X, y, zero) == approx([-0.25, 0])
    assert -bernoulli.logpmf(y, expit(X[:, 0] / 4)) == approx([0.576, 0.693, 0.826, 0.474], 1e-3)
    assert loss(X, y, np.array([0.25, 0])) == approx(0.642, abs=5e-4)
    assert np.linalg.solve(hessian(X, zero), -gradient(X, y, zero)) == approx([0.8, -0.4])
    exercise = np.array([[2.0, 1, 1]]), np.array([0]), np.array([1, -2, 0.5])
    assert loss(*exercise) == approx(0.974, abs=5e-4)
    assert gradient(*exercise) == approx([1.245, 0.622, 0.622], abs=5e-4)


@pytest.mark.parametrize("q", [0, 0.3, 1])
def test_eq_slope_for_a_label_or_a_true_probability(q):
    def expected_loss(p):
        return -q * np.log(p) - (1 - q) * np.log(1 - p)

    p = np.array([0.1, 0.45, 0.8])
    assert np.diag(differences(expected_loss, p)) == approx((p - q) / (p * (1 - p)))
    assert np.diag(differences(lambda z: expected_loss(expit(z)), logit(p))) == approx(p - q)
