"""Figures of gradient descent."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import regression
from helpers.plots.gradients import arrow, draw_bowl_to_scale, houses_in_thousands
from helpers.plots.style import MODEL, OTHER, canvas, picture


def excess_cost_axes(axes: Axes, xlabel: str, end: int) -> None:
    """Axes for J − min J, on which shrinking by a constant factor is a straight line."""
    axes.set(xlim=(0, end), xlabel=xlabel, yscale="log", ylim=(1, 1e6))
    axes.set_ylabel("cost above the minimum\n(thousand dollars, squared)")
    axes.set_yticks(10.0 ** np.arange(0, 7, 2), ["1", "100", "10,000", "1,000,000"])
    axes.minorticks_off()


@picture(
    "The contours of the cost, with two arrows at right angles from the minimum. The steep "
    "direction crosses the valley and the gentle direction runs along it."
)
def principal_directions() -> Figure:
    X, y = houses_in_thousands()
    best = regression.least_squares(X, y)
    curvatures, directions = np.linalg.eigh(X.T @ X / len(X))
    figure, axes = canvas(height=3.6)
    draw_bowl_to_scale(axes, (-700, 700), (100, 1350))
    for k, name, colour in ((1, "steep", MODEL), (0, "gentle", OTHER)):
        direction = directions[:, k] * np.sign(directions[1, k])
        label = f"{name}: λ = {curvatures[k]:.3f}"
        axes.plot(*arrow(best, 450 * direction), color=colour, label=label)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
