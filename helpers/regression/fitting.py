"""The least-squares fit to use on real data."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray
from numpy.typing import ArrayLike

EPSILON = np.finfo(float).eps


class NoUniqueFit(ValueError):
    """Many values of θ fit equally well, because some columns are combinations of others."""


def least_squares(X: ArrayLike, y: ArrayLike) -> ndarray:
    """The θ that minimises ‖Xθ − y‖², found without forming XᵀX.

    Raises `NoUniqueFit`, naming the dependent columns, when there is more than one.
    """
    names = getattr(X, "columns", None)  # a pandas table names its columns
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    _require_usable(X, y)

    # Give every column length one, so that its units cannot make it look negligible.
    lengths = np.linalg.norm(X, axis=0)
    lengths[lengths == 0] = 1
    Q, R = np.linalg.qr(X / lengths)
    _require_independent(R, len(y), range(X.shape[1]) if names is None else names)

    # With X = QR and QᵀQ = I, the normal equation XᵀXθ = Xᵀy shrinks to Rθ = Qᵀy.
    return np.linalg.solve(R, Q.T @ y) / lengths


def _require_usable(X: ndarray, y: ndarray) -> None:
    if X.ndim != 2 or X.size == 0 or y.shape != X.shape[:1]:
        raise ValueError(
            f"X must have shape (n, d + 1) and y shape (n,), but they have {X.shape} and {y.shape}."
        )
    if not (np.isfinite(X).all() and np.isfinite(y).all()):
        raise ValueError("X or y holds missing or infinite values. Drop or fill those rows first.")
    if len(X) < X.shape[1]:
        raise NoUniqueFit(f"No unique fit: {len(X)} rows cannot fix {X.shape[1]} coefficients.")


def _require_independent(R: ndarray, n: int, names: Sequence[object]) -> None:
    """Columns are dependent when some direction v has Xv = 0, to within rounding."""
    _, stretches, directions = np.linalg.svd(R)
    flat = directions[stretches <= n * EPSILON * stretches[0]]
    if len(flat) == 0:
        return
    involved = [repr(names[j]) for j in np.flatnonzero(np.abs(flat).max(axis=0) > 1e-7)]
    if len(involved) == 1:
        raise NoUniqueFit(f"No unique fit: column {involved[0]} is all zeros. Drop it.")
    raise NoUniqueFit(
        f"No unique fit: columns {', '.join(involved[:-1])} and {involved[-1]} are linearly "
        f"dependent. Drop {'one' if len(flat) == 1 else len(flat)} of them."
    )
