"""Explorers for features, overfitting and ridge."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy import ndarray

from helpers import regression
from helpers.explore.base import Scene, attempt, choice, explorer, slider
from helpers.plots.features import HIDDEN_FROM, co2_record
from helpers.plots.style import BEST, DATA, GUIDE, MODEL, OTHER, YOURS, canvas, dots

NOISE = 0.3
TOP_DEGREE = 15
GRID = np.linspace(-1, 1, 200)


def wave_sample(n: int, seed: int = 1) -> tuple[ndarray, ndarray]:
    """n noisy points of y = sin 3x, spread almost evenly from −1 to 1."""
    rng = np.random.default_rng(seed)
    x = np.linspace(-1, 1, n) + rng.uniform(-0.8, 0.8, n) / n
    x[[0, -1]] = -1, 1
    return x, np.sin(3 * x) + rng.normal(0, NOISE, n)


def _rmse(y: ndarray, y_hat: ndarray) -> float:
    return np.sqrt(regression.mse(y, y_hat))


def _fit_and_errors(xlabel: str) -> tuple[Figure, Axes, Axes]:
    """Axes for a fit over the true wave, and axes for its errors over the level of the noise."""
    figure, (left, right) = canvas(2, height=3.6)
    left.set(xlim=(-1.05, 1.05), ylim=(-2.2, 2.2), xlabel="x", ylabel="y")
    left.plot(GRID, np.sin(3 * GRID), "--", color=BEST, linewidth=1.4, label="truth")
    right.set(ylim=(0, 1.2), xlabel=xlabel, ylabel="RMSE")
    right.axhline(NOISE, color=GUIDE, linestyle=":", linewidth=1.4, label="noise")
    return figure, left, right


def _legends_above(*panels: Axes) -> None:
    for axes in panels:
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, columnspacing=1)


@explorer
def your_harmonics(harmonic_features: Callable[..., ndarray]) -> Scene:
    """A quadratic trend plus the learner's harmonics, fitted to CO₂ and drawn for five years."""
    year, ppm = co2_record()
    year, ppm = year[year < HIDDEN_FROM], ppm[year < HIDDEN_FROM]
    years = np.append(year, np.linspace(1987, HIDDEN_FROM, 240))  # the data, then the curve
    trend = regression.add_intercept(regression.polynomial_features((years - 1980) / 20, 2))
    n = len(year)
    smooth = trend @ regression.least_squares(trend[:n], ppm)
    figure, axes = canvas()
    axes.set(xlim=(1987, HIDDEN_FROM), ylim=(343, 363), xlabel="year", ylabel="CO₂ (ppm)")
    dots(axes, year, ppm, markersize=4)
    axes.plot(years[n:], smooth[n:], "--", color=GUIDE, label="trend alone")
    (curve,) = axes.plot([], [], color=YOURS, label="with your harmonics")
    axes.legend(loc="upper left", ncols=2)

    def update(count: int, period: float) -> str:
        waves = attempt(harmonic_features, years, period, count, shape=(len(years), 2 * count))
        X = np.column_stack([trend, waves])
        y_hat = X @ np.linalg.lstsq(X[:n], ppm)[0]  # a wrong answer may repeat a column
        curve.set_data(years[n:], y_hat[n:])
        return (
            f"RMSE from 1958 to 1991: {_rmse(ppm, y_hat[:n]):.2f} ppm with your {2 * count} "
            f"columns, {_rmse(ppm, smooth[:n]):.2f} with the trend alone."
        )

    controls = {
        "count": slider("harmonics", 1, 4, 1, 1),
        "period": slider("period (years)", 0.95, 1.05, 0.005, 1, ".3f"),
    }
    alt = "Five years of monthly CO₂, and the wave that least squares builds from your columns."
    return Scene(figure, [], update, controls, alt, yours=[curve])


@explorer
def polynomial_degree() -> Scene:
    """A polynomial fitted to a noisy wave, with the training and test error of every degree."""
    x_test, y_test = wave_sample(1000, seed=2)
    degrees, sizes = np.arange(TOP_DEGREE + 1), (20, 50, 200)
    samples = {n: wave_sample(n) for n in sizes}

    def predict(x_new: ndarray, n: int, degree: int) -> ndarray:
        x, y = samples[n]
        X, X_new = (np.vander(values, degree + 1, increasing=True) for values in (x, x_new))
        return X_new @ regression.least_squares(X, y)

    def errors(x: ndarray, y: ndarray, n: int) -> list[float]:
        return [_rmse(y, predict(x, n, degree)) for degree in degrees.tolist()]

    scores = {n: (errors(*samples[n], n), errors(x_test, y_test, n)) for n in sizes}
    figure, left, right = _fit_and_errors("degree")
    right.set(xlim=(-0.5, TOP_DEGREE + 0.5), xticks=degrees[::3])
    points = dots(left, markersize=4, label="training rows")
    (curve,) = left.plot([], [], color=MODEL, label="fit")
    (training,) = right.plot([], [], color=DATA, label="training")
    (test,) = right.plot([], [], "--", color=OTHER, label="test")
    here = dots(right, color=MODEL, markersize=8, zorder=3)
    _legends_above(left, right)

    def update(degree: int, n: int) -> str:
        seen, unseen = scores[n]
        points.set_data(*samples[n])
        curve.set_data(GRID, predict(GRID, n, degree))
        training.set_data(degrees, seen)
        test.set_data(degrees, unseen)
        here.set_data([degree, degree], [seen[degree], unseen[degree]])
        return f"Training RMSE {seen[degree]:.2f}, test RMSE {unseen[degree]:.2f}."

    controls = {
        "degree": slider("degree", 0, TOP_DEGREE, 1, 1),
        "n": choice("training rows", sizes),
    }
    alt = "A polynomial fit. As its degree grows, training error falls but test error turns up."
    return Scene(figure, [points, curve, training, test, here], update, controls, alt)


@explorer
def ridge_strength() -> Scene:
    """The polynomial of the highest degree on 20 rows, under a penalty of each size."""
    (x, y), (x_test, y_test) = wave_sample(20), wave_sample(1000, seed=2)
    features = regression.polynomial_features(x, TOP_DEGREE)

    def design(values: ndarray) -> ndarray:
        powers = regression.polynomial_features(values, TOP_DEGREE)
        return regression.add_intercept(regression.standardize_like(powers, features))

    X, X_test, X_grid = design(x), design(x_test), design(GRID)
    exponents = range(-12, 4)
    thetas = {k: regression.ridge(X, y, 10.0**k) for k in exponents}
    seen = {k: _rmse(y, X @ theta) for k, theta in thetas.items()}
    unseen = {k: _rmse(y_test, X_test @ theta) for k, theta in thetas.items()}
    figure, left, right = _fit_and_errors("λ")
    right.set(xlim=(-12.5, 3.5), ylim=(0, 2.5))
    right.set_xticks(exponents[::3], [f"$10^{{{k}}}$" for k in exponents[::3]])
    dots(left, x, y, markersize=4, label="training rows")
    (curve,) = left.plot([], [], color=MODEL, label="fit")
    right.plot(exponents, list(seen.values()), color=DATA, label="training")
    right.plot(exponents, list(unseen.values()), "--", color=OTHER, label="test")
    here = dots(right, color=MODEL, markersize=8)
    _legends_above(left, right)

    def update(k: int) -> str:
        curve.set_data(GRID, X_grid @ thetas[k])
        here.set_data([k, k], [seen[k], unseen[k]])
        return (
            f"λ = {10.0**k:g}. Training RMSE {seen[k]:.2f}, test RMSE {unseen[k]:.2f}. "
            f"The largest slope has size {abs(thetas[k][1:]).max():,.4g}."
        )

    controls = {"k": slider("λ, as a power of ten", -12, 3, 1, -12)}
    alt = "A wild polynomial that calms and then flattens as the ridge penalty grows."
    return Scene(figure, [curve, here], update, controls, alt)
