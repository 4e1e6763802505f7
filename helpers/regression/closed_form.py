"""The best θ in one step."""

import numpy as np
from numpy import ndarray


def normal_equation(X: ndarray, y: ndarray) -> ndarray:
    """The θ that solves XᵀXθ = Xᵀy. On real data, prefer `least_squares`."""
    return np.linalg.solve(X.T @ X, X.T @ y)


def textbook_inverse(X: ndarray, y: ndarray) -> ndarray:
    """θ = (XᵀX)⁻¹Xᵀy, taken literally. It is here to show how that goes wrong."""
    return np.linalg.inv(X.T @ X) @ X.T @ y
