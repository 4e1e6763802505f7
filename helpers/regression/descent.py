"""Walking downhill on the cost, and the scaling that makes the walk short."""

import numpy as np
from numpy import ndarray

from helpers.regression.gradients import gradient


def gradient_descent(X: ndarray, y: ndarray, learning_rate: float, iterations: int) -> ndarray:
    """θ after so many steps of θ ← θ − α∇J, from zeros."""
    theta = np.zeros(X.shape[1])
    for _ in range(iterations):
        theta = theta - learning_rate * gradient(X, y, theta)
    return theta


def descent_path(X: ndarray, y: ndarray, learning_rate: float, iterations: int) -> ndarray:
    """Every θ that `gradient_descent` visits, one to a row, the starting zeros first."""
    path = np.zeros((iterations + 1, X.shape[1]))
    for t in range(iterations):
        path[t + 1] = path[t] - learning_rate * gradient(X, y, path[t])
    return path


def max_learning_rate(X: ndarray) -> float:
    """2 / λmax(XᵀX / n): descent converges at every positive rate below this."""
    return 2 / np.linalg.eigvalsh(X.T @ X / len(X)).max()


def standardize(X: ndarray) -> ndarray:
    """Features, without a ones column, moved to mean 0 and population standard deviation 1."""
    return (X - X.mean(axis=0)) / X.std(axis=0)


def unscale(theta: ndarray, means: ndarray, sds: ndarray) -> ndarray:
    """Coefficients fitted to standardised features, put back in the features' own units."""
    slopes = theta[1:] / sds
    return np.append(theta[0] - slopes @ means, slopes)


def lms_step(x: ndarray, y: float, theta: ndarray, learning_rate: float) -> ndarray:
    """The Widrow–Hoff rule for one row: θ + α(y − θᵀx)x"""
    return theta + learning_rate * (y - theta @ x) * x
