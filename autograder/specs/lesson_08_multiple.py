"""Multiple regression."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from autograder.judge import Choice, Choices, Exercise, Function, Mistake, Number
from autograder.specs import inputs
from helpers import datasets, regression


def read(table: str, *names: str) -> ndarray:
    """Columns of a bundled data set as text, complete rows only. pandas is too slow to import."""
    path = datasets.FOLDER / f"{table}.csv"
    with path.open(encoding="utf-8") as file:
        header = file.readline().strip().split(",")
        cells = np.loadtxt(file, object, delimiter=",", usecols=list(map(header.index, names)))
    return cells[~np.isin(cells, ["", "NA"]).any(axis=1)]


def design_and_target(cells: ndarray) -> tuple[ndarray, ndarray]:
    """The first column is the target and the others are the features."""
    numbers = cells.astype(float)
    return regression.add_intercept(numbers[:, 1:]), numbers[:, 0]


AMES, PRICE = design_and_target(read("ames", "sale_price_usd", "bedrooms", "living_area_sqft"))
_, PER_BEDROOM, PER_SQUARE_FOOT = regression.least_squares(AMES, PRICE)
WITH_PRODUCT = regression.least_squares(np.column_stack([AMES, AMES[:, 1] * AMES[:, 2]]), PRICE)

STATES, CRIME = design_and_target(
    read("us_crime", "crime_rate", "police_1960", "inequality", "wealth", "population")
)
F = regression.nested_f(STATES[:, :3], STATES, CRIME)
LEFT_OVER = len(STATES) - STATES.shape[1]
P_VALUE = (1 + 2 * F / LEFT_OVER) ** (-LEFT_OVER / 2)  # the tail of F, for two added columns

PENGUINS = read("penguins", "bill_depth_mm", "bill_length_mm", "species")
BILLS, DEPTH = design_and_target(PENGUINS[:, :2])
SPECIES = regression.dummy_columns(PENGUINS[:, 2], ["Adelie", "Chinstrap", "Gentoo"])
*_, CHINSTRAP, GENTOO = regression.least_squares(np.hstack([BILLS, SPECIES]), DEPTH)

# The fit is 3 + 2x. Its RSS is 10, and that of the mean is 50.
X_BY_HAND = regression.add_intercept(np.array([-2.0, -1, 0, 1, 2]))
Y_BY_HAND = np.array([0.0, -1, 3, 7, 6])


def designs_and_columns(rng: Generator) -> Iterator[tuple[ndarray, int]]:
    for (X, _), j in zip(inputs.problems(rng), (1, 1, 2, 3), strict=True):
        yield X, j


def categories(rng: Generator) -> Iterator[tuple[ndarray, list[str]]]:
    """The levels are out of alphabetical order, and the last case lacks one of its levels."""
    for n, levels in (
        (7, ["yes", "no"]),
        (12, ["spring", "summer", "autumn", "winter"]),
        (10, ["small", "medium", "large"]),
    ):
        yield rng.permutation(np.resize(levels, n)), levels
    yield (
        rng.permutation(np.resize(["north", "south", "west"], 8)),
        ["north", "south", "east", "west"],
    )


def predictions_with_d(rng: Generator) -> Iterator[tuple[ndarray, ndarray, int]]:
    for (y, y_hat), (_, d) in zip(inputs.predictions(rng), inputs.SIZES, strict=True):
        yield y, y_hat, d


def nested_designs(rng: Generator) -> Iterator[tuple[ndarray, ndarray, ndarray]]:
    for (X, y), kept in zip(inputs.problems(rng), ([0], [0, 2], [0, 3], [0, 1]), strict=True):
        yield X[:, kept], X, y


def unexplained(X: ndarray, y: ndarray) -> ndarray:
    return y - X @ np.linalg.lstsq(X, y)[0]


def without_ones(X: ndarray, j: int) -> ndarray:
    """Unlike `unexplained`, this stops with an error when no column is left."""
    others = np.delete(X, [0, j], axis=1)
    return X[:, j] - others @ regression.least_squares(others, X[:, j])


def indicators(labels: ndarray, levels: Sequence[str] | ndarray) -> ndarray:
    return np.equal.outer(labels, levels).astype(float)


def adjusted_by(factor: Callable[[int, int], float]) -> Callable[..., float]:
    return lambda y, y_hat, d: 1 - (1 - regression.r_squared(y, y_hat)) * factor(len(y), d)


def f_from(formula: Callable[[float, float, int, int], float]) -> Callable[..., float]:
    """A statistic made from the two sums of squares, the added columns q, and n − d − 1."""

    def statistic(X_small: ndarray, X_large: ndarray, y: ndarray) -> float:
        small, large = (np.sum(unexplained(X, y) ** 2) for X in (X_small, X_large))
        columns = X_large.shape[1]
        return formula(small, large, columns - X_small.shape[1], len(y) - columns)

    return statistic


def f_with_q(count: Callable[[int], int]) -> Callable[..., float]:
    """F with its q taken from the number of columns in the large model alone."""

    def statistic(X_small: ndarray, X_large: ndarray, y: ndarray) -> float:
        q = X_large.shape[1] - X_small.shape[1]
        return regression.nested_f(X_small, X_large, y) * q / count(X_large.shape[1])

    return statistic


NO_ONES = "The ones column has been dropped too. It is one of the other columns."
WHOLE_MODEL = "q is the size of the large model here. It should count only the added columns."
BRACKETS = "Check the brackets: `a / b / c` divides by c, and `a / (b / c)` multiplies by it."

EXERCISES: list[Exercise] = [
    Choice(
        "police_conclusion",
        right="d",
        why="The fit establishes an association. Every one of the three stories would produce it.",
        wrong={
            "a": "The p-value speaks against chance. It would be as small if crime drove spending.",
            "b": "That story is plausible, but the fit favours it no more than the other two. "
            "Swap the two columns and you get the very same p-value.",
            "c": "Police might prevent much crime, and the slope still be positive because they "
            "are sent where crime is high.",
        },
    ),
    Function(
        regression.partial_out,
        example=(np.array([[1.0, 0, 1], [1, 0, 3], [1, 1, 4], [1, 1, 8]]), 2),
        inputs=designs_and_columns,
        mistakes=[
            Mistake(
                lambda X, j: np.zeros(len(X)),
                "Nothing is left, because column j is among the columns that predict it.",
            ),
            Mistake(
                lambda X, j: X[:, j] - regression.partial_out(X, j),
                "This is the part that the other columns do predict. Return what remains.",
            ),
            Mistake(lambda X, j: unexplained(np.delete(X, [0, j], axis=1), X[:, j]), NO_ONES),
            Mistake(without_ones, NO_ONES),
            Mistake(
                lambda X, j: unexplained(X[:, :j], X[:, j]),
                "Only the columns before j are used. Those after it count as well.",
            ),
            Mistake(
                lambda X, j: X[:, j] - X[:, j].mean(),
                "This removes only the mean. Remove what the other features predict as well.",
            ),
        ],
    ),
    Number(
        "bedroom_coefficient",
        PER_BEDROOM,
        why="Among houses of one area, more bedrooms go with a lower price.",
        mistakes=[
            Mistake(
                regression.fit_line(AMES[:, 1], PRICE)[1],
                "That is the slope for bedrooms alone. Put the area in the formula too.",
            ),
            Mistake(
                WITH_PRODUCT[1],
                "In a formula, `*` also adds the product of the two features, which changes what "
                "this coefficient means. Join them with `+`.",
            ),
            Mistake(PER_SQUARE_FOOT, "That is the coefficient of the area."),
            Mistake(-PER_BEDROOM, "The size is right. Keep the sign, even if it surprises you."),
        ],
    ),
    Choices(
        "summary_claims",
        why="A coefficient compares rows that agree in the other features, in its own units.",
        parts=[
            Choice(
                "compare",
                right="yes",
                why="That is what a coefficient says.",
                wrong={"no": "Subtract one prediction from the other. Which terms cancel?"},
            ),
            Choice(
                "rank",
                right="no",
                why="Coefficients in different units cannot be ranked.",
                wrong={
                    "yes": "Each coefficient is per unit of its own feature. Measure schooling in "
                    "units a tenth the size, and its coefficient falls to a tenth."
                },
            ),
            Choice(
                "act",
                right="no",
                why="Only four other features are held fixed.",
                wrong={
                    "yes": "The model compares states as they were, with four other features held "
                    "fixed. It says nothing sure about what a change would cause."
                },
            ),
            Choice(
                "small",
                right="yes",
                why="The interval reaches almost to zero.",
                wrong={"no": "Look at both ends of the interval, not only at the estimate."},
            ),
        ],
    ),
    Function(
        regression.dummy_columns,
        example=(np.array(["b", "a", "c", "b"]), ["a", "b", "c"]),
        inputs=categories,
        banned=["pandas.get_dummies", "patsy", "sklearn"],
        mistakes=[
            Mistake(indicators, "Every level has a column. The reference level needs none."),
            Mistake(
                lambda labels, levels: indicators(labels, levels[:-1]),
                "The last level is left out. Here the reference is the first.",
            ),
            Mistake(
                lambda labels, levels: indicators(labels, np.unique(labels)[1:]),
                "The levels are taken from the labels, in alphabetical order. Follow `levels`, so "
                "that new rows get the same columns as the old.",
            ),
            Mistake(
                lambda labels, levels: indicators(labels, levels[1:]).T,
                "Each level has a row. It needs a column, with one row for each label.",
            ),
            Mistake(
                lambda labels, levels: np.array([levels.index(label) for label in labels]),
                "This numbers the levels, which would force them into equal steps along a line.",
            ),
        ],
    ),
    Number(
        "gentoo_minus_chinstrap",
        GENTOO - CHINSTRAP,
        why="Both coefficients are measured from the Adelie line, which cancels in the difference.",
        mistakes=[
            Mistake(GENTOO, "That compares a Gentoo with an Adelie, the reference level."),
            Mistake(CHINSTRAP - GENTOO, "That is the Chinstrap's depth minus the Gentoo's."),
            Mistake(GENTOO + CHINSTRAP, "The two are added. A bird belongs to one species only."),
        ],
        tolerance=0.01,
    ),
    Function(
        regression.adjusted_r_squared,
        example=(Y_BY_HAND, X_BY_HAND @ [3, 2], 1),
        inputs=predictions_with_d,
        mistakes=[
            Mistake(adjusted_by(lambda n, d: 1), "This is the plain R². It takes no account of d."),
            Mistake(
                adjusted_by(lambda n, d: (n - 1) / (n - d)),
                "The intercept uses up a degree of freedom too, and d does not count it.",
            ),
            Mistake(
                adjusted_by(lambda n, d: n / (n - d - 1)),
                "The total is divided by n. Its mean is estimated, which uses up one row.",
            ),
            Mistake(
                adjusted_by(lambda n, d: (n - d - 1) / (n - 1)),
                "The two divisors have changed places, so extra columns are rewarded.",
            ),
            Mistake(adjusted_by(lambda n, d: 1 / (n - d - 1) / (n - 1)), BRACKETS),
            Mistake(
                lambda y, y_hat, d: 1 - np.var(y - y_hat, ddof=d + 1) / np.var(y, ddof=1),
                "`np.var` subtracts the mean of the residuals, which forgives predictions that "
                "are all too high or too low. RSS squares the residuals as they are.",
            ),
            Mistake(
                lambda y, y_hat, d: regression.adjusted_r_squared(y_hat, y, d),
                "The total is taken from the predictions. It measures the spread of y.",
            ),
            Mistake(
                lambda y, y_hat, d: (
                    1
                    - (1 - regression.correlation(y, y_hat) ** 2) * (len(y) - 1) / (len(y) - d - 1)
                ),
                "R² is taken as a squared correlation, which holds for a least-squares fit only. "
                "Work from the residuals.",
            ),
        ],
    ),
    Function(
        regression.nested_f,
        example=(X_BY_HAND[:, :1], X_BY_HAND, Y_BY_HAND),
        inputs=nested_designs,
        banned=["statsmodels"],
        mistakes=[
            Mistake(
                f_from(lambda small, large, q, df: (small - large) / (large / df)),
                "The fall in RSS is not shared out among the added columns.",
            ),
            Mistake(
                f_from(lambda small, large, q, df: (small - large) / q / (small / df)),
                "The noise is estimated from the small model's RSS, which still holds whatever "
                "the added columns explain.",
            ),
            Mistake(
                f_from(lambda small, large, q, df: (small - large) / q / (large / (df + q))),
                "The degrees of freedom are those of the small model. s² belongs to the large one.",
            ),
            Mistake(
                f_from(lambda small, large, q, df: (small - large) / q / (large / (df - 1))),
                "There is one degree of freedom too few. The shape already counts the ones column.",
            ),
            Mistake(
                f_from(lambda small, large, q, df: (large - small) / q / (large / df)),
                "F cannot be negative. The small model is the one with the larger RSS.",
            ),
            Mistake(f_from(lambda small, large, q, df: (small - large) / q / large / df), BRACKETS),
            Mistake(f_with_q(lambda columns: columns - 1), WHOLE_MODEL),
            Mistake(f_with_q(lambda columns: columns), WHOLE_MODEL),
        ],
    ),
    Number(
        "translated_f",
        F,
        why="`anova_lm` with two fits makes the same comparison as your `nested_f`.",
        mistakes=[
            Mistake(P_VALUE, "That is the p-value, `Pr(>F)`. The statistic has its own column."),
            Mistake(
                regression.nested_f(STATES[:, :1], STATES, CRIME),
                "That compares the large model with the mean alone. Compare it with `small`.",
            ),
            Mistake(
                regression.nested_f(STATES[:, :2], STATES, CRIME),
                "Your small model has police spending only. The script gives it two features.",
            ),
            Mistake(
                regression.nested_f(STATES[:, :4], STATES, CRIME),
                "That is the F for population alone. Give `anova_lm` both fits.",
            ),
        ],
    ),
]
