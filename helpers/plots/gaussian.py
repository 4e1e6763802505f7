"""Figures of the penguins, and of the noise around their line."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy import ndarray

from helpers import datasets, regression
from helpers.plots.style import MODEL, OTHER, canvas, dots, picture

FLIPPERS = np.array([168, 238])  # the ends of the horizontal axis, in millimetres


def penguin_problem() -> tuple[ndarray, ndarray]:
    """The design matrix of flipper lengths, and the body masses, for the measured penguins."""
    penguins = datasets.penguins().dropna(subset=["flipper_length_mm", "body_mass_g"])
    X = regression.add_intercept(penguins["flipper_length_mm"].to_numpy())
    return X, penguins["body_mass_g"].to_numpy()


def draw_penguins(axes: Axes, X: ndarray, y: ndarray) -> None:
    """Body mass against flipper length."""
    dots(axes, X[:, 1], y, markersize=3.5, alpha=0.55)
    axes.set(xlim=FLIPPERS, ylim=(1500, 7500))
    axes.set(xlabel="flipper length (mm)", ylabel="body mass (g)")


def draw_penguin_line(axes: Axes, theta: ndarray) -> None:
    """The line θ, from one side of the axes to the other."""
    axes.plot(FLIPPERS, regression.predict_line(FLIPPERS, *theta), color=MODEL, label="fitted line")


@picture("Body mass against flipper length for 342 penguins, in an even band around a rising line.")
def penguin_masses() -> Figure:
    X, y = penguin_problem()
    figure, axes = canvas()
    draw_penguins(axes, X, y)
    draw_penguin_line(axes, regression.least_squares(X, y))
    axes.legend(loc="upper left")
    return figure


@picture(
    "The real penguins beside simulated ones with the same flipper lengths. Both form a band of "
    "about the same width around the same line."
)
def real_and_simulated(X: ndarray, real: ndarray, simulated: ndarray) -> Figure:
    figure, panels = canvas(2, height=3.2, sharey=True)
    for axes, y, title in zip(panels, (real, simulated), ("Measured", "Simulated"), strict=True):
        draw_penguins(axes, X, y)
        draw_penguin_line(axes, regression.least_squares(X, real))
        axes.set_title(title)
        axes.label_outer()
    return figure


@picture(
    "Left, Gaussian and Laplace densities of equal spread: the Laplace has a sharper peak and "
    "heavier tails. Right, minus their logarithms: a parabola and a V."
)
def noise_and_loss() -> Figure:
    error = np.linspace(-4.5, 4.5, 361)
    b = 1 / np.sqrt(2)  # the Laplace scale that gives standard deviation 1
    gaussian, laplace = regression.gaussian_pdf(error, 0, 1), np.exp(-np.abs(error) / b) / (2 * b)
    figure, (densities, losses) = canvas(2, height=3.0)
    for density, label, colour, dashes in (
        (gaussian, "Gaussian", MODEL, "-"),
        (laplace, "Laplace", OTHER, "--"),
    ):
        densities.plot(error, density, dashes, color=colour, label=label)
        losses.plot(error, -np.log(density), dashes, color=colour)
    densities.set(xlabel="error (standard deviations)", ylabel="density", title="The noise")
    losses.set(xlabel="error (standard deviations)", ylabel="−log density", title="Its loss")
    densities.legend(loc="upper left")
    return figure
