"""When two results count as the same."""

import numpy as np

from autograder.judge.plain import Numbers, Parts, Plain

TOLERANCE = 1e-6
FLOOR = 1e-10  # what rounding leaves of a result that should be zero


def agree(got: np.ndarray, expected: np.ndarray, tolerance: float = TOLERANCE) -> np.ndarray:
    """Entry by entry. One near zero is allowed the rounding error of its larger neighbours."""
    size = np.where(np.isfinite(expected), np.abs(expected), 0)
    allowed = tolerance * (size + 1e-3 * size.max(initial=0)) + FLOOR
    return (np.abs(got - expected) <= allowed) | (got == expected)


def close(got: np.ndarray, expected: np.ndarray, tolerance: float = TOLERANCE) -> bool:
    """Equal shapes and equal values. Nothing is broadcast."""
    return np.shape(got) == np.shape(expected) and bool(agree(got, expected, tolerance).all())


def arrays(result: Plain) -> list[np.ndarray]:
    """The arrays in a result: one, several, or none if it is not numeric."""
    if isinstance(result, Parts):
        return [part.array for part in result.items]
    return [result.array] if isinstance(result, Numbers) else []


def same(got: Plain, expected: Plain, tolerance: float = TOLERANCE) -> bool:
    if got == expected:
        return True
    ours, theirs = arrays(got), arrays(expected)
    return 0 < len(ours) == len(theirs) and all(
        close(a, b, tolerance) for a, b in zip(ours, theirs, strict=True)
    )
