"""Chapter 5 and lab 3: the published numbers, and each result that the chapter derives."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.stats import multivariate_normal
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import pairwise_distances_argmin, silhouette_samples

FIVE = np.array([[1.0], [2.0], [6.0], [12.0], [15.0]])


@pytest.fixture(params=range(3))
def problem(request):
    """Random points, labels and centres, with n, d and K all different."""
    rng = np.random.default_rng(request.param)
    return rng.normal(size=(23, 4)), rng.permutation(23) % 3, rng.normal(size=(3, 4))


def means(X, labels):
    return np.array([X[labels == k].mean(axis=0) for k in range(labels.max() + 1)])


def inertia(X, labels, centers):
    return np.sum((X - centers[labels]) ** 2)


def half_steps(X, centers, rounds):
    """The inertia after each assignment and after each update."""
    costs = []
    for _ in range(rounds):
        labels = pairwise_distances_argmin(X, centers)
        costs += [inertia(X, labels, centers), inertia(X, labels, means(X, labels))]
        centers = means(X, labels)
    return costs


def test_lab_shows_the_reference_numbers(built_page):
    lab = built_page("lab3-kmeans")
    assert lab.quoted["best"] == approx(927.487148304678, abs=1e-9)
    assert lab.quoted["library"] == approx(lab.quoted["best"])
    assert lab.quoted["agreement"] == 1
    assert "The best inertia is 927.5, and 7 starts reach it" in lab.text
    assert "20790.8, 12187.4, 11678.6, 6027.0, 932.8, 927.5" in lab.printed
    assert all(stuck in lab.printed for stuck in ("2960.2", "2960.4", "2961.4"))
    # Estimates from 1,000 starts: allow three standard errors.
    assert lab.quoted["uniform"] == approx(0.61, abs=0.046)
    assert lab.quoted["spread"] == approx(0.86, abs=0.033)


def test_chapter_refutes_the_common_claims(built_page):
    chapter = built_page("05-kmeans")
    assert f"1/{2**99} still to go" in chapter.printed
    assert (chapter.quoted["stuck"], chapter.quoted["moved"]) == approx((2, 0.72))
    assert "wrong cut 0.295 and the true rings only 0.206" in chapter.text


def test_each_failure_happens_and_is_mended(built_page):
    chapter = built_page("05-kmeans")
    assert abs(chapter.quoted["cut_ari"]) < 0.01
    for failure, remedy in [("cut", "radius"), ("halfway", "mixture"), ("unscaled", "wine")]:
        assert chapter.quoted[f"{failure}_ari"] < 0.6
        assert chapter.quoted[f"{remedy}_ari"] > 0.85
    assert "cluster sizes [2 0 5]" in chapter.printed


def test_sections_that_feedback_links_to(built_page):
    anchors = {section["id"] for section in built_page("05-kmeans").article.select("section")}
    topics = "inertia assignment mean lloyd empty restarts plus-plus silhouette failures"
    assert {f"kmeans-{topic}" for topic in topics.split()} <= anchors


def test_eq_likelihood(problem):
    X, labels, centers = problem
    variance = 0.7
    density = multivariate_normal(np.zeros(X.shape[1]), variance)
    expected = inertia(*problem) / (2 * variance) + X.size / 2 * np.log(2 * np.pi * variance)
    assert -density.logpdf(X - centers[labels]).sum() == approx(expected)


def test_eq_assign_beats_every_other_labelling(problem):
    X, _, centers = problem
    X = X[:5]
    lowest = min(inertia(X, list(labels), centers) for labels in product(range(3), repeat=5))
    assert inertia(X, pairwise_distances_argmin(X, centers), centers) == approx(lowest)


def test_eq_bisector(problem):
    X, _, (first, second, _) = problem
    gap = np.sum((X - first) ** 2, axis=1) - np.sum((X - second) ** 2, axis=1)
    assert gap == approx(2 * X @ (second - first) - (second @ second - first @ first))


def test_eq_decomposition_and_update(problem):
    X, _, (mu, _, _) = problem
    mean = X.mean(axis=0)
    expected = np.sum((X - mean) ** 2) + len(X) * np.sum((mean - mu) ** 2)
    assert np.sum((X - mu) ** 2) == approx(expected)
    assert minimize(lambda center: np.sum((X - center) ** 2), mu).x == approx(mean, abs=1e-5)


def test_eq_descent(problem):
    X, _, _ = problem
    costs = half_steps(X, X[:3], rounds=12)
    assert all(later <= earlier + 1e-12 for earlier, later in pairwise(costs))
    assert costs[0] > costs[-2] == costs[-1]


def test_eq_plus_plus_is_what_the_library_draws():
    draws = [kmeans_plusplus(FIVE, 2, n_local_trials=1, random_state=s)[1] for s in range(1000)]
    far = [second >= 3 for first, second in draws if first == 0]
    assert np.mean(far) == approx(317 / 343, abs=0.06)


def test_eq_silhouette(problem):
    X, labels, _ = problem
    distances = np.linalg.norm(X - X[0], axis=1)
    own = labels == labels[0]
    a = distances[own].sum() / (own.sum() - 1)
    b = min(distances[labels == k].mean() for k in set(labels[~own]))
    assert silhouette_samples(X, labels)[0] == approx((b - a) / max(a, b))


def test_eq_total(problem):
    X, labels, _ = problem
    centers, mean = means(X, labels), X.mean(axis=0)
    between = np.bincount(labels) @ np.sum((centers - mean) ** 2, axis=1)
    assert np.sum((X - mean) ** 2) == approx(inertia(X, labels, centers) + between)


def test_eq_pairwise(problem):
    X, _, _ = problem
    assert np.sum((X - X.mean(axis=0)) ** 2) == approx(np.sum((X[:, None] - X) ** 2) / (2 * len(X)))


def test_examples_worked_by_hand():
    assert half_steps(FIVE, FIVE[[0, 2]], rounds=3)[:5] == approx([118, 42.5, 37.75, 18.5, 18.5])
    assert silhouette_samples(FIVE, [0, 0, 0, 1, 1])[2] == approx(0.4)
    seven = np.array([[0.0], [1], [10], [11], [12], [13], [20]])
    labels = pairwise_distances_argmin(seven, seven[[0, 1, 6]])
    assert means(seven, labels).ravel() == approx([0, 5.5, 14])


def test_solutions_to_the_exercises():
    assert half_steps(FIVE, FIVE[:3], rounds=4)[-1] == approx(5)
    cuts = [np.digitize(range(5), cut) for cut in combinations(range(1, 5), 2)]
    assert sorted(inertia(FIVE, z, means(FIVE, z)) for z in cuts)[:2] == approx([5, 12.5])
    assert np.sum((FIVE - FIVE.mean()) ** 2) == approx(150.8)
    mistyped = np.where(FIVE == 15, 150, FIVE)
    assert KMeans(2, n_init=5, random_state=0).fit(mistyped).inertia_ == approx(74.75)


def test_medians_minimise_the_sum_of_absolute_differences(problem):
    X, _, (mu, _, _) = problem
    lowest = minimize(lambda center: np.abs(X - center).sum(), mu, method="Powell").fun
    assert np.abs(X - np.median(X, axis=0)).sum() == approx(lowest, abs=1e-3)


def test_explorable_ends_at_a_good_and_a_bad_fixed_point(built_page):
    stills = built_page("05-kmeans").article.select(".explorable-still .explorable-readout")
    good, bad = (still.get_text() for still in stills)
    assert "no centre moves. The inertia is 927.5" in good
    assert "no centre moves. The inertia is 2,96" in bad
