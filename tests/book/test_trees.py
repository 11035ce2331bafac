"""Chapter 7 and lab 4: the published numbers, and each result that the chapter derives."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, logit, softmax
from scipy.stats import entropy
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


@pytest.fixture(params=range(3))
def problem(request):
    """Random features, with a numerical target and its noisy sign as a 0/1 label."""
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(61, 3))
    target = X[:, 0] - X[:, 1] ** 2 + rng.normal(size=61)
    return X, target, (target > 0).astype(int)


def log_loss(y, F):
    return -y * np.log(expit(F)) - (1 - y) * np.log(expit(-F))


def test_lab_shows_the_reference_numbers(built_page):
    lab = built_page("lab4-trees")
    printed = " ".join(lab.printed.split())
    for line in (
        "parent: entropy 1.000, Gini 0.500 child: entropy 0.469",
        "shallow 0.929 0.937 deep 1.000 0.973 forest 1.000 0.993 boosted 1.000 0.992",
        "columns 0-5: 0.94, the rest: 0.06",
        "5, 0, 7, 1, 6, 2, 9, 8, 4, 3",
        "informative 0.884 redundant 0.104 noise 0.012",
    ):
        assert line in printed
    assert "gains 0.531 bits" in lab.text
    assert lab.quoted["depth"] == 11


def test_each_failure_of_a_tree_happens_and_is_mended(built_page):
    page = built_page("07-trees")
    quoted = page.quoted
    assert "gain 0.531 bits" in page.printed
    assert min(quoted["greedy_gap"], quoted["random_gap"]) > 2 * quoted["small_gap"]
    assert quoted["pruned_test"] > quoted["full_test"]
    assert quoted["xor_plain"] < 0.6 < 0.98 < quoted["xor_products"]
    assert quoted["slanted"] > quoted["stairs"]
    assert quoted["forest_disagreement"] < quoted["tree_disagreement"]


def test_each_failure_of_an_ensemble_happens_and_is_mended(built_page):
    page = built_page("07-ensembles")
    quoted = page.quoted
    assert "errors [0.2 0.25 0.167] votes [0.693 0.549 0.805]" in " ".join(page.printed.split())
    assert min(quoted["forest_test"], quoted["boosted_test"]) > quoted["tree_test"]
    assert quoted["stopped"] < 0.75 * quoted["unstopped"]
    assert quoted["rho_few"] < quoted["rho_all"]
    assert quoted["ada_last"] > 1.4 * max(quoted["ada_best"], quoted["gentle_last"])
    assert quoted["noise_impurity"] > 0.5 and abs(quoted["noise_shuffled"]) < 0.03
    assert quoted["jointly"] > 3 * quoted["singly"]


def test_eq_entropy_and_gini_are_least_losses():
    labels = np.repeat(range(3), [2, 3, 5])
    p = np.bincount(labels) / 10
    bits = minimize(lambda z: -np.log2(softmax(z)[labels]).mean(), np.zeros(3))
    squares = minimize(lambda q: np.sum((np.eye(3)[labels] - q) ** 2) / 10, np.zeros(3))
    assert (bits.fun, squares.fun) == approx((entropy(p, base=2), 1 - p @ p))
    assert softmax(bits.x) == approx(p, abs=1e-4) and squares.x == approx(p, abs=1e-4)


def test_eq_gain_and_regression_gain(problem):
    X, target, _ = problem
    stump = DecisionTreeRegressor(max_depth=1).fit(X, target)
    share = stump.tree_.n_node_samples / len(X)
    fall = target.var() - np.mean((target - stump.predict(X)) ** 2)
    assert fall == approx(stump.tree_.impurity * share @ [1, -1, -1])
    assert fall == approx(share[1] * share[2] * np.ptp(stump.predict(X)) ** 2)


def test_eq_weakest_link(problem):
    X, _, y = problem
    tree = DecisionTreeClassifier(random_state=0)
    path = tree.cost_complexity_pruning_path(X, y)
    last = tree.set_params(ccp_alpha=path.ccp_alphas[-1] - 1e-9).fit(X, y)
    rise = path.impurities[-1] - path.impurities[-2]
    assert path.ccp_alphas[-1] == approx(rise / (last.get_n_leaves() - 1))


def test_splits_worked_by_hand():
    def gain(left, right):
        counts = np.array([np.add(left, right), left, right])
        return entropy(counts, base=2, axis=1) * counts.sum(axis=1) @ [1, -1, -1] / counts[0].sum()

    labels = np.eye(2)[[0, 0, 0, 1, 0, 1]]
    gains = [gain(labels[:cut].sum(axis=0), labels[cut:].sum(axis=0)) for cut in range(1, 6)]
    assert gains == approx([0.109, 0.252, 0.459, 0.044, 0.317], abs=5e-4)
    assert gain([2, 0], [2, 4]) == approx(0.311, abs=5e-4)
    assert gain([0, 1], [1, 1]) == approx(0.252, abs=5e-4)


def test_eq_variance():
    rng = np.random.default_rng(0)
    h = 2 * (0.3**0.5 * rng.normal(size=100_000) + 0.7**0.5 * rng.normal(size=(7, 100_000)))
    assert h.mean(axis=0).var() == approx(0.3 * 4 + 0.7 * 4 / 7, rel=0.02)


def test_eq_bootstrap(problem):
    X, _, y = problem
    samples = RandomForestClassifier(60, random_state=0).fit(X, y).estimators_samples_
    left_out = np.mean([1 - len(set(rows)) / 61 for rows in samples])
    assert left_out == approx((1 - 1 / 61) ** 61, abs=0.02)


def test_eq_weights_ratio_vote_and_bound(problem):
    X, _, y = problem
    y = 2 * y - 1
    model = AdaBoostClassifier(n_estimators=5, random_state=0).fit(X, y)
    errors, F = model.estimator_errors_, np.zeros(len(y))
    for learner, error, stored in zip(model, errors, model.estimator_weights_, strict=True):
        h = learner.predict(X)
        assert softmax(-y * F) @ (h != y) == approx(error)
        best = minimize_scalar(lambda alpha, F=F, h=h: np.exp(-y * (F + alpha * h)).sum())
        assert [best.x, stored / 2] == approx([np.log((1 - error) / error) / 2] * 2, abs=1e-6)
        F = F + stored / 2 * h
        assert softmax(-y * F) @ (h != y) == approx(0.5)
    assert np.exp(-y * F).mean() == approx(np.prod(2 * np.sqrt(errors * (1 - errors))))
    assert np.mean(np.sign(F) != y) <= np.exp(-y * F).mean()


def test_eq_pseudo_residuals_curvature_and_starts(problem):
    X, target, y = problem
    F, step = X[:, 2], 1e-4
    below, here, above = (log_loss(y, F + shift) for shift in (-step, 0, step))
    assert here == approx(np.log1p(np.exp(F)) - y * F)
    assert (below - above) / (2 * step) == approx(y - expit(F))
    assert (below - 2 * here + above) / step**2 == approx(expit(F) * expit(-F), abs=1e-5)
    assert ((target - F + step) ** 2 - (target - F - step) ** 2) / (4 * step) == approx(target - F)
    assert minimize_scalar(lambda c: log_loss(y, c).sum()).x == approx(logit(y.mean()), abs=1e-6)


def test_eq_downhill(problem):
    X, _, y = problem
    F, eta = X[:, 2], 1e-6
    h = DecisionTreeRegressor(max_depth=2).fit(X, y - expit(F)).predict(X)
    assert np.sum(log_loss(y, F + eta * h) - log_loss(y, F)) == approx(-eta * h @ h, rel=1e-4)


@pytest.mark.parametrize("lam", [0, 2.5])
def test_eq_newton_is_what_the_libraries_do(problem, lam):
    X, _, y = problem
    model = (
        HistGradientBoostingClassifier(max_iter=1, l2_regularization=lam)
        if lam
        else GradientBoostingClassifier(n_estimators=1)
    )
    p = y.mean()
    c = model.set_params(learning_rate=1, max_depth=1).fit(X, y).decision_function(X) - logit(p)
    R, Q = np.sum(y[c == c[0]] - p), np.sum(c == c[0]) * p * (1 - p)
    assert c[0] == approx(R / (Q + lam), rel=1e-5)
    assert R * c[0] - (Q + lam) * c[0] ** 2 / 2 == approx(R**2 / (2 * (Q + lam)))


def test_boosting_worked_by_hand():
    x = [[1], [2], [3], [4]]
    model = GradientBoostingRegressor(learning_rate=0.5, n_estimators=1, max_depth=1)
    assert model.fit(x, [1, 3, 7, 9]).predict(x) == approx([3.5, 3.5, 6.5, 6.5])
    errors = np.array([1 / 5, 1 / 4, 1 / 6])
    assert np.prod(2 * np.sqrt(errors * (1 - errors))) == approx(0.516, abs=5e-4)


@pytest.mark.parametrize(
    ("left", "right", "gini", "mistakes"),
    [
        ((30, 10), (10, 30), 1 / 8, 20),
        ((20, 40), (20, 0), 1 / 6, 20),
        ((40, 0), (20, 20), 1 / 8, 0),
    ],
)
def test_gini_sees_progress_that_the_error_rate_misses(left, right, gini, mistakes):
    x, y = (
        np.repeat([[0], [1]], [sum(left), sum(right)], axis=0),
        np.repeat([0, 1] * 2, left + right),
    )
    stump = DecisionTreeClassifier().fit(x, y)
    assert stump.tree_.impurity * stump.tree_.n_node_samples @ [1, -1, -1] / 80 == approx(gini)
    assert np.bincount(y).min() - np.sum(stump.predict(x) != y) == mistakes
