"""The cost of a line, seen from above."""

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray

from helpers import regression
from helpers.plots.style import BEST, GUIDE

Limits = tuple[float, float]


def draw_contours(axes: Axes, X: ndarray, y: ndarray, intercepts: Limits, slopes: Limits) -> None:
    """Evenly spaced rings of equal cost for a one-feature model, and a star at the minimum."""
    grid = np.stack(np.meshgrid(np.linspace(*intercepts, 120), np.linspace(*slopes, 120)), axis=-1)
    best = regression.least_squares(X, y)
    offsets = grid - best
    excess = np.sum(offsets @ (X.T @ X) * offsets, axis=-1) / (2 * len(y))  # J(θ) − J(best)
    levels = excess.max() * np.linspace(0.04, 1, 11) ** 2
    axes.contour(grid[..., 0], grid[..., 1], excess, levels, colors=GUIDE, linewidths=0.9)
    axes.plot(*best, "*", color=BEST, markersize=12, label="lowest cost")
    axes.set(xlim=intercepts, ylim=slopes, xlabel="intercept θ₀", ylabel="slope θ₁")
    axes.grid(False)
