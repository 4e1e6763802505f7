"""Assumptions."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from autograder.judge import Choice, Choices, Exercise, Function, Mistake
from autograder.specs import inputs
from helpers import regression

X_BY_HAND = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3], [1, 4]])
Y_BY_HAND = np.array([2.0, 2, 6, 4, 11])  # the line 1 + 2x, with residuals 1, −1, 1, −3, 2
E_BY_HAND = np.array([1.0, -1, 1, -3, 2])


def series(rng: Generator) -> Iterator[tuple[ndarray]]:
    """Residuals, which add up to zero. The last are whole numbers."""
    for n in (7, 12, 23):
        e = rng.normal(0, 2.5, n)
        yield (e - e.mean(),)
    whole = rng.permutation(np.arange(-20, 21))[:8]
    yield (np.append(whole, -whole.sum()),)


def designs(rng: Generator) -> Iterator[tuple[ndarray]]:
    return ((X,) for X, _ in inputs.problems(rng))


def related_features(rng: Generator) -> Iterator[tuple[ndarray]]:
    for n, d in ((9, 2), (23, 4), (14, 3)):
        X = inputs.features(rng, n, d) + rng.normal(0, 1.5, (n, 1))
        yield (np.rint(4 * X).astype(int) if d == 3 else X,)


def misses(X: ndarray, y: ndarray) -> ndarray:
    return y - X @ regression.least_squares(X, y)


def explained(X: ndarray, y: ndarray) -> float:
    return regression.r_squared(y, y - misses(X, y))


def each_on_the_rest(X: ndarray, ones: bool = True) -> ndarray:
    """The R² of each feature on the others."""
    design = regression.add_intercept if ones else np.asarray
    return np.array([explained(design(np.delete(X, j, 1)), x) for j, x in enumerate(X.T)])


def quantiles_at(shares: ndarray) -> ndarray:
    from scipy.special import ndtri

    return ndtri(shares)


def ranks(e: ndarray) -> ndarray:
    return np.arange(1, len(e) + 1)


def cook(
    X: ndarray, y: ndarray, power: int = 2, count: int | None = None, df: int | None = None
) -> ndarray:
    """Cook's distance, with each of its three constants open to error."""
    e, h, (n, p) = misses(X, y), regression.leverage(X), X.shape
    return e**2 / ((count or p) * (e @ e) / (df or n - p)) * h / (1 - h) ** power


APPROXIMATION = (
    "This is 2(1 − r), which only approximates the statistic. Work from the steps between "
    "neighbours."
)
SQUARED_AGAIN = "R² is squared once more. `r_squared` returns the square already."

SIGNS = {
    "linearity": "A failure of linearity bends the middle of the band in the first plot.",
    "variance": "Unequal variance makes the band in the first plot steadily wider or narrower.",
    "independence": "Dependence shows as long runs on one side of zero in the second plot.",
    "normality": "Blame normality only if the Q–Q plot bends and the other two show no pattern.",
    "none": "One of the three plots shows more than chance would.",
}


def case(name: str, right: str) -> Choice:
    return Choice(name, right, "", {k: sign for k, sign in SIGNS.items() if k != right})


EXERCISES: list[Exercise] = [
    Function(
        regression.breusch_pagan,
        example=(X_BY_HAND, Y_BY_HAND),
        inputs=inputs.problems,
        banned=["statsmodels"],
        mistakes=[
            Mistake(
                lambda X, y: explained(X, misses(X, y) ** 2),
                "This is the R² of the second fit. The statistic also grows with the "
                "number of rows.",
            ),
            Mistake(lambda X, y: len(y) * explained(X, misses(X, y) ** 2) ** 2, SQUARED_AGAIN),
            Mistake(
                lambda X, y: len(y) * explained(X, y),
                "This uses the R² of the first fit. The test needs that of the second.",
            ),
            Mistake(
                lambda X, y: len(y) * explained(X, misses(X, y)),
                "The residuals are not squared. A fit has already taken from them all "
                "that X explains.",
            ),
            Mistake(
                lambda X, y: len(y) * explained(X, abs(misses(X, y))),
                "The second fit is to the absolute residuals. A variance is a mean of squares.",
            ),
            Mistake(
                lambda X, y: len(y) * explained(X, y**2),
                "The second fit is to the squares of y. It is the spread about the "
                "line that matters.",
            ),
        ],
    ),
    Function(
        regression.robust_standard_errors,
        example=(X_BY_HAND, Y_BY_HAND),
        inputs=inputs.problems,
        banned=["statsmodels"],
        mistakes=[
            Mistake(
                lambda X, y: np.linalg.pinv(X) ** 2 @ misses(X, y) ** 2,
                "These are the variances. A standard error is in the units of its coefficient.",
            ),
            Mistake(
                lambda X, y: regression.standard_errors(X, y),
                "These are the classical standard errors. Each row needs a variance of its own.",
            ),
            Mistake(
                lambda X, y: np.linalg.norm(np.linalg.pinv(X), axis=1) * misses(X, y).std(),
                "The squared residuals are averaged first, which gives every row one "
                "variance again.",
            ),
            Mistake(
                lambda X, y: regression.robust_standard_errors(X, y) / np.sqrt(len(y)),
                "This is a mean over the rows, where the formula has a sum. The weights in A "
                "already shrink as n grows.",
            ),
            Mistake(
                lambda X, y: np.abs(np.linalg.pinv(X) @ misses(X, y)),
                "The terms are added and then squared, and they cancel to zero. Square each "
                "weight and each residual first.",
            ),
            Mistake(
                lambda X, y: np.sqrt(np.linalg.pinv(X) ** 2 @ y**2),
                "The weights multiply y. The variance of a row is estimated from its residual.",
            ),
            Mistake(
                lambda X, y: np.sqrt(np.linalg.pinv(X) @ misses(X, y) ** 2),
                "The weights are not squared. Multiplying by a number multiplies a variance by its "
                "square.",
            ),
        ],
    ),
    Function(
        regression.durbin_watson,
        example=(E_BY_HAND,),
        inputs=series,
        banned=["statsmodels"],
        mistakes=[
            Mistake(
                lambda e: np.sum((e - np.roll(e, 1)) ** 2) / (e @ e),
                "The first residual is compared with the last. There are only n − 1 "
                "neighbouring pairs.",
            ),
            Mistake(
                lambda e: np.sum(np.diff(e)) ** 2 / (e @ e),
                "The differences are added and then squared, so nearly all of them cancel.",
            ),
            Mistake(
                lambda e: np.sum(np.diff(e) ** 2) / (e[1:] @ e[1:]),
                "The denominator leaves out the first residual. It runs over all n.",
            ),
            Mistake(
                lambda e: np.mean(np.diff(e) ** 2) / np.mean(e**2),
                "These are two means, of n − 1 and of n terms. The statistic is a ratio of sums.",
            ),
            Mistake(
                lambda e: np.sum(np.diff(e**2)) / (e @ e),
                "The residuals are squared before they are subtracted. Subtract first.",
            ),
            Mistake(lambda e: 2 * (1 - regression.correlation(e[1:], e[:-1])), APPROXIMATION),
            Mistake(lambda e: 2 * (1 - e[1:] @ e[:-1] / (e @ e)), APPROXIMATION),
        ],
    ),
    Function(
        regression.qq_points,
        example=(E_BY_HAND,),
        inputs=series,
        returns=["quantiles", "sorted residuals"],
        banned=["statsmodels", "scipy.probplot"],
        mistakes=[
            Mistake(
                lambda e: regression.qq_points(e)[::-1],
                "Both arrays are right, but in the other order. The normal quantiles come first.",
            ),
            Mistake(
                lambda e: (regression.qq_points(e)[0], e),
                "The residuals are not sorted. The smallest must meet the lowest quantile.",
            ),
            *(
                Mistake(
                    lambda e, ddof=ddof: regression.qq_points(e / e.std(ddof=ddof)),
                    "The residuals are divided by their SD. Leave them in their own units.",
                )
                for ddof in (0, 1)
            ),
            Mistake(
                lambda e: ((ranks(e) - 0.5) / len(e), np.sort(e)),
                "The first array holds the shares. They still have to be turned into quantiles.",
            ),
            Mistake(
                lambda e: (quantiles_at(ranks(e) / (len(e) + 1)), np.sort(e)),
                "The shares are i / (n + 1). Some books use those, but this exercise asks for the "
                "middle of each of n equal slices.",
            ),
            Mistake(
                lambda e: (quantiles_at((ranks(e) - 1.5) / len(e)), np.sort(e)),
                "The first share is negative. The formula counts i from 1, and "
                "`np.arange(n)` from 0.",
            ),
            Mistake(
                lambda e: (quantiles_at(ranks(e) / len(e)), np.sort(e)),
                "The last share is 1, whose quantile is infinite. Take the middle of each slice.",
            ),
        ],
    ),
    Choices(
        "broken_assumptions",
        [
            case("A", "normality"),
            case("B", "variance"),
            case("C", "none"),
            case("D", "independence"),
            case("E", "linearity"),
        ],
        why="B bends its Q–Q plot too, because a mixture of narrow and wide bells has heavy tails. "
        "That is why normality is judged last.",
    ),
    Function(
        regression.leverage,
        example=(X_BY_HAND,),
        inputs=designs,
        banned=["statsmodels"],
        mistakes=[
            Mistake(
                lambda X: X @ np.linalg.pinv(X),
                "This is the whole hat matrix. The leverages are its diagonal.",
            ),
            Mistake(
                lambda X: np.diag(np.linalg.inv(X.T @ X)),
                "This is the diagonal of (XᵀX)⁻¹, with one entry for each column. Leverage belongs "
                "to rows.",
            ),
            Mistake(
                lambda X: np.diag(X @ (1 / (X.T @ X)) @ X.T),
                "`** -1` and `1 /` invert each entry, which is not the inverse of the matrix.",
            ),
            Mistake(
                lambda X: np.ones(len(X)),
                "These are the sums of the rows of H, which are all 1. A leverage is one entry.",
            ),
            Mistake(lambda X: np.diag(X @ X.T), "The factor (XᵀX)⁻¹ in the middle is missing."),
            Mistake(
                lambda X: regression.leverage(X[:, 1:]),
                "The ones column is left out. The intercept is part of the fit, so it "
                "is part of H.",
            ),
        ],
    ),
    Function(
        regression.cooks_distance,
        example=(X_BY_HAND, Y_BY_HAND),
        inputs=inputs.problems,
        banned=["statsmodels"],
        mistakes=[
            Mistake(
                lambda X, y: cook(X, y, power=1),
                "One factor of 1 − h is missing. The standardised residual has one of its own.",
            ),
            Mistake(
                lambda X, y: cook(X, y, power=3),
                "There is one factor of 1 − h too many. The standardised residual already has one.",
            ),
            Mistake(
                lambda X, y: cook(X, y, count=X.shape[1] - 1),
                "This divides by the number of features. The intercept is a coefficient too.",
            ),
            Mistake(
                lambda X, y: cook(X, y, count=X.shape[1] + 1, df=len(X) - X.shape[1] - 1),
                "The intercept is counted twice. `X.shape[1]` is already d + 1.",
            ),
            Mistake(
                lambda X, y: cook(X, y, df=len(X)),
                "s² is the mean squared residual here. It should divide by the degrees of freedom.",
            ),
            Mistake(
                lambda X, y: cook(X, y) * regression.residual_standard_error(X, y),
                "This divides by s where s² is needed, so the units of y do not cancel.",
            ),
        ],
    ),
    Function(
        regression.vif,
        example=(np.array([[0.0, 1], [2, 5], [4, 3], [6, 11]]),),
        inputs=related_features,
        banned=["statsmodels"],
        mistakes=[
            Mistake(
                lambda X: 1 / (1 - each_on_the_rest(X, ones=False)),
                "The fits have no intercept. This X holds only features, so add the ones yourself.",
            ),
            Mistake(
                each_on_the_rest, "These are the values of R². Each still has to become a factor."
            ),
            Mistake(lambda X: 1 / (1 - each_on_the_rest(X) ** 2), SQUARED_AGAIN),
            Mistake(
                lambda X: 1 / (1 - np.max(np.corrcoef(X.T) ** 2 - np.eye(X.shape[1]), axis=0)),
                "Each feature is compared with one other. Regress it on all the others at once.",
            ),
            Mistake(
                lambda X: regression.vif(X)[1:],
                "The first column is skipped. This X has no ones column: all of them are features.",
            ),
        ],
    ),
    Choices(
        "assumption_remedies",
        [
            Choice(
                "cone",
                right="b",
                why="",
                wrong={
                    "a": "A squared term bends the mean. It says nothing about the "
                    "spread around it.",
                    "c": "More rows narrow a wrong interval and a right one alike. The formula is "
                    "still the wrong one.",
                },
            ),
            Choice(
                "twins",
                right="c",
                why="",
                wrong={
                    "a": "Centring changes no correlation between these features, and so no VIF.",
                    "b": "The standard errors are not wrong, only large, and the slopes are not "
                    "what is wanted here.",
                },
            ),
            Choice(
                "far point",
                right="a",
                why="",
                wrong={
                    "b": "Influence is not evidence of a mistake. The row may be the most "
                    "informative one you have.",
                    "c": "An influential row pulls the line to itself, so a small "
                    "residual does not "
                    "clear it.",
                },
            ),
        ],
        why="Choose a remedy by what the fault damages and by what the model is for.",
    ),
]
