"""Figures for chapter 5. The page computes every result; these functions only draw."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from sklearn.metrics import pairwise_distances_argmin, pairwise_distances_argmin_min

from plotting.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    Array,
    panels,
    plane,
    scatter_classes,
    shade_regions,
)


def _mark_centers(ax: Axes, centers: Array, size: float = 130) -> None:
    ax.scatter(
        centers[:, 0], centers[:, 1], s=size, marker="X", color=INK, edgecolors="white", zorder=3
    )


def _cells(ax: Axes, X: Array, centers: Array, size: float) -> None:
    scatter_classes(ax, X, pairwise_distances_argmin(X, centers), size=size)
    shade_regions(ax, lambda grid: pairwise_distances_argmin(grid, centers), range(len(centers)))


def unlabelled(X: Array, names: Sequence[str]) -> None:
    (ax,) = panels()
    ax.scatter(X[:, 0], X[:, 1], s=20, color=GREY, linewidths=0)
    ax.set(xlabel=names[0], ylabel=names[1])


def voronoi(X: Array, centers: Array) -> None:
    """The cells of some centres, with the segment that joins the first two."""
    (ax,) = panels(height=4)
    plane(ax)
    _cells(ax, X, centers, size=12)
    ax.plot(*centers[:2].T, "--", color=INK, linewidth=1.3)
    _mark_centers(ax, centers)
    for k, center in enumerate(centers, start=1):
        ax.annotate(rf"$\mu_{k}$", center, xytext=(7, 7), textcoords="offset points", size=14)


def cost_of_a_center(points: Array) -> None:
    """The squared distances from points on a line to a centre, as the centre moves."""
    (ax,) = panels()
    mean = points.mean()
    candidates = np.linspace(mean - 3.5, mean + 3.5, 200)
    floor = np.sum((points - mean) ** 2)
    ax.plot(candidates, ((points[:, None] - candidates) ** 2).sum(axis=0), color=BLUE)
    ax.axhline(floor, color=GREY, linestyle="--", linewidth=1)
    ax.plot([mean, mean], [0, floor], ":", color=INK, linewidth=1.3)
    ax.scatter(points, np.zeros_like(points), s=60, color=ORANGE, clip_on=False, zorder=3)
    _mark_centers(ax, np.array([[mean, floor]]))
    ax.annotate("the mean", (mean, floor), xytext=(0, 12), textcoords="offset points", ha="center")
    ax.set(xlabel=r"position of the centre, $\mu$", ylabel="cost of the cluster", ylim=(0, None))


def lloyd_steps(X: Array, path: Sequence[Array]) -> None:
    """Six successive sets of centres, each with its cells and its inertia."""
    for step, (ax, centers) in enumerate(zip(panels(3, 2, height=6.1), path, strict=True)):
        _, distances = pairwise_distances_argmin_min(X, centers)
        plane(ax, f"{f'update {step}' if step else 'start'}: $J$ = {distances @ distances:,.1f}")
        _cells(ax, X, centers, size=6)
        _mark_centers(ax, centers, size=90)


def seeding(X: Array, seeds: Array) -> None:
    """Each point drawn with an area in proportion to its chance of being the next seed."""
    for count, ax in enumerate(panels(len(seeds) - 1, height=2.9, share=True), start=1):
        _, distances = pairwise_distances_argmin_min(X, seeds[:count])
        chance = distances**2 / (distances @ distances)
        ax.scatter(X[:, 0], X[:, 1], s=1, color=GREY, linewidths=0)
        ax.scatter(X[:, 0], X[:, 1], s=5000 * chance, color=BLUE, alpha=0.5, linewidths=0)
        _mark_centers(ax, seeds[:count])
        plane(ax, f"drawing centre {count + 1}")


def choosing_k(
    counts: Sequence[int], curves: Mapping[str, tuple[Sequence[float], Sequence[float]]]
) -> None:
    """Relative inertia and mean silhouette against K, for two named data sets."""
    left, right = panels(2)
    for (name, (inertia, silhouette)), style in zip(curves.items(), ("o-", "s--"), strict=True):
        left.plot(counts, inertia, style, label=name)
        right.plot(counts, silhouette, style)
    left.set(xlabel="$K$", ylabel="inertia, relative to $K = 1$", xticks=counts, ylim=(0, None))
    right.set(xlabel="$K$", ylabel="mean silhouette", xticks=counts, ylim=(0, 1))
    left.legend()


def partitions(
    X: Array,
    labelings: Mapping[str, Array],
    *,
    names: Sequence[str] = (),
    height: float = 3.2,
    size: float = 14,
) -> None:
    """The same points under several labelings. With axis `names`, the axes keep their units."""
    axes = panels(len(labelings), height=height, share=True)
    for ax, (title, labels) in zip(axes, labelings.items(), strict=True):
        # Cluster numbers are arbitrary: colour from left to right, so that panels compare.
        leftness = [X[labels == k, 0].mean() for k in np.unique(labels)]
        scatter_classes(ax, X, np.argsort(np.argsort(leftness))[labels], size=size)
        if names:
            ax.set(title=title, xlabel=names[0])
            axes[0].set_ylabel(names[1])
        else:
            plane(ax, title)
