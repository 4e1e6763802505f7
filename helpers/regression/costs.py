"""How wrong a set of predictions is."""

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
