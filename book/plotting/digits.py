"""Figures for the page on digits, and its tables of the MNIST script's recorded results."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from IPython.display import HTML
from matplotlib.axes import Axes

from plotting.style import BLUE, GREY, INK, ORANGE, Array, panels, plane


def _image(ax: Axes, pixels: Array, title: str) -> None:
    ax.imshow(pixels.reshape(8, 8), cmap="gray_r", vmin=0, vmax=1)
    plane(ax, title)


def images(X: Array, titles: Sequence[str], columns: int, height: float) -> None:
    axes = panels(columns, -(-len(X) // columns), height=height)
    for ax, pixels, title in zip(axes, X, titles, strict=False):
        _image(ax, pixels, title)
    for ax in axes[len(X) :]:
        ax.set_axis_off()


def ten_scores(pixels: Array, digit: int, scores: Array) -> None:
    left, right = panels(2, height=2.8)
    _image(left, pixels, f"a test image of {digit}")
    right.bar(range(10), scores, color=[ORANGE if k == digit else BLUE for k in range(10)])
    right.axhline(0, color=INK, linewidth=1)
    right.set(xticks=range(10), xlabel="classifier", ylabel="score", ylim=(None, 0.2))


def voting_rules(accuracies: Mapping[str, tuple[float, float]]) -> None:
    (ax,) = panels(height=3)
    places = np.arange(len(accuracies))
    hard, largest = np.array(list(accuracies.values())).T
    for bars in (
        ax.bar(places - 0.2, hard, 0.38, label="hard vote", hatch="//", edgecolor="white"),
        ax.bar(places + 0.2, largest, 0.38, label="largest score"),
    ):
        ax.bar_label(bars, fmt="{:.1%}")
    ax.set_xticks(places, list(accuracies))
    ax.set(ylabel="test accuracy", ylim=(0, 1.1))
    ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))


def comparison(accuracies: Mapping[str, float], errors: Array) -> None:
    (ax,) = panels(height=3)
    percent = 100 * np.array(list(accuracies.values()))
    ax.errorbar(percent, list(accuracies), xerr=100 * errors, fmt="o", ecolor=GREY, capsize=3)
    ax.invert_yaxis()
    ax.set(xlabel="test accuracy (%), with one standard error")


def _describe(model: Mapping[str, Any]) -> str:
    kernel = f"RBF, γ = {model['gamma']:g}" if model["kernel"] == "rbf" else model["kernel"]
    return f"{kernel}, C = {model['C']:g}".replace(" = ", "\N{NBSP}=\N{NBSP}")


def _cells(row: Mapping[str, Any]) -> list[str]:
    about, places = ("about ", 1) if row["approximate"] else ("", 2)
    return [
        f"{row['train_size']:,}",
        _describe(row["model"]),
        f"{about}{row['hard_vote']:.{places}%}",
        f"{about}{row['largest_score']:.{places}%}",
        f"{about}{row['claimed_by_none']:,}",
        f"{row['cpu_seconds']:.1f}" if row["rerun"] else "not rerun",
    ]


def mnist_table(rows: Sequence[Mapping[str, Any]]) -> HTML:
    titles = ["Images", "Model", "Hard vote", "Largest score", "Claimed by none", "CPU seconds"]
    head = "".join(f'<th scope="col">{title}</th>' for title in titles)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in _cells(row)) + "</tr>"
        for row in rows
    )
    # In dark mode the theme puts a pale backing behind any HTML output but a "dataframe".
    return HTML(
        '<div class="pst-scrollable-table-container" tabindex="0"><table class="table dataframe">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
