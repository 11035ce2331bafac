"""Chapter 6: the claims that its page makes, and each result that it derives."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime
from sklearn.decomposition import PCA

FIVE = np.array([[1.0, 3], [2, 2], [3, 4], [4, 6], [5, 5]])


@pytest.fixture(params=range(3))
def problem(request):
    """Correlated data away from the origin, a random orthonormal basis, and a random point."""
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(23, 5)) @ rng.normal(size=(5, 5)) + rng.normal(size=5)
    return X, np.linalg.qr(rng.normal(size=(5, 2))).Q, rng.normal(size=5)


def error(X, W, mu):
    return np.linalg.lstsq(W, (X - mu).T)[1].sum()


def test_each_failure_happens_and_is_mended(built_page):
    page = built_page("06-pca")
    quoted = page.quoted
    assert "the same matrix: True" in page.printed
    assert "raw units: first component holds 99.8%" in page.printed
    assert quoted["road_share"] > 0.95 and quoted["road_pca"] < 0.6 < 0.99 < quoted["road_lda"]
    assert quoted["denoised_error"] < quoted["noisy_error"] / 2
    assert quoted["denoised_accuracy"] > quoted["noisy_accuracy"]
    assert quoted["rings_pca"] < 0.6 < 0.99 < quoted["rings_kernel"]
    assert (quoted["k90"], quoted["k95"]) == (21, 29)


def test_eq_square_and_scores(problem):
    X, W, mu = problem
    a, z = X[0] - mu, X[1, :2]
    expected = a @ a - np.sum((W.T @ a) ** 2) + np.sum((z - W.T @ a) ** 2)
    assert np.sum((a - W @ z) ** 2) == approx(expected)
    assert np.linalg.lstsq(W, a)[0] == approx(W.T @ a)


def test_eq_centring(problem):
    X, W, mu = problem
    shift = (np.eye(5) - W @ W.T) @ (X.mean(axis=0) - mu)
    assert error(X, W, mu) == approx(error(X, W, X.mean(axis=0)) + len(X) * shift @ shift)


def test_eq_variance_and_kept_lost(problem):
    X, W, _ = problem
    S = np.cov(X.T)
    assert np.var(X @ W, axis=0, ddof=1) == approx(np.diag(W.T @ S @ W))
    assert np.trace(S) == approx(np.trace(W.T @ S @ W) + error(X, W, X.mean(axis=0)) / 22)


def test_eq_lagrangian_and_eigen(problem):
    X, _, u = problem
    S, fit = np.cov(X.T), PCA(1).fit(X)
    numeric = approx_fprime(u, lambda u: u @ S @ u - 0.7 * (u @ u - 1))
    assert numeric == approx(2 * S @ u - 1.4 * u, abs=1e-4)
    assert S @ fit.components_[0] == approx(fit.explained_variance_[0] * fit.components_[0])


def test_eq_budget_bound_and_error(problem):
    X, W, _ = problem
    fit = PCA().fit(X)
    eigenvalues, V = fit.explained_variance_, fit.components_.T
    c = np.sum((W.T @ V) ** 2, axis=0)
    assert c.sum() == approx(2) and c.max() <= 1
    assert np.trace(W.T @ np.cov(X.T) @ W) == approx(eigenvalues @ c)
    assert eigenvalues @ c < eigenvalues[:2].sum()
    assert error(X, V[:, :2], fit.mean_) == approx(22 * eigenvalues[2:].sum())
    assert np.cov(fit.transform(X).T) == approx(np.diag(eigenvalues), abs=1e-10)


def test_eq_svd_and_the_route_through_inner_products(problem):
    X, _, _ = problem
    Xc = X - X.mean(axis=0)
    U, s, Vt = np.linalg.svd(Xc, full_matrices=False)
    assert s**2 / 22 == approx(np.linalg.eigvalsh(np.cov(X.T))[::-1])
    assert np.abs(PCA(2).fit_transform(X)) == approx(np.abs(U * s)[:, :2])
    values, vectors = np.linalg.eigh(Xc @ Xc.T)
    assert abs(Vt[0] @ Xc.T @ vectors[:, -1]) == approx(np.sqrt(values[-1]))


def test_examples_worked_by_hand():
    assert PCA().fit(FIVE).explained_variance_ == approx([4.5, 0.5])
    line = PCA(1).fit(FIVE)
    rebuilt = line.inverse_transform(line.transform([[5, 5], [6, 3]]))
    assert rebuilt == approx(np.array([[4.5, 5.5], [4, 5]]))
    assert np.linalg.eigvalsh([[1, -0.3], [-0.3, 1]]) == approx([0.7, 1.3])
    for n in (3, 4, 7):
        angles = 2 * np.pi * np.arange(n) / n
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        assert PCA(1).fit(circle).explained_variance_ratio_ == approx([0.5])


def test_wide_data_and_the_nearest_matrix_of_low_rank(problem):
    wide = problem[0].T
    Xc, fit = wide - wide.mean(axis=0), PCA(2).fit(wide)
    U, s, Vt = np.linalg.svd(Xc, full_matrices=False)
    assert np.linalg.matrix_rank(Xc) == len(wide) - 1
    assert Vt.T * s**2 @ Vt / 4 == approx(np.cov(wide.T))
    assert fit.transform(wide) @ fit.components_ == approx((U * s)[:, :2] @ Vt[:2])
    assert np.abs(Xc @ Xc.T @ U[:, 0] / s[0]) == approx(np.abs(fit.transform(wide)[:, 0]))
    assert fit.explained_variance_ratio_.sum() == approx(np.sum(s[:2] ** 2) / np.sum(Xc**2))
