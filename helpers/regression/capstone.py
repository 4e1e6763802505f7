"""From a table to a model, and from its predictions to a verdict on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.regression.fitting import least_squares

if TYPE_CHECKING:
    from pandas import DataFrame

PRICE = "sale_price_usd"
COLUMNS = (
    "living_area_sqft",
    "basement_area_sqft",
    "garage_cars",
    "year_built",
    "fireplaces",
    "central_air",
    "building_type",
    "neighborhood",
)


def set_aside(table: DataFrame, share: float, rng: Generator) -> tuple[DataFrame, DataFrame]:
    """The rows at random in two parts, (kept, aside), with about `share` of them aside.

    One row of every category is kept, since a model has no coefficient for one it never saw.
    """
    order = rng.permutation(len(table))
    needed = np.zeros(len(table), dtype=bool)
    for _, column in table.items():
        codes, values = column.factorize()
        if column.dtype.kind not in "iuf" or len(values) == 2:
            needed[np.unique(codes[order], return_index=True)[1]] = True
    aside = np.flatnonzero(~needed)[::-1][: round(share * len(table))]
    return table.take(np.delete(order, aside)), table.take(order[aside])


def matching_dummies(known: ndarray, labels: ndarray) -> ndarray:
    """Dummies for `labels`: a column for each category of `known` but the first, sorted."""
    categories = np.array(sorted(set(known)), dtype=object)
    return (np.asarray(labels)[:, None] == categories[1:]).astype(float)


def design_matrix(train: DataFrame, rows: DataFrame, columns: Sequence[str]) -> ndarray:
    """X for `rows`: ones, then the columns, with text as dummies for the categories of `train`."""
    blocks = [np.ones(len(rows))]
    for name in columns:
        values = np.asarray(rows[name])
        is_text = values.dtype.kind == "O"
        blocks.append(matching_dummies(np.asarray(train[name]), values) if is_text else values)
    return np.column_stack(blocks)


def price_houses(train: DataFrame, new: DataFrame) -> ndarray:
    """Prices in dollars for the `new` houses, from a model of log price."""
    return np.exp(_log_price_model(train, new)[0])


def price_intervals(train: DataFrame, new: DataFrame) -> ndarray:
    """A 90% interval (low, high) for each new house, from the quantiles of the residuals."""
    log_prices, residuals = _log_price_model(train, new)
    return np.exp(log_prices[:, None] + np.quantile(residuals, [0.05, 0.95]))


def overvaluation(price: ndarray, predicted: ndarray, groups: ndarray) -> ndarray:
    """The median of predicted / price − 1 in each of the groups 0, 1, 2, ..."""
    excess = predicted / price - 1
    return np.array([np.median(excess[groups == g]) for g in range(groups.max() + 1)])


def equal_bands(values: ndarray, count: int) -> ndarray:
    """The band of each value, from 0 for the lowest to count − 1, in bands of equal size."""
    ranks = np.argsort(np.argsort(np.asarray(values), kind="stable"))
    return ranks * count // len(ranks)


def _log_price_model(train: DataFrame, new: DataFrame) -> tuple[ndarray, ndarray]:
    """The predicted log prices of the new houses, and the residuals of the training houses."""
    X, X_new = design_matrix(train, train, COLUMNS), design_matrix(train, new, COLUMNS)
    for design in (X, X_new):
        design[:, 1] = np.log(design[:, 1])  # living area
    y = np.log(train[PRICE].to_numpy())
    theta = least_squares(X, y)
    return X_new @ theta, y - X @ theta
