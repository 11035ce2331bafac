"""Figures that the reader can move: Python draws each frame as SVG, and the page swaps them.

Describe a `Frame` as panels of marks, and hand the function that makes it to `explore`.
The authors' manual is docs/practice.md.
"""

import base64
import itertools
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.colors import to_hex
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import ArrayLike, NDArray

from plotting import style

MAX_BYTES = 250_000
# A panel is about as wide as a phone, so that its text keeps its size there.
WIDTH, LEFT, RIGHT = 340, 46, 12
PLOT_WIDTH = WIDTH - LEFT - RIGHT
INK = "currentColor"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Pixels = NDArray[np.float64]


@dataclass(frozen=True)
class Mark:
    """Something drawn in a panel. A label puts it in the legend; ink follows the page's theme."""

    _: KW_ONLY
    colour: str = style.INK
    opacity: float = 1.0
    label: str = ""

    def shape(self, panel: "Panel") -> str:
        raise NotImplementedError

    def swatch(self) -> str:
        return '<path d="M2 1h18v12h-18z"/>'

    def painted(self, shape: str) -> str:
        tint = f' class="tinted" color="{to_hex(self.colour)}"' if self.colour != style.INK else ""
        return f'<g{tint} fill="{INK}" opacity="{self.opacity:g}">{shape}</g>'


@dataclass(frozen=True, kw_only=True)
class Stroke(Mark):
    width: float = 2.0
    dashed: bool = False

    def stroked(self, path: str) -> str:
        dashes = ' stroke-dasharray="5 5"' if self.dashed else ""
        return (
            f'<path d="{path}" fill="none" stroke="{INK}" stroke-width="{self.width:g}"{dashes}/>'
        )

    def swatch(self) -> str:
        return self.stroked("M2 7h18")


@dataclass(frozen=True)
class Line(Stroke):
    """Points joined in order. A NaN leaves a gap."""

    x: ArrayLike
    y: ArrayLike

    def shape(self, panel: "Panel") -> str:
        return self.stroked(_polyline(panel.pixels(self.x, self.y)))


@dataclass(frozen=True)
class Segments(Stroke):
    """Separate lines from each row of `starts` to the same row of `ends`; both are (n, 2)."""

    starts: ArrayLike
    ends: ArrayLike
    arrows: bool = False

    def shape(self, panel: "Panel") -> str:
        starts, ends = np.broadcast_arrays(np.atleast_2d(self.starts), np.atleast_2d(self.ends))
        paths = []
        for start, end in zip(panel.pixels(*starts.T), panel.pixels(*ends.T), strict=True):
            paths.append(_polyline(np.array([start, end])))
            if self.arrows and (length := np.hypot(*(end - start))) > 0:
                back = 8 * (start - end) / length
                side = np.array([back[1], -back[0]]) / 2
                paths.append(_polyline(np.array([end + back + side, end, end + back - side])))
        return self.stroked("".join(paths))


@dataclass(frozen=True)
class Contours(Stroke):
    """Level curves of `z`, on a grid as for Matplotlib's `contour`."""

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    levels: ArrayLike
    _: KW_ONLY
    width: float = 1.0

    def shape(self, panel: "Panel") -> str:
        grid = _grid(self.x, self.y, self.z)
        curves = [curve for level in np.ravel(self.levels) for curve in grid.lines(level)]
        return self.stroked("".join(_polyline(panel.pixels(*curve.T)) for curve in curves))


@dataclass(frozen=True)
class Points(Mark):
    """Matplotlib's markers, of radius `size`. A "ring" is hollow, for circling other points."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    marker: str = "o"
    size: float = 3.0

    def shape(self, panel: "Panel") -> str:
        return self._markers(panel.pixels(self.x, self.y), self.size)

    def swatch(self) -> str:
        return self._markers(np.array([[11.0, 7.0]]), min(max(self.size, 3.5), 5))

    def _markers(self, centres: Pixels, r: float) -> str:
        if self.marker in ("o", "ring"):
            outline = f"m{-r:g} 0a{r:g} {r:g} 0 1 0 {2 * r:g} 0a{r:g} {r:g} 0 1 0 {-2 * r:g} 0"
            paint = f' fill="none" stroke="{INK}"' if self.marker == "ring" else ""
        else:
            marker = MarkerStyle(self.marker)
            corners = marker.get_transform().transform(marker.get_path().vertices) * [2 * r, -2 * r]
            steps = np.diff(np.vstack([(0, 0), corners.round(1)]), axis=0).tolist()
            pens = itertools.chain("m", itertools.cycle("l" if marker.is_filled() else "lm"))
            outline = "".join(f"{p}{x:.1f} {y:.1f}" for p, (x, y) in zip(pens, steps, strict=False))
            paint = "" if marker.is_filled() else f' stroke="{INK}" stroke-width="2"'
        near = centres[(np.abs(centres) < 4 * WIDTH).all(axis=1)]
        path = "".join(f"M{x:.1f} {y:.1f}{outline}" for x, y in near.tolist())
        return f'<path d="{path}"{paint}/>'


def class_points(
    X: NDArray[Any], labels: NDArray[Any], names: Sequence[str], size: float = 3.0
) -> list[Mark]:
    """Points labelled 0, 1, … in the book's colours and markers, with one name for each label."""
    if not np.isin(labels, range(len(names))).all():
        raise ValueError(f"with {len(names)} names, labels must run from 0 to {len(names) - 1}")
    looks = zip(names, itertools.cycle(style.PALETTE), itertools.cycle(style.MARKERS))
    return [
        Points(*X[labels == k, :2].T, colour=colour, marker=marker, size=size, label=name)
        for k, (name, colour, marker) in enumerate(looks)
    ]


@dataclass(frozen=True, kw_only=True)
class Fill(Mark):
    opacity: float = 0.22

    def filled(self, outlines: Iterable[Pixels]) -> str:
        path = "".join(f"{_polyline(ring, clip=False)}z" for ring in outlines if len(ring))
        return f'<path d="{path}" fill-rule="evenodd"/>'


@dataclass(frozen=True)
class Polygon(Fill):
    x: ArrayLike
    y: ArrayLike

    def shape(self, panel: "Panel") -> str:
        return self.filled([panel.pixels(self.x, self.y)])


@dataclass(frozen=True)
class Region(Fill):
    """Where `z` exceeds `above`, on a grid as for `Contours`. For a Boolean `z`, where it holds."""

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    above: float = 0.0

    def shape(self, panel: "Panel") -> str:
        level = 0.5 if np.asarray(self.z).dtype == bool else self.above
        points, offsets = _grid(self.x, self.y, self.z).filled(level, np.inf)
        return self.filled(
            ring
            for patch, cuts in zip(points, offsets, strict=True)
            for ring in np.split(panel.pixels(*patch.T), cuts[1:-1])
        )


@dataclass(frozen=True)
class Boxes(Fill):
    """Rectangles, one (left, right, bottom, top) to a row: a tree's leaves, say."""

    bounds: ArrayLike

    def shape(self, panel: "Panel") -> str:
        return _rectangles(panel, *np.reshape(self.bounds, (-1, 4)).T)


@dataclass(frozen=True)
class Bars(Mark):
    """Upright bars that rise from zero, or from the foot of a logarithmic axis."""

    x: ArrayLike
    heights: ArrayLike
    width: float = 0.8

    def shape(self, panel: "Panel") -> str:
        x, foot = np.asarray(self.x), panel.ylim[0] if panel.ylog else 0.0
        tops = np.maximum(self.heights, foot) if panel.ylog else self.heights
        return _rectangles(panel, x - self.width / 2, x + self.width / 2, foot, tops)


@dataclass(frozen=True)
class Text(Mark):
    """Plain text centred on height `y`; `anchor` is "start", "middle" or "end"."""

    x: float
    y: float
    text: str
    anchor: str = "middle"

    def shape(self, panel: "Panel") -> str:
        x, y = panel.pixels(self.x, self.y)[0]
        return _text(x, y + 4, self.text, self.anchor)


@dataclass(frozen=True)
class Panel:
    """One pair of axes. Marks are drawn in order, and cut off at the limits."""

    marks: Sequence[Mark]
    _: KW_ONLY
    xlim: tuple[float, float]
    ylim: tuple[float, float]
    xlabel: str = ""
    ylabel: str = ""
    title: str = ""
    equal: bool = False
    height: float = 210
    xlog: bool = False
    ylog: bool = False
    xticks: Mapping[float, str] | None = None
    yticks: Mapping[float, str] | None = None

    @cached_property
    def size(self) -> tuple[float, float]:
        if not self.equal:
            return PLOT_WIDTH, self.height
        ratio = abs((self.ylim[1] - self.ylim[0]) / (self.xlim[1] - self.xlim[0]))
        return PLOT_WIDTH * min(1, 1 / ratio), PLOT_WIDTH * min(1, ratio)

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Pixels:
        across, up = np.broadcast_arrays(
            _fraction(x, self.xlim, self.xlog), _fraction(y, self.ylim, self.ylog)
        )
        return np.column_stack([across, 1 - up]) * self.size

    def pieces(self) -> Iterator[str]:
        """The panel's SVG, cut so that whatever frames have in common is stored once."""
        width, height = self.size
        left, top = LEFT + (PLOT_WIDTH - width) / 2, 24 if self.title else 8
        foot = 40 if self.xlabel else 22
        yield (
            f'<svg viewBox="{-left:g} {-top} {WIDTH} {top + height + foot:g}" font-size="11.5" '
            'stroke-linejoin="round" stroke-linecap="round" aria-hidden="true" '
            'style="flex:1 1 270px;min-width:0;max-width:450px;height:auto;align-self:start">'
            f'<g fill="{INK}">{self._axes()}</g><svg width="{width:g}" height="{height:g}">'
        )
        yield from (mark.painted(mark.shape(self)) for mark in self.marks)
        yield "</svg></svg>"

    def _axes(self) -> str:
        width, height = self.size
        rules, words = f"M0 0V{height:g}H{width:g}", ""
        for value, name in _ticks(self.xticks, self.xlim, self.xlog).items():
            x = self.pixels(value, self.ylim[0])[0, 0]
            rules += f"M{x:.1f} {height:g}v4"
            words += _text(x, height + 16, name)
        for value, name in _ticks(self.yticks, self.ylim, self.ylog).items():
            y = self.pixels(self.xlim[0], value)[0, 1]
            rules += f"M0 {y:.1f}h-4"
            words += _text(-6, y + 4, name, "end")
        return (
            f'<path d="{rules}" fill="none" stroke="{INK}" opacity=".55"/>{words}'
            f'<g font-size="12.5">{_text(width / 2, height + 34, self.xlabel)}'
            f'<g transform="rotate(-90)">{_text(-height / 2, 11 - LEFT, self.ylabel)}</g>'
            f'<g font-weight="600">{_text(width / 2, -10, self.title)}</g></g>'
        )


@dataclass(frozen=True)
class Frame:
    """One or two panels, and a plain sentence that gives the numbers they show."""

    panels: Sequence[Panel]
    readout: str

    def __post_init__(self) -> None:
        if len(self.panels) not in (1, 2) or not self.readout.strip():
            raise ValueError("a frame needs one or two panels and a read-out")

    def pieces(self) -> Iterator[str]:
        row = '<div style="display:flex;flex-wrap:wrap;justify-content:center;gap:2px 14px">'
        yield row
        tallest = max(panel.size[1] for panel in self.panels)
        for panel in self.panels:
            yield from replace(panel, height=tallest).pieces()
        yield f"</div>{row}"
        labelled = {mark.label: mark for panel in self.panels for mark in panel.marks if mark.label}
        for label, mark in labelled.items():
            yield (
                '<span style="font-size:.85em"><svg width="22" height="14" aria-hidden="true" '
                f'style="vertical-align:middle">{mark.painted(mark.swatch())}</svg> '
                f"{escape(label)}</span>"
            )
        yield "</div>"


@dataclass(frozen=True)
class Control:
    label: str
    values: Sequence[Any] | NDArray[Any]
    _: KW_ONLY
    start: Any = None

    def names(self) -> list[str]:
        return [str(value) for value in self.values]

    def html(self, number: int) -> str:
        raise NotImplementedError

    def position(self, value: Any) -> int:
        if value is None:
            return 0
        for position, candidate in enumerate(self.values):
            inexact = isinstance(candidate, float | np.floating)
            if np.isclose(candidate, value, atol=1e-12) if inexact else candidate == value:
                return position
        raise ValueError(f"{value!r} is not one of the values of {self.label!r}")


@dataclass(frozen=True)
class Slider(Control):
    """A slider over numbers, each shown through `format`."""

    format: str = "{:g}"

    def names(self) -> list[str]:
        return [re.sub(r"^-", "−", self.format.format(value)) for value in self.values]

    def html(self, number: int) -> str:
        return (
            f'<label class="explorable-control"><span>{escape(self.label)}: '
            '<span class="explorable-value" aria-hidden="true"></span></span>'
            f'<input type="range" name="explorable-{number}" max="{len(self.values) - 1}" '
            f'value="{self.position(self.start)}" autocomplete="off"></label>'
        )


@dataclass(frozen=True)
class Choice(Control):
    """Radio buttons over names."""

    def html(self, number: int) -> str:
        buttons = "".join(
            f'<label><input type="radio" name="explorable-{number}" value="{position}"'
            f"{' checked' * (position == self.position(self.start))}> {escape(name)}</label>"
            for position, name in enumerate(self.names())
        )
        return (
            f'<div class="explorable-control" role="radiogroup" aria-label="{escape(self.label)}">'
            f"<span>{escape(self.label)}:</span>{buttons}</div>"
        )


@dataclass(frozen=True, repr=False)
class Explorable:
    """The finished figure. As the last value of a cell, it displays itself."""

    html: str
    alt: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.alt


def explore(
    draw: Callable[..., Frame],
    *controls: Control,
    predict: str,
    answer: str,
    caption: str,
    alt: str,
    stills: Sequence[Any] = (),
) -> Explorable:
    """Call `draw` with every combination of the controls' values, and pack the frames.

    `predict`, `answer` and `caption` may hold $maths$. `stills` lists the settings to show in
    print and in notebooks (pairs, for two controls); the default is the starting frame.
    """
    if len(controls) not in (1, 2) or any(len(control.values) < 2 for control in controls):
        raise ValueError("an explorable needs one or two controls, each with at least two values")
    if not all(text.strip() for text in (predict, answer, caption, alt)):
        raise ValueError("an explorable needs a prediction, its answer, a caption and alt text")
    frames = [draw(*values) for values in itertools.product(*(c.values for c in controls))]
    settings = [still if isinstance(still, tuple | list) else (still,) for still in stills]
    still_html = "".join(
        _still(frames, controls, setting, alt)
        for setting in settings or [[control.start for control in controls]]
    )
    html = (
        f'<div class="explorable" data-frames="{_pack(frames, controls)}">'
        f'<p class="practice-heading"><b>Predict, then explore</b></p><p>{_prose(predict)}</p>'
        '<figure><div class="explorable-still" style="display:flex;flex-wrap:wrap;gap:12px">'
        f'{still_html}</div><template><div class="explorable-live">'
        f'<div class="explorable-scene" role="img" aria-label="{escape(alt)}"></div>'
        f"{''.join(control.html(number) for number, control in enumerate(controls))}"
        '<p class="explorable-readout" role="status"></p></div></template>'
        f'<figcaption>{_prose(caption)}</figcaption></figure><details class="explorable-answer">'
        f"<summary>Check your prediction</summary><p>{_prose(answer)}</p></details></div>"
    )
    if (size := len(html.encode())) > MAX_BYTES:
        raise ValueError(
            f"the explorable takes {size // 1000} kB, over the limit of {MAX_BYTES // 1000} kB: "
            "use fewer frames, points or stills"
        )
    return Explorable(html, alt)


def _pack(frames: Sequence[Frame], controls: Sequence[Control]) -> str:
    pieces: dict[str, int] = {}
    drawings = [
        ([pieces.setdefault(piece, len(pieces)) for piece in frame.pieces()], frame.readout)
        for frame in frames
    ]
    data = {"pieces": list(pieces), "frames": drawings, "controls": [c.names() for c in controls]}
    return base64.b64encode(zlib.compress(json.dumps(data).encode())).decode()


def _still(
    frames: Sequence[Frame], controls: Sequence[Control], setting: Sequence[Any], alt: str
) -> str:
    if len(setting) != len(controls):
        raise ValueError(f"the still {setting!r} needs one value for each control")
    index, names = 0, []
    for control, value in zip(controls, setting, strict=True):
        position = control.position(value)
        index = index * len(control.values) + position
        names.append(f"{control.label}: {control.names()[position]}")
    frame = frames[index]
    return (
        f'<div style="flex:1 1 {270 * len(frame.panels)}px;min-width:0">'
        f'<div role="img" aria-label="{escape(alt)}">{"".join(frame.pieces())}</div>'
        f'<p class="explorable-readout"><b>{escape("; ".join(names))}.</b> '
        f"{escape(frame.readout)}</p></div>"
    )


def _prose(text: str) -> str:
    return re.sub(r"\$([^$]+)\$", r'<span class="math">\\(\1\\)</span>', escape(text, quote=False))


def _fraction(values: ArrayLike, limits: tuple[float, float], log: bool) -> Pixels:
    if limits[0] == limits[1] or not np.isfinite(limits).all() or (log and min(limits) <= 0):
        raise ValueError(f"axis limits {limits} must differ, be finite, and be positive if log")
    scale = np.log10 if log else np.asarray
    low, high = scale(limits)
    # Zero has no place on a logarithmic axis; it becomes a gap.
    with np.errstate(divide="ignore", invalid="ignore"):
        return (scale(np.ravel(values).astype(float)) - low) / (high - low)


def _ticks(
    given: Mapping[float, str] | None, limits: tuple[float, float], log: bool
) -> Mapping[float, str]:
    if given is not None:
        return given
    low, high = sorted(limits)
    locator = LogLocator(numticks=7) if log else MaxNLocator(6, steps=[1, 2, 5, 10])
    slack = 1e-9 * (low if log else high - low)
    values = [v for v in locator.tick_values(low, high) if low - slack <= v <= high + slack]
    if log:
        return {v: "10" + str(round(np.log10(v))).translate(SUPERSCRIPTS) for v in values}
    return {v: f"{round(v, 12) + 0:g}".replace("-", "−") for v in values}


def _grid(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Any:
    heights = np.asarray(z, dtype=float)
    return contour_generator(x, y, heights, line_type="Separate", fill_type="OuterOffset")


def _polyline(points: Pixels, clip: bool = True) -> str:
    """Path data without the vertices that the eye cannot see, or that lie far off the panel."""
    window = (-20, -20, WIDTH, WIDTH) if clip else None
    path = Path(points).cleaned(remove_nans=True, clip=window, simplify=True)
    vertices, codes = np.asarray(path.vertices).tolist(), np.asarray(path.codes).tolist()
    return "".join(
        f"{'M' if code == Path.MOVETO else 'L'}{x:.1f} {y:.1f}"
        for (x, y), code in zip(vertices, codes, strict=True)
        if code != Path.STOP
    )


def _rectangles(
    panel: Panel, left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike
) -> str:
    corners = np.hstack([panel.pixels(left, bottom), panel.pixels(right, top)])
    corners = corners[~np.isnan(corners).any(axis=1)].clip(-1, WIDTH)
    path = "".join(f"M{a:.1f} {b:.1f}H{c:.1f}V{d:.1f}H{a:.1f}z" for a, b, c, d in corners.tolist())
    return f'<path d="{path}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
