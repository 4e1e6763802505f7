"""Check the reference code against R's results and NIST's certified values.

    python benchmarks/accuracy.py FOLDER

The data do not come with the course. FOLDER must hold:

- `nist/<name>.dat`, for the eleven linear least-squares sets of NIST's Statistical Reference
  Datasets, as published: the data start at line 61, with y first.
- `nist/certified.json`, which maps each name to its certified `coefficients` and to the `powers`
  of x in its model (null for Longley, whose model is an intercept and its six columns).
- `small_city_crime.csv`: crime and police funding in 50 small US cities (G. S. Thomas, 1990).
- `small_city_crime_r.json`: R's results on that file, to 17 digits. `simple` and `multiple` each
  describe one `lm` of `crime_rate`, and `nested_f_test` compares them. `model_results` below
  names the keys that are read.

The exit status is 1 if any result misses its bar, and 2 if FOLDER lacks a file.
"""

import argparse
import json
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from numpy import ndarray

from helpers import regression

R_TOLERANCE = 1e-9  # relative, for every single number
NIST_DIGITS = {
    **dict.fromkeys(["Norris", "Pontius", "NoInt1", "NoInt2", "Longley"], 5.5),
    **dict.fromkeys([f"Wampler{k}" for k in range(1, 6)], 5.5),
    "Filip": 7.0,
}
FILES = [
    "small_city_crime.csv",
    "small_city_crime_r.json",
    "nist/certified.json",
    *(f"nist/{name}.dat" for name in NIST_DIGITS),
]

Solver = Callable[[ndarray, ndarray], ndarray]
RIVALS: dict[str, Solver] = {
    "inverse": lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y,
    "lstsq": lambda X, y: np.linalg.lstsq(X, y)[0],
    "statsmodels": lambda X, y: sm.OLS(y, X).fit().params,
}


def relative_error(ours: Any, theirs: Any) -> float:
    """The worst over all entries. It is infinite for a wrong shape, or a nan."""
    if np.shape(ours) != np.shape(theirs):
        return np.inf
    error = np.max(np.abs(np.subtract(ours, theirs) / theirs))
    return np.inf if np.isnan(error) else error


def design(table: pd.DataFrame, model: dict[str, Any]) -> ndarray:
    return regression.add_intercept(table[model["terms"][1:]].to_numpy(float))


def model_results(cities: pd.DataFrame, r: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    """Each quantity's name, the course's value and R's."""
    X, y = design(cities, r), cities["crime_rate"].to_numpy(float)
    theta = regression.least_squares(X, y)
    yield "coefficients", theta, r["coefficients"]["estimate"]
    yield "standard errors", regression.standard_errors(X, y), r["coefficients"]["std_error"]
    limits = [r["confint_95"]["lower"], r["confint_95"]["upper"]]
    yield "coefficient intervals", regression.confidence_intervals(X, y, 0.95).T, limits
    new = r["predict"]
    for name, interval, key in (
        ("mean intervals", regression.mean_interval, "confidence"),
        ("prediction intervals", regression.prediction_interval, "prediction"),
    ):
        ours = [interval(X, y, x, new["level"]) for x in design(pd.DataFrame(new["newdata"]), r)]
        yield name, np.transpose(ours), [new[f"{key}_lower"], new[f"{key}_upper"]]
    yield "R²", regression.r_squared(y, X @ theta), r["r_squared"]
    adjusted = regression.adjusted_r_squared(y, X @ theta, X.shape[1] - 1)
    yield "adjusted R²", adjusted, r["adj_r_squared"]
    yield "F", regression.nested_f(X[:, :1], X, y), r["f_statistic"]["value"]
    yield "leverage", regression.leverage(X), r["hatvalues"]
    yield "Cook's distance", regression.cooks_distance(X, y), r["cooks_distance"]
    sigma = regression.sigma_mle(X, y, theta)
    yield "log-likelihood", regression.log_likelihood(X, y, theta, sigma), r["log_lik"]
    yield "VIF", regression.vif(X[:, 1:]), r["vif"]


def against_r(folder: Path) -> list[str]:
    """Print the comparison, and return the names of the misses."""
    cities = pd.read_csv(folder / "small_city_crime.csv")
    r = json.loads((folder / "small_city_crime_r.json").read_bytes())
    errors: dict[str, list[float]] = {}
    for model in ("simple", "multiple"):
        for name, ours, theirs in model_results(cities, r[model]):
            errors.setdefault(name, []).append(relative_error(ours, theirs))
    small, large = design(cities, r["simple"]), design(cities, r["multiple"])
    f = regression.nested_f(small, large, cities["crime_rate"].to_numpy(float))
    errors["nested F"] = [relative_error(f, r["nested_f_test"]["f_value"])]

    print(f"Largest relative difference from R, over both models (bar {R_TOLERANCE:g})")
    for name, found in errors.items():
        print(f"{name:<22}{max(found):>9.1e}")
    return [name for name, found in errors.items() if max(found) > R_TOLERANCE]


def correct_digits(solve: Solver, X: ndarray, y: ndarray, certified: list[float]) -> float:
    """Of the worst coefficient, from 0 up to the 15 that NIST certifies. A refusal scores 0."""
    try:
        with warnings.catch_warnings(action="ignore"):
            error = relative_error(solve(X, y), certified)
    except (np.linalg.LinAlgError, regression.NoUniqueFit):
        return 0
    return np.log10(1 / np.clip(error, 1e-15, 1))


def against_nist(folder: Path) -> list[str]:
    """Print the comparison, and return the names of the misses."""
    certified = json.loads((folder / "nist/certified.json").read_bytes())
    solvers = {"least_squares": regression.least_squares, **RIVALS}
    print("Correct digits in the worst coefficient of each NIST set")
    print(f"{'':<9}{'bar':>4}", *(f"{name:>13}" for name in solvers))
    misses = []
    for name, bar in NIST_DIGITS.items():
        data, model = np.loadtxt(folder / f"nist/{name}.dat", skiprows=60), certified[name]
        y, x = data[:, 0], data[:, 1:]
        X = x ** np.array(model["powers"]) if model["powers"] else regression.add_intercept(x)
        digits = [correct_digits(solve, X, y, model["coefficients"]) for solve in solvers.values()]
        print(f"{name:<9}{bar:>4.1f}", *(f"{count:>13.1f}" for count in digits))
        if digits[0] < bar:
            misses.append(name)
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    if absent := [name for name in FILES if not (folder / name).is_file()]:
        parser.error(f"{folder} lacks {', '.join(absent)}. --help says what it must hold.")
    misses = against_r(folder)
    print()
    misses += against_nist(folder)
    print(f"\nMissed: {', '.join(misses)}." if misses else "\nEvery result meets its bar.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
