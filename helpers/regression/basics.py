"""How far some guesses are from the prices."""

import numpy as np
from numpy import ndarray


def mean_miss(prices: ndarray, guesses: ndarray) -> float:
    """The mean distance between a price and its guess."""
    return np.mean(np.abs(prices - guesses))


def worst_miss(prices: ndarray, guesses: ndarray) -> float:
    """The largest such distance, for flat `prices` and a column of `guesses`."""
    return np.max(np.abs(prices - guesses.ravel()))
