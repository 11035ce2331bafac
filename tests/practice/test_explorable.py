import re
from pathlib import Path

import numpy as np
import pytest

from plotting.explorable import Bars, Frame, Line, Panel, Points, Region, Slider, Text, explore

WORDS = {"predict": "Which?", "answer": "This.", "caption": "A line.", "alt": "A line."}
UNIT = Panel([], xlim=(0, 1), ylim=(0, 1), equal=True)


def figure(marks, control=None, **options):
    def draw(value):
        return Frame([Panel(marks(value), xlim=(0, 1), ylim=(0, 1))], f"At {value}.")

    return explore(draw, control or Slider("t", [0, 1]), **WORDS | options)


def vertices(mark, panel=UNIT):
    pairs = re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", mark.shape(panel))
    return np.array(pairs, dtype=float) / panel.size


def test_axes_map_data_to_the_panel():
    assert vertices(Points([0, 1], [0, 0.5])).tolist() == [[0, 1], [1, 0.5]]
    panel = Panel([], xlim=(100, 1), ylim=(1e-4, 1), xlog=True, ylog=True)
    assert vertices(Points(10, 1e-3), panel).tolist() == [[0.5, 0.75]]
    assert "V105.0" in Bars([10], [1e-2]).shape(panel)


def test_a_diverging_line_keeps_its_direction_and_a_nan_leaves_a_gap():
    x, y = vertices(Line([0, 2e9, np.inf], [0, 1e9, np.inf]))[1]
    assert (1 - y) / x == pytest.approx(0.5, abs=0.01)
    assert Line([0, 0.2, np.nan, 0.6, 1], 0.5).shape(UNIT).count("M") == 2


def test_region_follows_the_level_and_keeps_its_hole():
    grid = np.linspace(0, 1, 60)
    radius = np.hypot(*np.meshgrid(grid - 0.5, grid - 0.5))
    ring = Region(grid, grid, -np.abs(radius - 0.3), above=-0.1)
    assert set(np.hypot(*(vertices(ring) - 0.5).T).round(2)) == {0.2, 0.4}


def test_text_stays_text_and_maths_is_marked():
    html = figure(lambda t: [Text(0, 0, "<i>", label="<i>")], predict="Is $a<b$?").html
    assert "<i>" not in html
    assert r'<span class="math">\(a&lt;b\)</span>' in html


def test_mistakes_are_named():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="over the limit of 250 kB"):
        figure(lambda t: [Points(*rng.random((2, 6000)))])
    with pytest.raises(ValueError, match="not one of the values of 't'"):
        figure(lambda t: [], Slider("t", [0.1, 0.2], start=0.3))
    with pytest.raises(ValueError, match="Unrecognized marker"):
        figure(lambda t: [Points(0, 0, marker="blob")])
    with pytest.raises(ValueError, match="alt text"):
        figure(lambda t: [], alt="")


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs" / "practice.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert "Step size η: 0.9." in names["step_size"]().html
