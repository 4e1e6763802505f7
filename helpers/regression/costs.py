"""How wrong a set of predictions is."""

from itertools import combinations, product

import numpy as np
from numpy import ndarray


def residuals(y: ndarray, y_hat: ndarray) -> ndarray:
    """y − ŷ: positive where the point lies above the prediction."""
    return y - y_hat


def mse(y: ndarray, y_hat: ndarray) -> float:
    """The mean squared residual."""
    return np.mean(residuals(y, y_hat) ** 2)


def cost(X: ndarray, y: ndarray, theta: ndarray) -> float:
    """J(θ) = ‖Xθ − y‖² / (2n)"""
    return mse(y, X @ theta) / 2


def r_squared(y: ndarray, y_hat: ndarray) -> float:
    """The share of the baseline's squared error that the predictions remove."""
    baseline = np.full(len(y), y.mean())
    return 1 - mse(y, y_hat) / mse(y, baseline)


def grid_search(X: ndarray, y: ndarray, intercepts: ndarray, slopes: ndarray) -> ndarray:
    """Of all the pairs (intercept, slope), the one with the lowest cost."""
    candidates = np.array(list(product(intercepts, slopes)))
    return candidates[np.argmin([cost(X, y, theta) for theta in candidates])]


def fit_line_absolute(x: ndarray, y: ndarray) -> tuple[float, float]:
    """The (intercept, slope) of a line with the least mean absolute residual.

    One such line always passes through two of the points, so for a few points try every pair.
    """
    i, k = np.transpose([(i, k) for i, k in combinations(range(len(x)), 2) if x[i] != x[k]])
    slopes = (y[k] - y[i]) / (x[k] - x[i])
    intercepts = y[i] - slopes * x[i]
    y_hats = intercepts[:, None] + slopes[:, None] * x  # a row for each line
    best = np.argmin(np.abs(residuals(y, y_hats)).mean(axis=1))
    return intercepts[best], slopes[best]
