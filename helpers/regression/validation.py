"""The error of a model on rows that it was not fitted to."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from helpers.regression.costs import mse
from helpers.regression.features import ridge
from helpers.regression.fitting import least_squares
from helpers.regression.lines import add_intercept


def folds(n: int, k: int) -> Iterator[tuple[ndarray, ndarray]]:
    """The (training rows, held-out rows) for each of k consecutive blocks of n rows."""
    if not 2 <= k <= n:
        raise ValueError(f"{n} rows can be cut into 2 to {n} folds, but k is {k}.")
    rows = np.arange(n)
    return ((np.delete(rows, held), held) for held in np.array_split(rows, k))


def cross_validation_mse(X: ndarray, y: ndarray, k: int) -> float:
    """The MSE when each row is predicted by a least-squares fit to the other folds."""
    y_hat = np.empty(len(y))
    for train, held in folds(len(y), k):
        y_hat[held] = X[held] @ least_squares(X[train], y[train])
    return mse(y, y_hat)


def standardize_like(X_new: ndarray, X_train: ndarray) -> ndarray:
    """Scale features by the means and population SDs of the training rows alone."""
    return (X_new - X_train.mean(axis=0)) / X_train.std(axis=0)


def ridge_predictions(X_new: ndarray, X_train: ndarray, y_train: ndarray, lam: float) -> ndarray:
    """Scale the training features, fit ridge to them, and predict for new features."""
    theta = ridge(add_intercept(standardize_like(X_train, X_train)), y_train, lam)
    return add_intercept(standardize_like(X_new, X_train)) @ theta


def ridge_cross_validation(X: ndarray, y: ndarray, lam: float, k: int) -> float:
    """The cross-validated MSE of ridge on the features `X`, scaled afresh for each fold."""
    y_hat = np.empty(len(y))
    for train, held in folds(len(y), k):
        y_hat[held] = ridge_predictions(X[held], X[train], y[train], lam)
    return mse(y, y_hat)
