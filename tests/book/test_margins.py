"""Margins, duality, the soft margin and lab 5: the published numbers and each derived result."""

import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime, linprog, minimize, minimize_scalar
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.svm import SVC

THREE, LABELS = np.array([[0.0, 1], [-1, -1], [1, -1]]), np.array([1, -1, -1])
HARD = 1e6


def sample(seed, shift):
    rng = np.random.default_rng(seed)
    y = np.where(np.arange(17) < 7, 1, -1)
    return rng.normal(size=(17, 3)) + shift * y[:, None] + 0.7, y


@pytest.fixture(params=range(3))
def separable(request):
    return sample(request.param, shift=2.0)


@pytest.fixture(params=range(3))
def overlapping(request):
    return sample(request.param, shift=0.3)


def solve(X, y, C):
    model = SVC(kernel="linear", C=C, tol=1e-9).fit(X, y)
    alpha = np.zeros(len(X))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha, model.coef_[0], model.intercept_[0]


def dual(alpha, X, y):
    return alpha.sum() - (alpha * y) @ X @ X.T @ (alpha * y) / 2


def biases(alpha, X, y):
    return y - X @ X.T @ (alpha * y)


def up_and_low(alpha, y, C):
    below, above = alpha < C - 1e-9, alpha > 1e-9
    return np.where(y > 0, below, above), np.where(y > 0, above, below)


def balanced(y):
    alpha = np.random.default_rng(0).uniform(0.2, 1, len(y))
    return alpha / np.where(y > 0, alpha[y > 0].sum(), alpha[y < 0].sum())


def test_lab_shows_the_reference_numbers(built_page):
    lab = built_page("lab5-svm")
    assert "the three machines keep 152, 82 and 55" in lab.text
    assert lab.quoted["gamma"] == approx(0.9021911579659295)
    duals = [lab.quoted[f"dual_{k}"] for k in range(3)]
    assert duals == approx([11.405140518364, 65.288387695777, 4454.745863309], rel=1e-10)
    intercepts = [lab.quoted[f"b_{k}"] for k in range(3)]
    assert intercepts == approx([0.045000585952, 0.092954397428, 1.188365030839], abs=1e-9)
    printed = " ".join(lab.printed.split())
    for row in [
        "0.1 152 7 11.405141 0.045001 0.0249",
        "1 82 8 65.288388 0.092954 0.00594",
        "100 55 14 4454.745863 1.188365 0.0354",
        "152 support vectors, test accuracy 0.925",
        "82 support vectors, test accuracy 0.942",
        "55 support vectors, test accuracy 0.942",
    ]:
        assert row in printed


def test_lab_refutes_the_common_claims(built_page):
    text = built_page("lab5-svm").text
    assert "give 0.0930. Averaging over every support vector gives 0.0211" in text
    assert "moves from 0.902 to 1.713" in text
    assert "the counts are 53, 55 and 58" in text
    assert "0.900 against 0.942" in text


def test_chapter_refutes_the_common_claims(built_page):
    duality, soft = built_page("08-duality"), built_page("08-soft-margin")
    assert "alpha: [0.5  0.25 0.25]" in duality.printed
    assert duality.quoted["wrong"] < 0.6 < 0.9 < duality.quoted["right"]
    assert soft.quoted["n_on"] < soft.quoted["n_below"]
    assert "[100, 100]: support vectors [100 100]" in soft.printed
    assert "[180, 20]: support vectors [21 20]" in soft.printed


@pytest.mark.parametrize(
    ("page", "topics"),
    [
        ("08-margins", "perceptron distance hard-margin"),
        ("08-duality", "lagrangian dual kkt smo smo-pair smo-step bias prediction"),
        ("08-soft-margin", "slack hinge three-cases"),
    ],
)
def test_sections_that_feedback_links_to(built_page, page, topics):
    anchors = {section["id"] for section in built_page(page).article.select("section")}
    assert {f"svm-{topic}" for topic in topics.split()} <= anchors


def test_eq_perceptron_dual_and_mistake_bound(separable):
    X, y = separable
    model, counts = Perceptron(shuffle=False), np.zeros(len(X))
    f = np.zeros(len(X))
    for i in list(range(len(X))) * 3:
        counts[i] += y[i] * f[i] <= 0
        f = model.partial_fit(X[[i]], y[[i]], classes=[-1, 1]).decision_function(X)
    assert (y * f > 0).all()
    assert f == approx((X @ X.T + 1) @ (counts * y))
    _, w, b = solve(X, y, HARD)
    assert counts.sum() <= (np.sum(X**2, axis=1).max() + 1) * (w @ w + b**2)


def test_eq_distance_width_and_robustness(separable):
    X, y = separable
    _, w, b = solve(X, y, HARD)

    def nearest(x, level):
        on_plane = {"type": "eq", "fun": lambda z: w @ z + b - level}
        return minimize(lambda z: np.sum((z - x) ** 2), x, constraints=on_plane, tol=1e-12).x

    norm = np.linalg.norm(w)
    assert np.linalg.norm(nearest(X[0], 0) - X[0]) == approx(abs(w @ X[0] + b) / norm)
    edge = nearest(X[0], 1)
    assert np.linalg.norm(nearest(edge, -1) - edge) == approx(2 / norm)
    moves = np.random.default_rng(0).normal(size=X.shape)
    assert (y * ((X + moves) @ w + b) >= 1 - norm * np.linalg.norm(moves, axis=1)).all()


def test_eq_hard_has_the_value_of_its_dual(separable):
    X, y = separable
    alpha, w, b = solve(X, y, HARD)
    fits = {"type": "ineq", "fun": lambda p: y * (X @ p[:3] + p[3]) - 1}
    primal = minimize(lambda p: p[:3] @ p[:3] / 2, np.zeros(4), constraints=fits, tol=1e-12)
    assert primal.x == approx([*(alpha * y) @ X, b], abs=1e-4)
    assert primal.fun == approx(dual(alpha, X, y), rel=1e-5)
    assert alpha * (y * (X @ w + b) - 1) == approx(0, abs=1e-5)
    assert alpha.sum() == approx(w @ w, rel=1e-4)
    for i in np.flatnonzero(alpha == 0)[:3]:
        assert solve(np.delete(X, i, axis=0), np.delete(y, i), HARD)[1] == approx(w, abs=1e-4)


def test_eq_dual_is_the_minimum_of_both_lagrangians(overlapping):
    X, y = overlapping
    alpha, C = balanced(y), 0.7
    xi = np.linspace(0, 2, len(y))

    def hard(p):
        return p[:3] @ p[:3] / 2 - alpha @ (y * (X @ p[:3] + p[3]) - 1)

    def soft(p):
        shortfall = y * (X @ p[:3] + p[3]) - 1 + xi
        return p[:3] @ p[:3] / 2 + C * xi.sum() - alpha @ shortfall - (C - alpha) @ xi

    for lagrangian in (hard, soft):
        lowest = minimize(lagrangian, np.ones(4))
        assert lowest.fun == approx(dual(alpha, X, y))
        assert lowest.x[:3] == approx((alpha * y) @ X, abs=1e-4)


def test_eq_gradient(overlapping):
    X, y = overlapping
    alpha = balanced(y)
    assert approx_fprime(alpha, dual, 1e-7, X, y) == approx(y * biases(alpha, X, y), abs=1e-5)


@pytest.mark.parametrize(("i", "j"), [(0, 1), (0, 9), (9, 0), (9, 10)])
def test_eq_parabola_room_step_and_refresh(overlapping, i, j):
    X, y = overlapping
    alpha, K, C = balanced(y), X @ X.T, 0.4
    F = biases(alpha, X, y)
    i, j = (i, j) if F[i] > F[j] else (j, i)
    direction = y[i] * np.eye(len(y))[i] - y[j] * np.eye(len(y))[j]
    q = K[i, i] + K[j, j] - 2 * K[i, j]
    moved = alpha + 0.3 * direction
    assert moved @ y == approx(0)
    assert dual(moved, X, y) - dual(alpha, X, y) == approx((F[i] - F[j]) * 0.3 - q * 0.3**2 / 2)
    assert biases(moved, X, y) == approx(F - 0.3 * (K[:, i] - K[:, j]))
    room = min(C - alpha[i] if y[i] > 0 else alpha[i], alpha[j] if y[j] > 0 else C - alpha[j])
    at_wall = (alpha + room * direction)[[i, j]]
    assert min(at_wall.min(), C - at_wall.max()) == approx(0)
    best = minimize_scalar(lambda t: -dual(alpha + t * direction, X, y), bounds=(0, room))
    assert best.x == approx(min((F[i] - F[j]) / q, room), abs=1e-4)


def test_eq_gap_bias_hinge_and_three_cases(overlapping):
    X, y = overlapping
    C = 0.8
    alpha, w, b = solve(X, y, C)
    F, yf = biases(alpha, X, y), y * (X @ w + b)
    up, low = up_and_low(alpha, y, C)
    assert F[up].max() - F[low].min() == approx(0, abs=1e-5)
    assert F[up & low].mean() == approx(b, abs=1e-5)
    assert yf - 1 == approx(y * (b - F))
    assert (yf[alpha < C] > 1 - 1e-5).all() and (yf[alpha > 0] < 1 + 1e-5).all()
    assert w @ w / 2 + C * np.maximum(0, 1 - yf).sum() == approx(dual(alpha, X, y), rel=1e-5)
    assert solve(np.vstack([X, X]), np.tile(y, 2), C / 2)[1] == approx(w, abs=1e-4)
    assert solve(10 * X, y, C / 100)[1] == approx(w / 10, abs=1e-4)


def test_eq_prediction(overlapping):
    X, y = overlapping
    model, new = SVC(gamma=0.4).fit(X, y), X[:5] + 0.3
    votes = rbf_kernel(new, model.support_vectors_, gamma=0.4) @ model.dual_coef_[0]
    assert model.decision_function(new) == approx(votes + model.intercept_)


def test_eq_sgd(overlapping):
    X, y = overlapping
    eta, lam = 0.2, 0.3
    model = SGDClassifier(alpha=lam, learning_rate="constant", eta0=eta)
    w, b = np.zeros(3), 0.0
    for x_i, y_i in zip(X, y, strict=True):
        pull = eta * y_i * (y_i * (w @ x_i + b) < 1)
        w, b = (1 - eta * lam) * w + pull * x_i, b + pull
        model.partial_fit([x_i], [y_i], classes=[-1, 1])
    assert [*model.coef_[0], *model.intercept_] == approx([*w, b])


def test_smo_tables_row_by_row():
    page = (Path(__file__).parents[2] / "book" / "08-duality.md").read_text(encoding="utf-8")
    rows = [
        [np.array(re.findall(r"-?[\d.]+", cell), dtype=float) for cell in line.split("|")[1:-1]]
        for line in page.replace("−", "-").splitlines()
        if line.startswith("| 0")
    ]
    assert len(rows) == 8
    for C, table in [(np.inf, rows[:5]), (0.3, rows[5:])]:
        expected = np.zeros(3)
        for alpha, F, D, pair, gap, t in table:
            i, j = pair.astype(int) - 1
            up, low = up_and_low(alpha, LABELS, C)
            assert alpha == approx(expected)
            assert biases(alpha, THREE, LABELS) == approx(F)
            assert dual(alpha, THREE, LABELS) == approx(D[0])
            assert up[i] and low[j]
            assert gap[0] == approx(F[i] - F[j]) == approx(F[up].max() - F[low].min())
            expected = alpha + t.sum() * LABELS * (np.eye(3)[i] - np.eye(3)[j])
            peak = gap[0] / np.sum((THREE[i] - THREE[j]) ** 2)
            assert t.sum() == approx(peak) or expected.max() == approx(C)


def test_examples_worked_by_hand():
    perceptron = Perceptron(shuffle=False).fit(THREE, LABELS)
    assert [*perceptron.coef_[0], *perceptron.intercept_] == [1, 2, 0]
    assert np.hstack(solve(THREE, LABELS, HARD)) == approx([0.5, 0.25, 0.25, 0, 1, 0], abs=1e-6)
    assert np.hstack(solve(THREE, LABELS, 0.3)) == approx([0.3, 0.15, 0.15, 0, 0.6, -0.4], abs=1e-6)
    assert np.hstack(solve(np.array([[3.0, 1], [1, 1]]), [1, -1], HARD)) == approx(
        [0.5, 0.5, 1, 0, -2]
    )
    assert np.hstack(solve(np.array([[-1.0], [1]]), [-1, 1], 0.2)) == approx([0.2, 0.2, 0.4, 0])
    line = np.array([[-1.0], [0], [1]])
    assert dual(np.array([50.0, 100, 50]), line, np.array([1, -1, 1])) == 200


def test_eq_two_points():
    plus, minus = X = np.random.default_rng(0).normal(size=(2, 3))
    _, w, b = solve(X, [1, -1], HARD)
    assert w == approx(2 * (plus - minus) / np.sum((plus - minus) ** 2), abs=1e-5)
    assert b == approx(-w @ (plus + minus) / 2, abs=1e-5)


def test_eq_loo(separable):
    X, y = separable
    right = cross_val_score(SVC(kernel="linear", C=HARD), X, y, cv=LeaveOneOut())
    assert right[solve(X, y, HARD)[0] == 0].all()


def test_dual_is_unbounded_where_the_hulls_meet():
    X, y = sample(0, shift=0)
    averages_agree = np.vstack([(X * y[:, None]).T, y > 0, y < 0])
    weights = linprog(np.zeros(len(y)), A_eq=averages_agree, b_eq=[0, 0, 0, 1, 1]).x
    assert dual(1000 * weights, X, y) == approx(2000)


def test_eq_average_and_its_subgradient(overlapping):
    X, y = overlapping
    C, p = 0.8, np.array([0.5, -0.3, 0.9, 0.2])

    def objective(p):
        return p[:3] @ p[:3] / 2 + C * np.maximum(0, 1 - y * (X @ p[:3] + p[3])).sum()

    lam, pull = 1 / (len(y) * C), y * (y * (X @ p[:3] + p[3]) < 1)
    mean_step = [*(lam * p[:3] - pull @ X / len(y)), -pull.mean()]
    assert lam * approx_fprime(p, objective, 1e-7) == approx(mean_step, abs=1e-5)


def test_bias_with_no_free_point_is_any_in_the_interval():
    X, y = np.random.default_rng(0).normal(size=(10, 3)), np.repeat([1, -1], 5)
    C = 0.01
    alpha, w, b = solve(X, y, C)
    F, (up, low) = biases(alpha, X, y), up_and_low(alpha, y, C)
    assert not (up & low).any()
    assert b == approx((F[up].max() + F[low].min()) / 2, abs=1e-6)
    for bias in np.linspace(F[up].max(), F[low].min(), 4):
        primal = w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w + bias)).sum()
        assert primal == approx(dual(alpha, X, y))
