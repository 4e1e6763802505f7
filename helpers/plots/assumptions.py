"""Figures that show whether a fit's assumptions hold."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy import ndarray
from numpy.typing import ArrayLike

from helpers import regression
from helpers.plots.style import GUIDE, RESIDUAL, canvas, dollars, dots, picture


def _cloud(axes: Axes, x: ndarray, y: ndarray) -> None:
    """Dots that shrink and fade as they grow in number, so that a crowd keeps its shape."""
    crowd = len(x) > 500
    dots(axes, x, y, markersize=2.8 if crowd else 4, alpha=0.45 if crowd else 0.8)


def _trend(axes: Axes, x: ndarray, y: ndarray) -> None:
    """A running local fit through the dots, with the settings that R uses."""
    from statsmodels.nonparametric.smoothers_lowess import lowess  # slow to load

    if len(np.unique(x.round(10))) > 5:
        with np.errstate(invalid="ignore", divide="ignore"):
            axes.plot(*lowess(y, x, delta=np.ptp(x) / 100).T, color=RESIDUAL, linewidth=1.5)


def _name_largest(axes: Axes, x: ndarray, y: ndarray, size: ndarray, rows: ndarray) -> None:
    """Label the three rows of greatest `size`, each on its own side in case they lie close."""
    largest = np.argsort(size)[-3:]
    places = (((4, -7), "left"), ((-4, -3), "right"), ((4, 2), "left"))
    for i, (offset, side) in zip(largest[np.argsort(y[largest])], places, strict=False):
        axes.annotate(
            str(rows[i]), (x[i], y[i]), offset, textcoords="offset points", ha=side, fontsize=8
        )


def _cook_contours(axes: Axes, coefficients: int) -> None:
    """The curves on which Cook's distance is 0.5 and 1, without widening the axes."""
    axes.set(xlim=(0, axes.get_xlim()[1]), ylim=axes.get_ylim())
    h = np.linspace(0, min(axes.get_xlim()[1], 1), 200)[1:]
    for distance, dashes in ((0.5, "--"), (1, ":")):
        z = np.sqrt(distance * coefficients * (1 - h) / h)
        both = np.r_[h, np.nan, h], np.r_[z, np.nan, -z]
        axes.plot(*both, dashes, color=GUIDE, linewidth=1.3)


@picture(
    "Four diagnostic plots of a fit: residuals against fitted values, a normal Q–Q plot, the size "
    "of the residuals against fitted values, and residuals against leverage."
)
def diagnostics(X: ArrayLike, y: ArrayLike) -> Figure:
    """The four plots of R's `plot(lm)`, for a design matrix `X` that has its ones column.

    The three most extreme rows of each plot are labelled, by index if `X` is a table.
    """
    y_hat = np.asarray(X, dtype=float) @ regression.least_squares(X, y)
    e = np.asarray(y, dtype=float) - y_hat
    if np.allclose(e, 0, atol=1e-12 * np.abs(y_hat).max()):
        raise ValueError("The fit is exact, so there are no residuals to plot.")
    z, h = regression.standardized_residuals(X, y), regression.leverage(X)
    cook = regression.cooks_distance(X, y)
    rows = np.asarray(X.index) if hasattr(X, "columns") else np.arange(len(e))  # type: ignore[union-attr]

    figure, grid = canvas(2, 2, height=5.8)
    kept = np.isfinite(z)
    if not kept.all():
        note = f"Rows with leverage 1 are fitted exactly, and are not shown: {np.sum(~kept)}."
        figure.supxlabel(note, fontsize=9)
    y_hat, e, z, h, cook, rows = (values[kept] for values in (y_hat, e, z, h, cook, rows))
    quantiles = regression.qq_points(z)[0][np.argsort(np.argsort(z))]

    fitted, scaled = "fitted value", "standardised residual"
    panels = [
        ("Residuals against fitted", fitted, "residual", y_hat, e, abs(e)),
        ("Normal Q–Q", "normal quantile", scaled, quantiles, z, abs(z)),
        ("Scale–location", fitted, f"√|{scaled}|", y_hat, np.sqrt(abs(z)), abs(z)),
        ("Residuals against leverage", "leverage", scaled, h, z, cook),
    ]
    for axes, (title, xlabel, ylabel, across, up, size) in zip(grid.flat, panels, strict=True):
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
        axes.margins(0.1)
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        _cloud(axes, across, up)
        _name_largest(axes, across, up, size, rows)
        if across is not quantiles:
            _trend(axes, across, up)
        for axis, values in ((axes.xaxis, across), (axes.yaxis, up)):
            if np.ptp(values) > 20_000:
                dollars(axis)

    (residuals, normal), (_, influence) = grid
    quartiles = [np.percentile(values, [25, 75]) for values in (quantiles, z)]
    normal.axline(*zip(*quartiles, strict=True), color=GUIDE, linewidth=1.2, zorder=1)
    for axes in (residuals, influence):
        axes.axhline(0, color=GUIDE, linewidth=1.2, zorder=1)
    _cook_contours(influence, np.shape(X)[1])
    influence.set_xlabel("leverage (Cook's D: dashed 0.5, dotted 1)")
    return figure
