"""The first explorer of the course."""

import numpy as np

from helpers import datasets, regression
from helpers.explore.base import Scene, explorer, slider
from helpers.plots.lines import draw_houses
from helpers.plots.style import MODEL, RESIDUAL, canvas, segments

GOAL = 50_000  # an average miss, in dollars, that takes a little care to beat


@explorer
def fit_by_eye() -> Scene:
    """A line held by its two ends, scored by its average miss."""
    size, price = datasets.houses()
    ends = [size.min(), size.max()]
    lowest = regression.mean_miss(
        price, regression.predict_line(size, *regression.fit_line_absolute(size, price))
    )
    figure, axes = canvas()
    draw_houses(axes)
    axes.set_ylim(-20_000, 720_000)
    (line,) = axes.plot([], [], "s-", color=MODEL, markersize=9, mfc="none", label="your line")
    (misses,) = axes.plot([], [], color=RESIDUAL, linewidth=1.4, label="misses")
    axes.legend(loc="upper center", ncols=2)
    record = np.inf

    def update(left: float, right: float) -> str:
        nonlocal record
        guesses = np.interp(size, ends, [left, right])
        line.set_data(ends, [left, right])
        misses.set_data(*segments(size, guesses, size, price))
        score = regression.mean_miss(price, guesses)
        record = min(record, score)
        if np.isclose(score, lowest):
            remark = "No line does better."
        elif score < GOAL:
            remark = f"That beats ${GOAL:,}. The lowest possible is ${lowest:,.0f}."
        else:
            remark = f"Your best so far is ${record:,.0f}. Aim for less than ${GOAL:,}."
        return f"Average miss: ${score:,.0f}. {remark}"

    controls = {
        "left": slider("left end ($)", 0, 600_000, 5_000, 300_000),
        "right": slider("right end ($)", 0, 600_000, 5_000, 200_000),
    }
    alt = "Price against size for 15 houses, each joined vertically to a line whose ends you set."
    return Scene(figure, [line, misses], update, controls, alt)
