"""The slope of the cost."""

import numpy as np
from numpy import ndarray

from helpers.regression.costs import cost


def gradient(X: ndarray, y: ndarray, theta: ndarray) -> ndarray:
    """∇J = Xᵀ(Xθ − y) / n"""
    return X.T @ (X @ theta - y) / len(y)


def line_gradient(x: ndarray, y: ndarray, intercept: float, slope: float) -> tuple[float, float]:
    """(∂J/∂θ₀, ∂J/∂θ₁) for one feature."""
    misses = intercept + slope * x - y
    return np.mean(misses), np.mean(misses * x)


def finite_differences(X: ndarray, y: ndarray, theta: ndarray, h: float) -> ndarray:
    """An estimate of ∇J: the rise in cost over a run of h, for each coefficient in turn."""
    nudges = h * np.eye(len(theta))
    return np.array([cost(X, y, theta + nudge) - cost(X, y, theta) for nudge in nudges]) / h
