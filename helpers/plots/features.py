"""Figures for features, held-out rows and forecasts."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy import ndarray

from helpers import datasets, regression
from helpers.plots.style import DATA, GUIDE, MODEL, OTHER, RESIDUAL, canvas, dots, picture

HIDDEN_FROM = 1992  # the first year of CO₂ that the lesson keeps for its test


def co2_record() -> tuple[ndarray, ndarray]:
    table = datasets.co2()
    return table["decimal_year"].to_numpy(), table["co2_ppm"].to_numpy()


def _co2_axes(axes: Axes, start: int, low: int) -> None:
    axes.axvspan(HIDDEN_FROM, 2002, color=GUIDE, alpha=0.15, linewidth=0)
    axes.set(xlim=(start, 2002), ylim=(low, 385), xlabel="year", ylabel="CO₂ (ppm)")


@picture("Monthly CO₂ from 1958 to 1991: a rising curve with a yearly wave. Ten years are blank.")
def co2_so_far() -> Figure:
    year, ppm = co2_record()
    figure, axes = canvas()
    _co2_axes(axes, 1957, 310)
    axes.plot(year[year < HIDDEN_FROM], ppm[year < HIDDEN_FROM], color=DATA, linewidth=1)
    axes.text(HIDDEN_FROM + 5, 345, "?", color=GUIDE, fontsize=28, ha="center")
    return figure


@picture(
    "Forecasts of CO₂ over the measurements. All the models agree until 1992. After that the low "
    "degrees stay near the data, and the high degree leaves the picture."
)
def co2_forecasts(forecasts: Mapping[int, ndarray]) -> Figure:
    """Up to three models' predictions for every month of the record, keyed by degree."""
    year, ppm = co2_record()
    figure, axes = canvas(height=3.6)
    _co2_axes(axes, 1984, 338)
    dots(axes, year, ppm, markersize=2.5, zorder=3, label="measured")
    looks = ((OTHER, "--"), (MODEL, "-"), (RESIDUAL, ":"))
    for (degree, y_hat), (colour, dashes) in zip(forecasts.items(), looks, strict=False):
        axes.plot(year, y_hat, dashes, color=colour, linewidth=1.4, label=f"degree {degree}")
    axes.set_xticks(range(1984, 2003, 4))
    axes.legend(loc="upper left")
    return figure


@picture("Five fits to 20 rows. Each holds out a different block of four and trains on the rest.")
def five_folds() -> Figure:
    figure, axes = canvas(height=2.2)
    for fit, (train, held) in enumerate(regression.folds(20, 5), 1):
        dots(axes, train, np.full(len(train), fit), markersize=8)
        dots(axes, held, np.full(len(held), fit), marker="s", markersize=9, color=OTHER)
    axes.set(xlabel="row", ylabel="fit", xticks=range(0, 20, 4), yticks=range(1, 6))
    axes.set_ylim(5.6, 0.4)
    axes.grid(False)
    figure.legend(axes.lines[:2], ["training", "held out"], loc="outside upper center", ncols=2)
    return figure
