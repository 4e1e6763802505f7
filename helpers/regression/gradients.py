"""The slope of the cost."""

from numpy import ndarray


def gradient(X: ndarray, y: ndarray, theta: ndarray) -> ndarray:
    """∇J = Xᵀ(Xθ − y) / n"""
    return X.T @ (X @ theta - y) / len(y)
