"""What a fit's residuals and its design say about the assumptions behind it."""

import numpy as np
from numpy import ndarray
from numpy.typing import ArrayLike

from helpers.regression.costs import r_squared
from helpers.regression.fitting import least_squares

ROUNDING = 1e-12  # a share smaller than this is taken to be zero


def leverage(X: ArrayLike) -> ndarray:
    """The diagonal of H = X(XᵀX)⁻¹Xᵀ: how far each ŷᵢ follows its own yᵢ."""
    least_squares(X, np.zeros(np.shape(X)[:1]))  # raises if no fit to this X is unique
    Q, _ = np.linalg.qr(np.asarray(X, dtype=float))
    return np.sum(Q**2, axis=1)  # H = QQᵀ, and its n × n entries are never formed


def standardized_residuals(X: ArrayLike, y: ArrayLike) -> ndarray:
    """eᵢ / (s√(1 − hᵢ)). It is nan where hᵢ = 1, since the fit meets that row whatever its y."""
    theta, h = least_squares(X, y), leverage(X)
    e = np.asarray(y, dtype=float) - np.asarray(X, dtype=float) @ theta
    with np.errstate(invalid="ignore", divide="ignore"):
        s_squared = e @ e / (len(e) - len(theta))
        return e / np.sqrt(s_squared * np.where(1 - h > ROUNDING, 1 - h, np.nan))


def cooks_distance(X: ArrayLike, y: ArrayLike) -> ndarray:
    """How far all the predictions move when each row is left out. It is nan where hᵢ = 1."""
    z, h = standardized_residuals(X, y), leverage(X)
    return z**2 / np.shape(X)[1] * h / (1 - h)


def vif(X: ArrayLike) -> ndarray:
    """1 / (1 − R²) for each feature regressed on the others. `X` has no ones column.

    It is infinite for a feature that the others determine exactly.
    """
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or not np.isfinite(X).all():
        raise ValueError("X must have shape (n, d), with no missing or infinite values.")
    if np.any(np.ptp(X, axis=0) == 0):
        raise ValueError("A column of X is constant. Give vif the features without the ones.")
    Z = (X - X.mean(axis=0)) / X.std(axis=0)  # centring does the work of an intercept
    factors = []
    for j, feature in enumerate(Z.T):
        others = np.delete(Z, j, axis=1)
        unexplained = np.mean((feature - others @ np.linalg.lstsq(others, feature)[0]) ** 2)
        factors.append(1 / unexplained if unexplained > ROUNDING else np.inf)
    return np.array(factors)


def qq_points(e: ndarray) -> tuple[ndarray, ndarray]:
    """The normal quantiles at (i − ½)/n for i = 1, …, n, and the values of `e` in order."""
    from scipy.special import ndtri  # the inverse of the normal distribution function

    n = len(e)
    return ndtri((np.arange(1, n + 1) - 0.5) / n), np.sort(e)


def durbin_watson(e: ndarray) -> float:
    """Σ(eᵢ − eᵢ₋₁)² / Σeᵢ²: near 2 when neighbouring residuals are unrelated."""
    return np.sum(np.diff(e) ** 2) / np.sum(e**2)


def breusch_pagan(X: ndarray, y: ndarray) -> float:
    """n · R² of the squared residuals regressed on X: large if their size follows the features."""
    squares = (y - X @ least_squares(X, y)) ** 2
    return len(y) * r_squared(squares, X @ least_squares(X, squares))


def robust_standard_errors(X: ndarray, y: ndarray) -> ndarray:
    """White's (HC0) standard errors, which let every row have a variance of its own."""
    e = y - X @ least_squares(X, y)
    A = np.linalg.pinv(X)  # (XᵀX)⁻¹Xᵀ, so that θ = Ay
    return np.sqrt(A**2 @ e**2)
