"""The reference code of lesson 3 against outside oracles, its derivations, and its figures."""

import itertools

import numpy as np
import pytest
from scipy import optimize

from autograder.judge import LocalAnswer, judge
from autograder.specs import built_in, inputs
from helpers import regression
from helpers.plots.gradients import houses_in_thousands

X, Y = houses_in_thousands()


@pytest.mark.parametrize("seed", range(5))
def test_gradients_match_scipy(seed):
    for X, y, theta in inputs.problems_with_theta(np.random.default_rng(seed)):

        def cost(theta, X=X, y=y):
            return np.linalg.norm(X @ theta - y) ** 2 / (2 * len(y))

        fine, coarse = (optimize.approx_fprime(theta * 1.0, cost, h) for h in (1e-7, 0.25))
        assert regression.gradient(X, y, theta) == pytest.approx(fine, abs=1e-3)
        assert regression.finite_differences(X, y, theta, 0.25) == pytest.approx(coarse)
        line = regression.line_gradient(X[:, 1], y, *theta[:2])
        assert line == pytest.approx(regression.gradient(X[:, :2], y, theta[:2]))


ROUTES = {
    "chain_rule_warm_up": ["18 * slope - 30", "-6 * (5 - 3 * theta_1)"],
    "one_example_partial": [
        "2 * m * grad(m, slope) / 2; x * m",
        "m * grad(slope * x, slope); (intercept + slope * x - y) * x",
        "(y - intercept - slope * x) * grad(-m, slope); -(y - intercept - slope * x) * x",
    ],
    "intercept_partial": [
        "mean(m * grad(m, intercept)); mean(m)",
        "m @ grad(m, intercept) / n; intercept + slope * mean(x) - mean(y)",
        "sum(2 * m * grad(intercept, intercept)) / (2 * n); sum(m * 1) / n",
    ],
    "slope_partial": [
        "1 / n * sum(m * grad(m, slope)); x @ m / n",
        "mean(m * grad(m, slope)); mean(m*x)",
    ],
    "slope_formula": [
        "slope * sum((x - x_bar) * x) = sum((y - y_bar) * x); slope = Sxy / Sxx",
        "sum(x * y) - n * x_bar * y_bar = slope * (sum(x**2) - n * x_bar**2); Sxy / Sxx = slope",
        "slope * (dx @ x) - dy @ x = 0; slope = (dy @ x) / (dx @ x); slope = S_xy / S_xx",
    ],
    "matrix_gradient": [
        "m @ grad(m) / n; m @ X / n",
        "grad(m) @ m / n; X.T @ m / n",
        "grad(m @ m) / (2 * n); 2 * grad(X @ theta).T @ m / (2 * n); (X.T@X@theta - X.T@y) / n",
    ],
}
SHORT_CUTS = [
    ("one_example_partial", "grad(m**2, slope) / 2", "restates"),
    ("one_example_partial", "m * x", "skipped"),
    ("one_example_partial", "m * x + 0 * grad(m, slope); m * x", "skipped"),
    ("intercept_partial", "sum(grad(m**2, intercept)) / (2 * n); mean(m)", "skipped"),
    ("slope_partial", "mean(m * grad(m, slope))", "not the end"),
    ("slope_partial", "mean(m * grad(m)); mean(m * x)", "what to differentiate by"),
    ("slope_partial", "sum(grad(m**2, slope)) / 2 * n", "needs brackets"),
    ("slope_partial", "grad(sum(m**2), slope) / 2 * n", "needs brackets"),
    ("intercept_partial", "sum(2 * m) / 2 * n", "needs brackets"),
    ("slope_formula", "slope * Sxx = Sxy; slope = Sxy / Sxx", "skipped"),
    ("slope_formula", "slope = sum(dx * dy) / sum(dx * dx) + 0 * Sxy * Sxx", "not the end"),
    ("matrix_gradient", "X.T @ m / n + 0 * grad(m @ m); X.T @ m / n", "skipped"),
]


def verdicts(name, lines):
    exercise = built_in("03_gradient")[name]
    answer = LocalAnswer("\n".join([exercise.start, *lines.split("; ")]))
    return [judge(exercise, answer, seed) for seed in range(3)]


@pytest.mark.parametrize(("name", "lines"), [(k, r) for k in ROUTES for r in ROUTES[k]])
def test_other_routes_pass(name, lines):
    assert [v.message for v in verdicts(name, lines) if not v.passed] == []


@pytest.mark.parametrize(("name", "lines", "told"), SHORT_CUTS)
def test_short_cuts_are_named(name, lines, told):
    assert all(told in verdict.message for verdict in verdicts(name, lines))


def test_quoted_figures(quotes):
    x = X[:, 1]
    quotes("680", round(x @ Y / (x @ x), -1))
    quotes("480", round(x @ (Y - 100) / (x @ x), -1))
    estimate = regression.finite_differences(X, Y, np.array([100, 300]), 1e-5)
    quotes("-49.67", estimate[0])
    quotes("-37.49", estimate[1])
    quotes("-20.20", estimate[0] * x.mean())
    assert regression.line_gradient(x, Y, *regression.fit_line(x, Y)) == pytest.approx(
        (0, 0), abs=1e-9
    )


def test_a_middling_nudge_is_best():
    theta = np.array([100.0, 300.0])
    large, middling, tiny = (
        np.abs(regression.finite_differences(X, Y, theta, h) / regression.gradient(X, Y, theta) - 1)
        for h in (1, 1e-5, 1e-15)
    )
    assert middling.max() < 1e-6 and large.min() > 1e-3 and tiny.min() > 0.5


def test_a_step_lowers_the_cost_but_is_tiny_on_the_valley_floor():
    for theta in map(np.array, itertools.product(range(-250, 301, 25), range(200, 1051, 50))):
        after = theta - regression.gradient(X, Y, theta)
        assert regression.cost(X, Y, after) < regression.cost(X, Y, theta)
    flat = np.array([150, 300])
    distance = np.linalg.norm(flat - regression.least_squares(X, Y))
    assert np.linalg.norm(regression.gradient(X, Y, flat)) < distance / 20
