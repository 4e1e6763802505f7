"""Figures of how much a fit varies."""

import numpy as np
from matplotlib.figure import Figure
from numpy import ndarray
from scipy import stats

from helpers import datasets, regression
from helpers.plots.style import GUIDE, MODEL, OTHER, canvas, picture


@picture(
    "A histogram of the misses, each divided by its estimated standard error. Its tails are "
    "heavier than those of the Gaussian curve, and Student's t curve follows them."
)
def t_against_gaussian(ratios: ndarray, df: int) -> Figure:
    edges, grid = np.linspace(-6, 6, 49), np.linspace(-6, 6, 300)
    density = np.histogram(ratios, edges)[0] / (len(ratios) * np.diff(edges))
    figure, axes = canvas()
    axes.stairs(density, edges, fill=True, color=GUIDE, alpha=0.5, label="simulated")
    axes.plot(grid, stats.norm.pdf(grid), "--", color=OTHER, label="Gaussian")
    axes.plot(grid, stats.t.pdf(grid, df), color=MODEL, label=f"Student's t, df = {df}")
    axes.vlines([-1.96, 1.96], 0, 0.2, color=OTHER, linewidth=1.2)
    for end, label in ((-1.96, "−1.96"), (1.96, "1.96")):
        axes.text(end, 0.205, label, ha="center", va="bottom")
    axes.set(xlim=(-6, 6), xlabel="(estimate − truth) / standard error", ylabel="density")
    axes.legend(loc="upper left")
    return figure


@picture(
    "A histogram of the bootstrap slopes of the houses, centred near 730. Above it, the bootstrap "
    "interval lies inside the somewhat wider t interval."
)
def bootstrap_histogram(slopes: ndarray) -> Figure:
    size, price = datasets.houses()
    by_formula = regression.confidence_intervals(regression.add_intercept(size), price, 0.95)[1]
    by_bootstrap = np.quantile(slopes, [0.025, 0.975])
    counts, edges = np.histogram(slopes, 40)
    figure, axes = canvas()
    axes.stairs(counts, edges, fill=True, color=GUIDE, alpha=0.5)
    for ends, height, colour, label in (
        (by_formula, 1.25, MODEL, "95% t interval"),
        (by_bootstrap, 1.08, OTHER, "95% bootstrap interval"),
    ):
        top = height * counts.max()
        axes.plot(ends, [top, top], color=colour, marker="|", markersize=9, mew=2)
        axes.annotate(label, (ends.mean(), top), (0, 5), textcoords="offset points", ha="center")
    axes.set(ylim=(0, 1.42 * counts.max()), ylabel="number of resamples")
    axes.set_xlabel("slope (dollars per square foot)")
    return figure
