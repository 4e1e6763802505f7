"""Several features: what each one adds, and how to compare models."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray

from helpers.regression.costs import r_squared
from helpers.regression.fitting import least_squares


def partial_out(X: ndarray, j: int) -> ndarray:
    """The part of column j that the other columns do not predict."""
    others = np.delete(X, j, axis=1)
    return X[:, j] - others @ least_squares(others, X[:, j])


def dummy_columns(labels: ndarray, levels: Sequence[str]) -> ndarray:
    """A column of zeros and ones for each level but the first, which is the reference."""
    return np.column_stack([labels == level for level in levels[1:]]).astype(float)


def adjusted_r_squared(y: ndarray, y_hat: ndarray, d: int) -> float:
    """1 − (1 − R²)(n − 1) / (n − d − 1)"""
    n = len(y)
    return 1 - (1 - r_squared(y, y_hat)) * (n - 1) / (n - d - 1)


def nested_f(X_small: ndarray, X_large: ndarray, y: ndarray) -> float:
    """The fall in RSS for each added column, in units of the larger model's s²."""
    rss_small, rss_large = (np.sum((y - X @ least_squares(X, y)) ** 2) for X in (X_small, X_large))
    added, left_over = X_large.shape[1] - X_small.shape[1], len(y) - X_large.shape[1]
    return ((rss_small - rss_large) / added) / (rss_large / left_over)
