"""The reference code of lesson 0, its first explorer, and the figures that its prose quotes."""

import numpy as np
import pytest
from scipy.spatial import distance

from autograder import specs
from autograder.judge import LocalAnswer, judge
from autograder.specs import inputs
from helpers import datasets, explore, regression

EXERCISES = specs.built_in("00_start")


@pytest.mark.parametrize("seed", range(5))
def test_misses_match_scipy(seed):
    for y, guesses in inputs.predictions(np.random.default_rng(seed)):
        total, largest = distance.cityblock(y, guesses), distance.chebyshev(y, guesses)
        assert regression.mean_miss(y, guesses) == pytest.approx(total / len(y))
        assert regression.worst_miss(y, guesses[:, None]) == pytest.approx(largest)


def test_the_sliders_reach_the_lowest_score(quotes):
    size, price = datasets.houses()
    best = regression.predict_line(size, *regression.fit_line_absolute(size, price))
    quotes("15", len(size))
    quotes("46,914", regression.mean_miss(price, best))
    quotes("50,000", best[size.argmin()])
    quotes("490,000", best[size.argmax()])
    quotes("6", np.sum(price > best + 1))
    quotes("7", np.sum(price < best - 1))
    update = explore.fit_by_eye.__wrapped__().update
    assert "Aim for less" in update(100_000, 400_000)
    record = update(100_000, 400_000).split()[2]
    assert f"best so far is {record}" in update(600_000, 0)
    assert "That beats" in update(50_000, 480_000)
    assert update(50_000, 490_000) == "Average miss: $46,914. No line does better."


def test_the_shapes_are_those_that_numpy_gives():
    A, v = np.ones((3, 2)), np.ones(2)
    letters = {(): "a", (2,): "b", (3,): "c", (3, 2): "d"}
    results = {"A @ v": A @ v, "A * v": A * v, "v @ v": v @ v}
    with pytest.raises(ValueError):
        v @ A
    answer = {key: letters[result.shape] for key, result in results.items()} | {"v @ A": "e"}
    assert judge(EXERCISES["result_shapes"], LocalAnswer(answer), 0).passed


@pytest.mark.parametrize(
    ("name", "answer", "passes"),
    [
        ("worst_miss", lambda p, g: np.abs(p[:, None] - g).max(), True),
        ("worst_miss", lambda p, g: np.abs(p - g.T).max(), True),
        ("worst_miss", lambda p, g: np.abs(p.T - g).max(), False),
        ("worst_miss", lambda p, g: (g[:, 0] - p).max(), False),
        ("bigger_room", "(s + h)**2\n= h*h + 2*h*s + s*s", True),
        ("bigger_room", "(s + h)**2\n= s * (s + h) + h * (s + h)", False),
    ],
)
def test_other_answers(name, answer, passes):
    for seed in range(5):
        assert judge(EXERCISES[name], LocalAnswer(answer), seed).passed == passes
