"""Turn your own CSV file into a table that is ready to fit, and say what was done to it."""

import difflib
import re
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.columns import (
    NUMERALS,
    Column,
    as_floats,
    as_labels,
    decimal_mark,
    holds_numbers,
    is_number,
    tidy,
)
from helpers.regression.fitting import NoUniqueFit, least_squares
from helpers.tables import NoHeader, Row, Table, TableError, read_table, width

MISSING = {"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "?", ".", "-", "--", "–", "—"}
SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average):?")
MAX_CATEGORIES = 30
SPARE_ROWS = 5  # beyond one for each coefficient


def load(
    path: str | Path,
    target: str,
    features: Sequence[str],
    categories: Collection[str] = (),
    decimal: str | None = None,
) -> pd.DataFrame:
    """The complete rows of the named columns, indexed by their row numbers in the file.

    A column of text becomes a category, as does any feature named in `categories`. `decimal` is
    `"."` or `","`, and is needed only when the numbers leave it in doubt. Whatever is left out or
    interpreted is printed, and whatever cannot be read safely raises a `TableError`.
    """
    features = [features] if isinstance(features, str) else list(features)
    forced = {_key(name) for name in ([categories] if isinstance(categories, str) else categories)}
    _require_sensible(target, features, forced, decimal)
    table = _find_table(Path(path), [target, *features])
    rows = _data_rows(table)
    columns = [_column(table, rows, name) for name in [target, *features]]
    numeric = [c for c in columns if _key(c.name) not in forced and holds_numbers(c)]
    if columns[0] not in numeric:
        example = columns[0].cite(min(columns[0].cells))
        raise TableError(f"{example}, but the target must be a number.")
    decimal = decimal or decimal_mark(numeric, table.delimiter)
    values = {c.name: as_floats(c, decimal) if c in numeric else as_labels(c) for c in columns}
    data = pd.DataFrame(values, index=list(rows))
    _require_no_total(data[target].dropna())
    data = _complete_rows(data)
    for name in features:
        if data[name].nunique() == 1:
            raise TableError(f"The column {name!r} is the same in every row. Drop it.")
        if data[name].dtype.kind != "f":
            data[name] = _categories(data[name], _key(name) in forced)
    _require_fit(design(data[features]), data[target])
    return data


def design(features: pd.DataFrame) -> pd.DataFrame:
    """X with named columns, for any rows of a loaded table: ones, numbers, then dummies."""
    _require_finite(features)
    X = pd.get_dummies(features, prefix_sep=": ", drop_first=True, dtype=float)
    X.insert(0, "intercept", 1.0, allow_duplicates=True)
    return X


def prepare(
    seen: pd.DataFrame, unseen: pd.DataFrame, target: str, features: Sequence[str]
) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """X and y for the training rows, then for the held-out rows, with the same columns.

    Raises a `TableError` if a change to the table, or the split, has left it unfit to use.
    """
    features = [features] if isinstance(features, str) else list(features)
    if seen.empty or unseen.empty:
        raise TableError("The split leaves no rows on one side. Hold out some rows, but not all.")
    rows, n = pd.concat([seen, unseen]), len(seen)
    _require_finite(rows[[target]])
    for name in rows[features].select_dtypes(exclude=["number", "bool"]):
        rows[name] = rows[name].astype("category").cat.remove_unused_categories()
        _require_known(rows[name].cat.categories, seen[name])
    X, y = design(rows[features]), rows[target]
    _require_fit(X.iloc[:n], y.iloc[:n])
    return X.iloc[:n], y.iloc[:n], X.iloc[n:], y.iloc[n:]


# Finding the columns


def _key(text: str) -> str:
    """`Sale price`, ` sale  PRICE` and `sale_price` are one name."""
    return re.sub(r"[\s_]", "", tidy(text)).casefold()


def _require_sensible(
    target: str, features: list[str], forced: set[str], decimal: str | None
) -> None:
    keys = [_key(name) for name in [target, *features]]
    if not features or not all(keys):
        raise TableError("Name a target and at least one feature.")
    for name in features:
        if keys.count(_key(name)) > 1:
            raise TableError(f"{name!r} is named twice among the target and the features.")
    if not forced <= set(keys[1:]):
        raise TableError("Every name in `categories` must be one of the features.")
    if decimal not in (None, *NUMERALS):
        raise TableError('`decimal` must be "." or ",".')


def _find_table(path: Path, names: list[str]) -> Table:
    wanted = set(map(_key, names))
    try:
        return read_table(path, lambda row: wanted <= set(map(_key, row)))
    except NoHeader:
        header = _likely_header(path, wanted)
    known = {_key(cell): cell.strip() for cell in header if cell.strip()}
    unknown = next(name for name in names if _key(name) not in known)
    close = difflib.get_close_matches(_key(unknown), known, n=1)
    guess = f" Did you mean {known[close[0]]!r}?" if close else ""
    listed = ", ".join(map(repr, known.values()))
    raise TableError(f"{path.name} has no column {unknown!r}.{guess} Its columns are {listed}.")


def _likely_header(path: Path, wanted: set[str]) -> Row:
    """The first row with one of the wanted names, or else with several cells and no number."""
    for is_header in (
        lambda row: width(row) > 1 and not wanted.isdisjoint(map(_key, row)),
        lambda row: width(row) > 1 and not any(map(is_number, row)),
    ):
        try:
            return read_table(path, is_header).header
        except NoHeader:
            continue
    raise TableError(
        f"{path.name} needs a row of column names above the data, separated by commas, semicolons "
        "or tabs."
    )


def _data_rows(table: Table) -> dict[int, Row]:
    rows = dict(table.body)
    if not rows:
        raise TableError("There are no rows under the header.")
    for number, row in rows.items():
        if 1 < len(row) < width(table.header):
            raise TableError(
                f"Row {number} has {len(row)} cells, but the header has {width(table.header)}, so "
                "its values may be in the wrong columns. Mend it or delete it."
            )
    labels = {number: tidy(row[0]).casefold() for number, row in rows.items()}
    for number, label in list(labels.items())[-3:]:
        if SUMMARY.fullmatch(label) and list(labels.values()).count(label) == 1:
            raise TableError(f"Row {number} looks like a summary ({rows[number][0]!r}). Delete it.")
    return rows


def _column(table: Table, rows: dict[int, Row], name: str) -> Column:
    j, *others = (j for j, cell in enumerate(table.header) if _key(cell) == _key(name))
    if others:
        raise TableError(f"Columns {j + 1} and {others[0] + 1} are both {name!r}. Rename one.")
    cells = {number: tidy(row[j]) for number, row in rows.items() if j < len(row)}
    present = {number: cell for number, cell in cells.items() if cell.casefold() not in MISSING}
    if not present:
        raise TableError(f"The column {name!r} has no values.")
    return Column(name, present)


# Making them ready to fit


def _require_no_total(y: pd.Series) -> None:
    above = y.iloc[:-1]
    if len(above) >= SPARE_ROWS and y.iloc[-1] > above.max() and np.isclose(y.iloc[-1], sum(above)):
        raise TableError(f"Row {y.index[-1]} holds the total of {y.name!r}. Delete that row.")


def _complete_rows(data: pd.DataFrame) -> pd.DataFrame:
    complete = data.dropna().copy()
    gaps = ", ".join(f"{count} in {name!r}" for name, count in data.isna().sum().items() if count)
    if complete.empty:
        raise TableError(f"Every row has a missing value ({gaps}). Drop the emptiest column.")
    if gaps:
        print(
            f"Left out {len(data) - len(complete)} of {len(data)} rows for missing values: {gaps}."
        )
    return complete


def _categories(labels: pd.Series, forced: bool) -> pd.Categorical:
    levels = sorted(set(labels), key=str.casefold)
    if not forced and len(levels) > min(MAX_CATEGORIES, len(labels) / 2):
        raise TableError(
            f"The column {labels.name!r} is text with {len(levels)} different values, each of "
            "which would need a coefficient. Drop it, or to keep it all the same pass "
            f"categories=[{labels.name!r}]."
        )
    first, *others = map(repr, levels)
    print(f"{labels.name!r} is a category: dummies compare {', '.join(others)} with {first}.")
    return pd.Categorical(labels, levels)


def _require_finite(table: pd.DataFrame) -> None:
    for name, column in table.items():
        unusable = column[column.isna() | column.isin([np.inf, -np.inf])].sort_index()
        if len(unusable):
            raise TableError(
                f"Row {unusable.index[0]} has {unusable.iloc[0]} in the column {name!r}, which "
                "cannot be fitted. The usual cause is a division by zero, or the logarithm of "
                "zero or less. Load the data again, and transform that column another way."
            )


def _require_known(categories: pd.Index, training: pd.Series) -> None:
    if unknown := [label for label in categories if not (training == label).any()]:
        raise TableError(
            f"No training row has {' or '.join(map(repr, unknown))} in the column "
            f"{training.name!r}, so the model has no coefficient for it. Leave those rows out, "
            "split elsewhere, or drop that feature."
        )


def _require_fit(X: pd.DataFrame, y: pd.Series) -> None:
    rows, coefficients = X.shape
    if rows < coefficients + SPARE_ROWS:
        raise TableError(
            f"{rows} complete rows are too few to fit and test {coefficients} coefficients. Use "
            "fewer features, or more rows."
        )
    if y.nunique() == 1:
        raise TableError(f"The target {y.name!r} is the same in every row.")
    try:
        least_squares(X, y)
    except NoUniqueFit as error:
        raise TableError(str(error)) from None
