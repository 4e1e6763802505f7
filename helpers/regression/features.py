"""New columns made from old ones, and the penalty that keeps many columns in check."""

import numpy as np
from numpy import ndarray


def polynomial_features(x: ndarray, degree: int) -> ndarray:
    """The columns x, x², …, x^degree, in floats, since powers of integers overflow."""
    return np.asarray(x, dtype=float)[:, None] ** np.arange(1, degree + 1)


def harmonic_features(t: ndarray, period: float, count: int) -> ndarray:
    """The columns sin(2πkt / period), cos(2πkt / period) for k = 1, …, count."""
    angle = 2 * np.pi * np.asarray(t) / period
    waves = [wave(k * angle) for k in range(1, count + 1) for wave in (np.sin, np.cos)]
    return np.column_stack(waves)


def ridge(X: ndarray, y: ndarray, lam: float) -> ndarray:
    """The θ that minimises J(θ) + (λ/2)(θ₁² + … + θ_d²). The intercept is not penalised."""
    if lam < 0:
        raise ValueError(f"The penalty lam cannot be negative, but it is {lam}.")
    D = np.diag([0.0] + [1.0] * (X.shape[1] - 1))
    return np.linalg.solve(X.T @ X + len(y) * lam * D, X.T @ y)
