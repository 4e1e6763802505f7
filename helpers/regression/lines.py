"""The line equation, with one feature and with many."""

import numpy as np
from numpy import ndarray


def predict_line(x: ndarray, intercept: float, slope: float) -> ndarray:
    """ŷ = intercept + slope · x"""
    return intercept + slope * x


def correlation(x: ndarray, y: ndarray) -> float:
    """r = Sxy / √(Sxx · Syy)"""
    dx, dy = x - x.mean(), y - y.mean()
    return (dx @ dy) / np.sqrt((dx @ dx) * (dy @ dy))


def fit_line(x: ndarray, y: ndarray) -> tuple[float, float]:
    """The (intercept, slope) of the least-squares line."""
    dx, dy = x - x.mean(), y - y.mean()
    slope = (dx @ dy) / (dx @ dx)
    intercept = y.mean() - slope * x.mean()  # the line passes through the point of means
    return intercept, slope


def add_intercept(X: ndarray) -> ndarray:
    """The design matrix: a column of ones, then the features."""
    return np.column_stack([np.ones(len(X)), X])


def predict(X: ndarray, theta: ndarray) -> ndarray:
    """ŷ = Xθ"""
    return X @ theta
