"""Figures of the Ames sales, and of any model's predictions for rows it has not seen."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from pandas import DataFrame

from helpers.plots.style import (
    GUIDE,
    MODEL,
    OTHER,
    RESIDUAL,
    canvas,
    dollars,
    dots,
    picture,
    segments,
)
from helpers.regression.capstone import PRICE


@picture(
    "Sale price against living area, twice. On plain axes the cloud widens like a cone. On "
    "logarithmic axes it is a band of nearly even width."
)
def price_and_area(sales: DataFrame) -> Figure:
    figure, panels = canvas(2)
    partial = sales["sale_condition"] == "Partial"
    for axes in panels:
        for rows, look in (
            (sales[~partial], {"label": "other sales", "alpha": 0.35}),
            (sales[partial], {"label": "partial sales", "color": OTHER, "marker": "D"}),
        ):
            dots(axes, rows["living_area_sqft"], rows[PRICE], markersize=3, **look)
        axes.set(xlabel="living area (square feet)", ylabel="price (dollars)")
    plain, logs = panels
    plain.set(title="Plain axes", xlim=(0, None), ylim=(0, None))
    logs.set(title="Logarithmic axes", xscale="log", yscale="log")
    logs.set_xticks([500, 1000, 2000, 4000], ["500", "1000", "2000", "4000"])
    logs.set_yticks([25_000, 50_000, 100_000, 200_000, 400_000])
    logs.minorticks_off()
    logs.legend(loc="lower right", markerscale=2)
    for axes in panels:
        dollars(axes.yaxis)
    return figure


@picture(
    "The observed value of each test row against its prediction, with its prediction interval as "
    "a vertical bar. Points outside their intervals are marked with crosses."
)
def held_out_intervals(y: ArrayLike, y_hat: ArrayLike, intervals: ArrayLike) -> Figure:
    name = getattr(y, "name", "y")
    y, y_hat, (low, high) = np.asarray(y), np.asarray(y_hat), np.asarray(intervals).T
    inside = (low <= y) & (y <= high)
    figure, axes = canvas()
    axes.plot(*segments(y_hat, low, y_hat, high), color=MODEL, alpha=0.3, lw=1, label="interval")
    axes.axline((y_hat[0], y_hat[0]), slope=1, color=GUIDE, linewidth=1)
    dots(axes, y_hat[inside], y[inside], markersize=4, label="covered")
    axes.plot(y_hat[~inside], y[~inside], "x", color=RESIDUAL, mew=1.5, label="missed")
    axes.set_xlabel(f"predicted {name}", parse_math=False)
    axes.set_ylabel(f"observed {name}", parse_math=False)
    figure.legend(loc="outside upper center", ncols=3)
    return figure
