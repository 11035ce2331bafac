"""Chapter 4: the published numbers, and each result that the chapter derives."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime, minimize
from scipy.special import logit, softmax
from scipy.stats import dirichlet, multinomial, norm
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

INBOX = np.array([[0, 2, 1, 0], [1, 1, 0, 0], [0, 1, 1, 1], [2, 0, 0, 1], [1, 0, 1, 1]])
SPAM = np.array([0, 0, 0, 1, 1])


@pytest.fixture(params=range(3))
def problem(request):
    """Counts of four words, in three classes of different sizes."""
    rng = np.random.default_rng(request.param)
    return rng.poisson(1.2, size=(31, 4)), np.repeat([0, 1, 2], [7, 10, 14])


def best_probabilities(log_density, d):
    search = minimize(lambda z: -log_density(softmax(z)), np.zeros(d))
    return softmax(search.x)


def test_chapter_refutes_the_common_claim(built_page):
    chapter = built_page("04-naive-bayes")
    assert (chapter.quoted["once"], chapter.quoted["twice"]) == approx((3 / 7, 9 / 13))
    assert "from 0.43 to 0.69" in chapter.text


def test_each_failure_happens_and_is_mended(built_page):
    chapter = built_page("04-naive-bayes")
    quoted = chapter.quoted
    assert "P(spam) = 0.877  free prize" in chapter.printed
    assert "P(spam) = 0.000  free prize free prize meeting" in chapter.printed
    assert "P(spam) = 0.749" in chapter.printed
    assert quoted["small_naive"] < quoted["small_logistic"]
    assert quoted["large_naive"] > 2 * quoted["large_logistic"]
    assert quoted["loss_before"] > 3 * quoted["loss_after"]
    assert quoted["blind"] < 0.6 < 0.8 < quoted["mended"]
    assert quoted["tuned_floor"] > quoted["default_floor"] + 0.05


def test_sections_that_feedback_links_to(built_page):
    anchors = {section["id"] for section in built_page("04-naive-bayes").article.select("section")}
    topics = "logs multinomial zero smoothing linear bernoulli gaussian variance"
    assert {f"naive-bayes-{topic}" for topic in topics.split()} <= anchors


def test_eq_shares_and_prior(problem):
    _, y = problem
    best = best_probabilities(lambda prior: np.log(prior[y]).sum(), 3)
    assert best == approx(np.bincount(y) / len(y), abs=1e-5)


@pytest.mark.parametrize("alpha", [0, 2.5])
def test_eq_smoothing_is_the_posterior_mode(problem, alpha):
    X, y = problem
    rows, prior = X[y == 0], dirichlet(np.full(4, alpha + 1))
    best = best_probabilities(lambda t: (rows @ np.log(t)).sum() + prior.logpdf(t), 4)
    formula = (rows.sum(axis=0) + alpha) / (rows.sum() + 4 * alpha)
    assert formula == approx(best, abs=1e-5)
    assert formula == approx(dirichlet(rows.sum(axis=0) + alpha).mean())
    assert formula == approx(np.exp(MultinomialNB(alpha=alpha).fit(X, y).feature_log_prob_[0]))


def test_eq_multinomial_and_posterior(problem):
    X, y = problem
    fit, x = MultinomialNB().fit(X, y), X[0] + 1
    theta, prior = np.exp(fit.feature_log_prob_), np.bincount(y) / len(y)
    joint = prior * [multinomial.pmf(x, x.sum(), row) for row in theta]
    z = np.log(prior) + np.log(theta) @ x
    assert z - z.max() - np.log(np.exp(z - z.max()).sum()) == approx(np.log(joint / joint.sum()))


def test_eq_linear(problem):
    X, y = problem
    fit = MultinomialNB().fit(X, y == 2)
    theta = np.exp(fit.feature_log_prob_)
    log_odds = X @ np.log(theta[1] / theta[0]) + np.log(14 / 17)
    assert logit(fit.predict_proba(X)[:, 1]) == approx(log_odds)


def test_eq_bernoulli_and_coin(problem):
    X, y = problem
    X, rows = X > 0, X[y == 1] > 0
    theta = (rows.sum(axis=0) + 0.7) / (len(rows) + 2 * 0.7)
    z = np.log(10 / 31) + X @ np.log(theta) + (1 - X) @ np.log(1 - theta)
    assert BernoulliNB(alpha=0.7).fit(X, y).predict_joint_log_proba(X)[:, 1] == approx(z)


def test_eq_gaussian_and_moments(problem):
    X, y = problem
    rows = X[y == 2]
    mu, variance = rows.mean(axis=0), rows.var(axis=0)
    search = minimize(lambda t: -norm.logpdf(rows[:, 0], t[0], np.exp(t[1] / 2)).sum(), [1, 0])
    assert (search.x[0], np.exp(search.x[1])) == approx((mu[0], variance[0]), abs=1e-4)
    terms = np.log(2 * np.pi * variance) / 2 + (X - mu) ** 2 / (2 * variance)
    scores = GaussianNB().fit(X, y).predict_joint_log_proba(X)
    assert scores[:, 2] == approx(np.log(14 / 31) - terms.sum(axis=1))


def test_eq_copies(problem):
    X, y = problem
    once, thrice = (
        logit(GaussianNB().fit(data, y == 2).predict_proba(data)[:, 1]) - np.log(14 / 17)
        for data in (X[:, :1], X[:, [0, 0, 0]])
    )
    assert thrice == approx(3 * once, abs=1e-4)


def test_examples_worked_by_hand():
    dice, coins = MultinomialNB().fit(INBOX, SPAM), BernoulliNB().fit(INBOX, SPAM)
    assert np.exp(dice.feature_log_prob_) == approx(
        np.array([[2, 5, 3, 2], [4, 1, 2, 3]]) / [[12], [10]]
    )
    assert dice.predict_proba([[1, 0, 1, 0]])[0, 1] == approx(32 / 57)
    assert coins.predict_proba([[1, 0, 1, 0]])[0, 1] == approx(0.619, abs=5e-4)
    assert norm.pdf(1.57) == approx(norm.pdf(1.57, scale=3), rel=0.005)
    padded = MultinomialNB().fit(np.pad(INBOX, [(0, 0), (0, 10**5)]), SPAM)
    assert np.exp(np.diff(padded.feature_log_prob_[:, 2])) == approx(2 / 3, abs=1e-4)


def test_derivatives_of_the_gaussian_objective(problem):
    x, mu, variance = problem[0][:, 0], 0.4, 1.7
    numerical = approx_fprime([mu, variance], lambda t: -norm.logpdf(x, t[0], t[1] ** 0.5).sum())
    by_variance = len(x) / (2 * variance) - np.sum((x - mu) ** 2) / (2 * variance**2)
    assert numerical == approx([-np.sum(x - mu) / variance, by_variance], abs=1e-4)


def test_eq_objective_is_minus_the_joint_log_likelihood(problem):
    X, y = problem
    fit = GaussianNB().fit(X, y)
    features = norm.logpdf(X, fit.theta_[y], np.sqrt(fit.var_[y])).sum()
    joint = fit.predict_joint_log_proba(X)[np.arange(len(y)), y].sum()
    assert np.log(fit.class_prior_[y]).sum() + features == approx(joint)
