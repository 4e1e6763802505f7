"""The model y = Xθ + ε, with independent Gaussian errors of standard deviation σ."""

import numpy as np
from numpy import ndarray


def gaussian_pdf(x: ndarray, mean: float | ndarray, sigma: float) -> ndarray:
    """The height of the bell at x: exp(−z² / 2) / (σ√(2π)), where z = (x − mean) / σ."""
    z = (x - mean) / sigma
    return np.exp(-(z**2) / 2) / (sigma * np.sqrt(2 * np.pi))


def simulate(X: ndarray, theta: ndarray, sigma: float, seed: int) -> ndarray:
    """One y that the model could have produced."""
    rng = np.random.default_rng(seed)
    return X @ theta + rng.normal(0, sigma, len(X))


def log_likelihood(X: ndarray, y: ndarray, theta: ndarray, sigma: float) -> float:
    """ℓ = −n log(σ√(2π)) − ‖y − Xθ‖² / (2σ²)"""
    e = y - X @ theta
    return -len(y) * np.log(sigma * np.sqrt(2 * np.pi)) - (e @ e) / (2 * sigma**2)


def sigma_mle(X: ndarray, y: ndarray, theta: ndarray) -> float:
    """The σ with the highest likelihood for this θ: √(‖y − Xθ‖² / n)."""
    e = y - X @ theta
    return np.sqrt((e @ e) / len(y))
