"""The book's one palette, its Matplotlib settings, and drawing that chapters share."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from IPython.core.getipython import get_ipython
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from numpy.typing import NDArray

Array = NDArray[Any]

# Okabe and Ito's colours, which readers with the common colour-vision deficiencies can tell apart.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
RED = "#D55E00"
SKY = "#56B4E9"
YELLOW = "#F0E442"
INK = "#222222"
GREY = "#8A8A8A"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, YELLOW)
MARKERS = ("o", "s", "^", "D", "v", "P", "*")  # so that colour is never the only cue
DIVERGING = LinearSegmentedColormap.from_list("book_diverging", [BLUE, "white", ORANGE])
SEQUENTIAL = LinearSegmentedColormap.from_list("book_sequential", ["white", BLUE])

WIDTH = 7.2  # inches: the text column


def use_book_style() -> None:
    if get_ipython() is not None:
        from matplotlib_inline.backend_inline import set_matplotlib_formats

        set_matplotlib_formats("retina")
    mpl.rcParams.update(
        {
            "axes.edgecolor": GREY,
            "axes.prop_cycle": cycler(color=PALETTE),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 12,
            "figure.constrained_layout.use": True,
            "figure.dpi": 96,
            "figure.facecolor": "white",
            "figure.figsize": (WIDTH, 3.4),
            "font.size": 11.5,
            "legend.fontsize": 10.5,
            "legend.frameon": False,
            "lines.linewidth": 2,
            "xtick.labelsize": 10,
            "ytick.labelsize": 10,
        }
    )


def panels(
    columns: int = 1, rows: int = 1, *, height: float = 3.2, share: bool = False
) -> list[Axes]:
    """Start a figure as wide as the text, and return its axes in reading order."""
    _, axes = plt.subplots(
        rows, columns, figsize=(WIDTH, height), sharex=share, sharey=share, squeeze=False
    )
    return list(axes.flat)


def plane(ax: Axes, title: str = "") -> None:
    """Make the axes a framed patch of the plane, with true distances and no ticks."""
    ax.set(title=title, xticks=[], yticks=[], aspect="equal")
    ax.spines[:].set_visible(True)


def scatter_classes(
    ax: Axes, X: Array, labels: Array, *, names: Sequence[str] = (), size: float = 14
) -> None:
    """Plot the first two columns of X, with a colour and a marker for each label in order."""
    for index, label in enumerate(np.unique(labels)):
        ax.scatter(
            X[labels == label, 0],
            X[labels == label, 1],
            s=size,
            color=PALETTE[index % len(PALETTE)],
            marker=MARKERS[index % len(MARKERS)],
            linewidths=0,
            alpha=0.85,
            label=names[index] if names else None,
        )


def evaluate_on_grid(
    ax: Axes, function: Callable[[Array], Array], steps: int = 200
) -> tuple[Array, Array, Array]:
    """Apply a function of (m, 2) points across the axes, ready for `ax.contour(*result)`."""
    xs, ys = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
    return xs, ys, function(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)


def shade_regions(
    ax: Axes, predict: Callable[[Array], Array], classes: Sequence[int], steps: int = 300
) -> None:
    """Tint each region in the colour that scatter_classes gives its class. Scatter first."""
    xs, ys, predicted = evaluate_on_grid(ax, predict, steps)
    ax.imshow(
        np.searchsorted(classes, predicted),
        extent=(xs.min(), xs.max(), ys.min(), ys.max()),
        origin="lower",
        aspect=ax.get_aspect(),
        cmap=ListedColormap(PALETTE),
        vmin=-0.5,
        vmax=len(PALETTE) - 0.5,
        alpha=0.15,
        zorder=0,
    )
