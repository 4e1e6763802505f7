"""Figures of the gradient, and the backdrops that its explorers share with those of descent."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy import ndarray

from helpers import datasets, regression
from helpers.plots.contours import Limits, draw_contours
from helpers.plots.style import MODEL, canvas, dots, picture

ENDS = np.array([[1, 0], [1, 0.8]])  # the design matrix of the two ends of a drawn line


def houses_in_thousands() -> tuple[ndarray, ndarray]:
    """X and y in thousands of square feet and of dollars, so that the bowl fits a picture."""
    size, price = datasets.houses()
    return regression.add_intercept(size / 1000), price / 1000


def draw_houses_in_thousands(axes: Axes) -> None:
    X, y = houses_in_thousands()
    dots(axes, X[:, 1], y, zorder=3)
    axes.set(xlim=ENDS[:, 1], xlabel="size (thousand square feet)")
    axes.set(ylim=(-150, 800), ylabel="price (thousand dollars)")


def draw_bowl_to_scale(axes: Axes, intercepts: Limits, slopes: Limits) -> None:
    """The contours for those houses, with equal scales so that a right angle looks like one."""
    draw_contours(axes, *houses_in_thousands(), intercepts, slopes)
    axes.set(xlabel="intercept θ₀ (thousand dollars)", ylabel="slope θ₁ (dollars per sq ft)")
    axes.set_aspect("equal")


def arrow(tail: ndarray, vector: ndarray) -> ndarray:
    """An arrow on the bowl as the data of one line. A short arrow has a small head."""
    length, tip = np.hypot(*vector), tail + vector
    back = vector * (0.4 if length < 100 else 40 / length)
    across = np.array([-back[1], back[0]]) / 2
    return np.transpose([tail, tip, tip - back + across, tip, tip - back - across])


@picture(
    "The error of a finite difference against the nudge h, on logarithmic axes. It forms a V: "
    "smooth on the right, where it shrinks with h, and ragged on the left, where rounding rules."
)
def nudge_sizes() -> Figure:
    X, y = houses_in_thousands()
    theta, nudges = np.array([100.0, 300.0]), np.logspace(-13, 2, 61)
    exact = regression.gradient(X, y, theta)
    errors = [np.linalg.norm(regression.finite_differences(X, y, theta, h) - exact) for h in nudges]
    figure, axes = canvas(height=3)
    axes.loglog(nudges, errors, color=MODEL, marker="o", markersize=3, linewidth=1.2)
    axes.set(xlabel="nudge h", ylabel="distance from the exact gradient")
    axes.text(0.2, 0.85, "rounding takes over", transform=axes.transAxes)
    axes.text(0.86, 0.85, "the bowl curves", transform=axes.transAxes, ha="right")
    return figure
