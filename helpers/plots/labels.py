"""Name points in a figure without writing over anything."""

import itertools
import math
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray

from helpers.plots.style import DATA

# Lengths are in printer's points.
FONT_SIZE = 8
GAPS = (7, 12, 18, 26)  # between a dot and its label
CLEARANCE = 5  # from a label to the middle of a dot or a line; more is no better


def label_points(axes: Axes, points: Iterable[tuple[object, float, float]]) -> None:
    """Write each (name, x, y) in the nearest clear place, with a thin line to its point.

    Call it last, once the figure is laid out and its limits are settled.
    """
    scale = 72 / axes.figure.dpi
    ink, frame = _ink(axes, scale), axes.bbox.get_points() * scale
    angles = np.radians(np.r_[25:156:13, 205:336:13])  # a level line would read as a minus sign
    directions = np.tile(np.column_stack([np.cos(angles), np.sin(angles)]), (len(GAPS), 1))
    gaps = np.repeat(GAPS, len(angles))
    for name, x, y in points:
        dot = axes.transData.transform((x, y)) * scale
        half = FONT_SIZE * np.array([0.32 * len(str(name)), 0.45])  # of the label's box
        reach = gaps + 1 / np.max(np.abs(directions) / half, axis=1)
        centres = dot + directions * reach[:, None]
        near = ink[np.linalg.norm(ink - dot, axis=1) < reach.max() + half[0] + CLEARANCE]
        apart = np.linalg.norm(np.maximum(np.abs(near - centres[:, None]) - half, 0), axis=2)
        inside = np.minimum(centres - half - frame[0], frame[1] - centres - half).min(axis=1)
        room = np.minimum(apart.min(axis=1, initial=CLEARANCE), inside + 2)
        # A line that runs over another dot would seem to name that one.
        leaders = dot + directions[:, None] * np.linspace(4, gaps, 6).T[..., None]
        crossing = (np.linalg.norm(near - leaders[:, :, None], axis=3) < 2.5).any(axis=(1, 2))
        best = centres[np.argmax(room - gaps / 20 - 2 * crossing)]
        axes.annotate(
            str(name),
            (x, y),
            tuple(best - dot),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=FONT_SIZE,
            bbox={"pad": 0.5, "visible": False},
            arrowprops={"arrowstyle": "-", "color": DATA, "lw": 0.5, "shrinkA": 0, "shrinkB": 2},
        )
        box = best + half * np.mgrid[-1:1:9j, -1:1:3j].reshape(2, -1).T
        ink = np.vstack([ink, box, np.linspace(dot, best, 10)])


def _ink(axes: Axes, scale: float) -> ndarray:
    """The places of all the dots, and of close steps along all the lines."""
    places = []
    for line in axes.lines:
        corners = line.get_transform().transform(line.get_xydata()) * scale
        if line.get_linestyle() == "None":
            places.append(corners)
            continue
        for start, end in itertools.pairwise(corners):
            if (length := math.dist(start, end)) < 1000:  # not a gap, nor far outside the axes
                places.append(start + np.outer(np.arange(0, 1, 2 / (length + 2)), end - start))
    return np.vstack(places)
