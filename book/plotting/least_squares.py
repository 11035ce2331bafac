"""Figures for chapter 1. The page computes every result; these functions only draw."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from plotting.explorable import Contours, Explorable, Frame, Line, Panel, Points, Slider, explore
from plotting.style import BLUE, GREY, INK, ORANGE, RED, Array, panels

# A failure is drawn first and its remedy second.
_FAILURE_AND_REMEDY = ((RED, "--", "s"), (BLUE, "-", "o"))


def loss_on_grid(X: Array, y: Array, first: Array, second: Array) -> Array:
    """The mean squared error over a grid of two weights, in the layout that contours need."""
    weights = np.stack(np.meshgrid(first, second), axis=-1)
    return np.asarray(np.mean((weights @ X.T - y) ** 2, axis=-1))


def _data(ax: Axes, x: Array, y: Array) -> None:
    ax.scatter(x, y, s=16, color=GREY, linewidths=0)
    ax.set(xlabel="$x$", ylabel="$y$")


def candidate_lines(x: Array, y: Array) -> None:
    (ax,) = panels()
    _data(ax, x, y)
    ends = np.array([x.min(), x.max()])
    for slope, style in zip((5, 10, 15), ("--", "-", ":"), strict=True):
        ax.plot(ends, y.mean() + slope * (ends - x.mean()), style)
    ax.set(xlabel="body mass index", ylabel="progression after a year")


def noise_model(x: Array, y: Array, *, b: float, w: float, sigma: float) -> None:
    (ax,) = panels()
    _data(ax, x, y)
    ax.axline((0, b), slope=w, color=BLUE)
    noise = np.linspace(-3 * sigma, 3 * sigma, 80)
    bell = np.exp(-(noise**2) / (2 * sigma**2))
    for at in (1.5, 5, 8.5):
        ax.fill_betweenx(b + w * at + noise, at, at + bell, color=ORANGE, alpha=0.4)


def squares_and_bowl(X: Array, y: Array, w: Array) -> None:
    """A fitted line with its squared residuals, beside the contours of the loss."""
    left, right = panels(2, height=3.4)
    for x, fitted, residual in zip(X[:, 1], X @ w, y - X @ w, strict=True):
        left.add_patch(Rectangle((x, fitted), -residual, residual, color=ORANGE, alpha=0.4))
    left.axline((0, w[0]), slope=w[1], color=BLUE)
    left.scatter(X[:, 1], y, color=INK, zorder=3)
    left.set(xlabel="$x$", ylabel="$y$", aspect="equal", xlim=(-0.4, 2.8), ylim=(0.5, 3.5))
    first, second = w[0] + np.linspace(-1.6, 1.6, 90), w[1] + np.linspace(-1.5, 1.5, 90)
    loss = loss_on_grid(X, y, first, second)
    right.clabel(right.contour(first, second, loss, [0.6, 1, 2, 4], colors=GREY, linewidths=1))
    right.scatter(w[0], w[1], marker="X", s=90, color=BLUE)
    right.set(xlabel="intercept, $w_1$", ylabel="slope, $w_2$", aspect="equal")


def projection() -> None:
    """A sketch, in perspective, of a target above the column space."""
    (ax,) = panels(height=3.3)
    ax.fill([-1.6, 5.4, 7.8, 0.8], [-0.9, -0.9, 1.7, 1.7], color=BLUE, alpha=0.12)
    arrows = {
        "$X_{:1}$": ((2.6, -0.5), GREY, (0.1, -0.1)),
        "$X_{:2}$": ((0.95, 1.25), GREY, (0.0, 0.1)),
        r"$\hat y = X\hat w$": ((4.4, 0.6), BLUE, (0.15, -0.15)),
        "$y$": ((4.4, 3.2), INK, (0.1, 0.05)),
    }
    for name, (tip, colour, offset) in arrows.items():
        pen = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tip, (0, 0), arrowprops=pen)
        ax.text(tip[0] + offset[0], tip[1] + offset[1], name, size=14)
    ax.plot([4.4, 4.4], [0.6, 3.2], "--", color=RED)
    ax.plot([4.1, 4.1, 4.4], [0.56, 0.86, 0.9], color=INK, linewidth=1)
    ax.text(4.55, 2.1, r"$r = y - \hat y$", size=14)
    ax.text(3.6, -0.7, "column space", color=BLUE)
    ax.set(aspect="equal", ylim=(-1, 3.6))
    ax.set_axis_off()


def rounding(kappa: Array, normal: Array, svd: Array) -> None:
    (ax,) = panels()
    ax.loglog(kappa, normal, "s--", color=RED, label="normal equations")
    ax.loglog(kappa, svd, "o-", color=BLUE, label="SVD")
    ax.set(xlabel=r"condition number of $X$, $\kappa$", ylabel="largest error in a weight")
    ax.legend()


def step_size(X: Array, y: Array, w_hat: Array, steps: int = 20) -> Explorable:
    """Descent from zero on two weights, traced by the chapter's formula for the error."""
    H = 2 / len(y) * X.T @ X
    flat, steep = np.linalg.eigvalsh(H)
    first, second = np.linspace(-1, 3.4, 70), np.linspace(-1.4, 2.6, 70)
    loss = loss_on_grid(X, y, first, second)
    bowl = Contours(first, second, loss, [0.6, 1, 2, 4, 8, 16], opacity=0.4)
    counts = np.arange(steps + 1)

    def frame(eta: float) -> Frame:
        errors = np.array([np.linalg.matrix_power(np.eye(2) - eta * H, t) @ -w_hat for t in counts])
        path, distance = w_hat + errors, np.linalg.norm(errors, axis=1)
        weights = Panel(
            [
                bowl,
                Line(*path.T, colour=RED, width=1.3, label="descent"),
                Points(*path.T, colour=RED, size=2.2),
                Points(*w_hat, colour=BLUE, marker="X", size=6, label="minimum"),
            ],
            xlim=(first[0], first[-1]),
            ylim=(second[0], second[-1]),
            xlabel="intercept",
            ylabel="slope",
            equal=True,
        )
        progress = Panel(
            [Line(counts, distance, colour=RED)],
            xlim=(0, steps),
            ylim=(1e-3, 1e2),
            ylog=True,
            xlabel="step",
            ylabel="distance to the minimum",
        )
        factors = f"{1 - eta * steep:.2f} in the steep direction and {1 - eta * flat:.2f}"
        return Frame(
            [weights, progress],
            f"Each step multiplies the error by {factors.replace('-', '−')} in the flat one. "
            f"After {steps} steps the distance is {distance[-1]:.3g}.",
        )

    return explore(
        frame,
        Slider("Step size η", np.arange(1, 24) / 50, format="{:.2f}", start=0.06),
        predict=f"For the three points, $H$ has eigenvalues {steep:.2f} and {flat:.2f}. At which "
        "step size does the path begin to zigzag, and at which does it fly off?",
        answer=rf"It zigzags above $1/\lambda_1 = {1 / steep:.3f}$, where the steep direction's "
        rf"factor turns negative. It diverges above $2/\lambda_1 = {2 / steep:.3f}$, although the "
        "flat direction would welcome a far longer step.",
        caption=f"{steps} steps of gradient descent from $w = 0$, on the contours of $J$.",
        alt="A path across elliptical contours, beside its distance to the minimum. As the step "
        "grows, the path creeps in, then zigzags in, then zigzags outwards.",
        stills=[0.06, 0.38, 0.44],
    )


def fit_and_weights(y_hat: Array, y: Array, w: Array, names: Sequence[str]) -> None:
    left, right = panels(2, height=3.4)
    _data(left, y_hat, y)
    left.axline((y.mean(), y.mean()), slope=1, color=BLUE)
    left.set(xlabel="predicted progression", ylabel="true progression")
    right.barh(names, w, color=BLUE)
    right.axvline(0, color=GREY, linewidth=1)
    right.invert_yaxis()
    right.set(xlabel="weight per standard deviation")


def weight_clouds(clouds: Mapping[str, Array], truth: tuple[float, float]) -> None:
    """Two methods' estimates of two weights, with one row for each draw of the noise."""
    axes = panels(2, height=3.5, share=True)
    for ax, (title, cloud), look in zip(axes, clouds.items(), _FAILURE_AND_REMEDY, strict=True):
        ax.scatter(cloud[:, 0], cloud[:, 1], s=14, color=look[0], alpha=0.5, lw=0, label="one fit")
        ax.scatter(truth[0], truth[1], s=70, marker="+", color=INK, lw=1.2, label="true weights")
        ax.set(title=title, xlabel="$w_1$", aspect="equal")
    axes[0].set_ylabel("$w_2$")
    axes[1].legend()


def _fits(ax: Axes, x: Array, y: Array, predictions: Mapping[str, Array]) -> None:
    _data(ax, x, y)
    for (name, y_hat), look in zip(predictions.items(), _FAILURE_AND_REMEDY, strict=True):
        ax.plot(x, y_hat, look[1], color=look[0], label=name)
    ax.legend()


def fits(x: Array, y: Array, predictions: Mapping[str, Array]) -> None:
    _fits(panels()[0], x, y, predictions)


def _residual_axes(ax: Axes) -> None:
    ax.axhline(0, color=GREY, linewidth=1)
    ax.set(xlabel="$x$", ylabel="residual")


def fits_and_residuals(x: Array, y: Array, predictions: Mapping[str, Array]) -> None:
    left, right = panels(2)
    _fits(left, x, y, predictions)
    for (name, y_hat), look in zip(predictions.items(), _FAILURE_AND_REMEDY, strict=True):
        right.scatter(x, y - y_hat, s=16, color=look[0], marker=look[2], label=name)
    _residual_axes(right)
    right.legend(loc="upper center")


def funnel(x: Array, residuals: Array, slopes: Mapping[str, Array]) -> None:
    """Residuals with one column for each draw, beside the slopes that two methods found."""
    left, right = panels(2)
    left.plot(x, residuals, ".", color=GREY, markersize=5)
    _residual_axes(left)
    left.set_title(f"{residuals.shape[1]} of the draws")
    bins = np.histogram_bin_edges(np.concatenate(list(slopes.values())), 35).tolist()
    for (name, found), look in zip(slopes.items(), _FAILURE_AND_REMEDY, strict=True):
        right.hist(found, bins, histtype="step", color=look[0], ls=look[1], lw=1.8, label=name)
    right.set(title="all the draws", xlabel="fitted slope", ylabel="number of fits")
    right.margins(y=0.35)
    right.legend(loc="upper left")
