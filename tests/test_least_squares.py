"""`least_squares` on seeded random problems, hard problems and problems with no unique answer."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from helpers.regression import NoUniqueFit, add_intercept, least_squares

seeded = pytest.mark.parametrize("seed", range(20))


def problem(seed):
    rng = np.random.default_rng(seed)
    d = rng.integers(3, 9)
    n = d + 2 + int(10 ** rng.uniform(0, 3))
    return rng, add_intercept(rng.normal(2, 1, (n, d))), rng.normal(5, 3, n)


def named(X):
    """The positions of the columns that the refusal names."""
    with pytest.raises(NoUniqueFit) as refusal:
        least_squares(X, np.ones(len(X)))
    return [int(j) for j in re.findall(r"\d+", str(refusal.value).partition("Drop")[0])]


def exact_fit(X, y):
    """The normal equation solved in fractions, with no rounding at all."""
    data = np.vectorize(Fraction)(np.column_stack([X, y]))
    system = data[:, :-1].T @ data
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system -= np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1].astype(float)


def powers(n):
    """Like NIST's Filip: independent columns, with a condition number near 1e15."""
    x = np.linspace(-8.8, -3.1, n)
    return np.vander(x, 11, increasing=True), np.sin(x) + np.cos(40 * x) / 100


@seeded
def test_matches_numpy_and_leaves_orthogonal_residuals(seed):
    _, X, y = problem(seed)
    theta = least_squares(X, y)
    assert theta == pytest.approx(np.linalg.lstsq(X, y)[0], rel=1e-9)
    assert X.T @ (y - X @ theta) == pytest.approx(0, abs=1e-9)


@seeded
def test_units_and_order_do_not_matter(seed):
    rng, X, y = problem(seed)
    units = 10 ** rng.uniform(-200, 200, X.shape[1])
    rows, columns = rng.permutation(len(X)), rng.permutation(X.shape[1])
    theta = least_squares(X[rows][:, columns] * units, y[rows]) * units
    assert theta == pytest.approx(least_squares(X, y)[columns], rel=1e-9)


def test_keeps_five_digits_of_a_tenth_degree_polynomial():
    X, y = powers(82)
    assert least_squares(X, y) == pytest.approx(exact_fit(X, y), rel=1e-5)


def test_many_rows_do_not_make_a_hard_problem_look_dependent():
    seconds = 1.7e9 + np.linspace(0, 0.1, 200_000)
    assert least_squares(add_intercept(seconds), 3 * (seconds - 1.7e9))[1] == pytest.approx(3, 1e-3)


@seeded
def test_names_exactly_the_dependent_columns_at_any_scale(seed):
    rng, X, _ = problem(seed)
    chosen = sorted(rng.choice(X.shape[1], rng.integers(1, 4), replace=False))
    X = np.column_stack([X, X[:, chosen] @ 10 ** rng.uniform(-3, 3, len(chosen))])
    assert named(X * 10 ** rng.uniform(-200, 200, X.shape[1])) == [*chosen, X.shape[1] - 1]


@pytest.mark.parametrize(("n", "k"), [(5, 2), (1000, 2), (4000, 3), (900, 300), (300_000, 2)])
def test_names_a_full_set_of_dummies(n, k):
    X = np.column_stack([np.ones(n), np.eye(k)[np.arange(n) % k], np.sqrt(np.arange(n))])
    assert named(X) == list(range(k + 1))
    assert least_squares(X[:, 1:], X[:, -1])[-1] == pytest.approx(1)


def test_names_a_copy_among_nearly_dependent_columns():
    X, _ = powers(82)
    assert named(np.column_stack([X, 3 * X[:, 4]])) == [4, 11]


def test_names_a_small_term_of_a_sum():
    _, X, _ = problem(0)
    assert named(np.column_stack([X[:, :4], 1e9 * X[:, 1] + X[:, 2]])) == [1, 2, 4]


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"c": [2, 4, 8, 10, 14]}, "columns 'b' and 'c' are linearly dependent. Drop one"),
        ({"c": 7, "d": 9}, "columns 'a', 'c' and 'd' are linearly dependent. Drop 2"),
        ({"c": 0}, "column 'c' is all zeros"),
        ({"c": 0, "d": 0}, "columns 'c' and 'd' are all zeros"),
        (dict.fromkeys("cdef", 1), "5 rows cannot fix 6"),
        ({"c": np.nan}, "missing or infinite"),
    ],
)
def test_refusals_use_a_tables_names(extra, message):
    with pytest.raises(ValueError, match=message):
        least_squares(pd.DataFrame({"a": 1, "b": [1, 2, 4, 5, 7]} | extra), np.arange(5))


def test_refuses_a_column_for_y():
    with pytest.raises(ValueError, match=r"\(3, 1\)"):
        least_squares(np.eye(3), np.ones((3, 1)))
