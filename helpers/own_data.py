"""Turn your own CSV file into a table that is ready to fit, and say what was done to it."""

import difflib
import math
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.regression.fitting import NoUniqueFit, least_squares
from helpers.tables import NoHeader, Row, Table, TableError, read_table, width

MISSING = {"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "?", ".", "-", "--", "–", "—"}
SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average):?")
MAX_CATEGORIES = 30
SPARE_ROWS = 5  # beyond one for each coefficient

UNIT = re.compile(r"(?<![\d.,])[$€£¥]|[$€£¥%]$")
NUMERALS = {  # by decimal mark; the other mark, a space or an apostrophe may group the thousands
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class Column:
    """The cells of a column that are not missing, by row number."""

    name: str
    cells: dict[int, str]

    def cite(self, row: int) -> str:
        return f"Row {row} has {self.cells[row]!r} in the column {self.name!r}"

    def numbers(self, decimal: str) -> dict[int, float | None]:
        return {row: _number(cell, decimal) for row, cell in self.cells.items()}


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
    numeric = [c for c in columns if _key(c.name) not in forced and _holds_numbers(c)]
    if columns[0] not in numeric:
        example = columns[0].cite(min(columns[0].cells))
        raise TableError(f"{example}, but the target must be a number.")
    decimal = decimal or _decimal_mark(numeric, table.delimiter)
    values = {c.name: _floats(c, decimal) if c in numeric else _labels(c) for c in columns}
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
    X = pd.get_dummies(features, prefix_sep=": ", drop_first=True, dtype=float)
    X.insert(0, "intercept", 1.0, allow_duplicates=True)
    return X


# Finding the columns


def _key(text: str) -> str:
    """`Sale price`, ` sale  PRICE` and `sale_price` are one name."""
    return re.sub(r"[\s_]", "", _tidy(text)).casefold()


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
        lambda row: width(row) > 1 and not any(map(_is_number, row)),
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
    labels = {number: _tidy(row[0]).casefold() for number, row in rows.items()}
    for number, label in list(labels.items())[-3:]:
        if SUMMARY.fullmatch(label) and list(labels.values()).count(label) == 1:
            raise TableError(f"Row {number} looks like a summary ({rows[number][0]!r}). Delete it.")
    return rows


def _column(table: Table, rows: dict[int, Row], name: str) -> Column:
    j, *others = (j for j, cell in enumerate(table.header) if _key(cell) == _key(name))
    if others:
        raise TableError(f"Columns {j + 1} and {others[0] + 1} are both {name!r}. Rename one.")
    cells = {number: _tidy(row[j]) for number, row in rows.items() if j < len(row)}
    present = {number: cell for number, cell in cells.items() if cell.casefold() not in MISSING}
    if not present:
        raise TableError(f"The column {name!r} has no values.")
    return Column(name, present)


def _tidy(cell: str) -> str:
    """Single spaces, and one spelling of each accented letter."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


# Reading the values


def _number(cell: str, decimal: str) -> float | None:
    text = UNIT.sub("", cell, count=1).strip().replace("−", "-").lower()
    if not NUMERALS[decimal].fullmatch(text):
        return None
    value = float(re.sub(rf"[^\de+\-{decimal}]", "", text).replace(",", "."))
    return value if math.isfinite(value) else None


def _is_number(cell: str) -> bool:
    return any(_number(cell, mark) is not None for mark in NUMERALS)


def _holds_numbers(column: Column) -> bool:
    """True for numbers and False for words. Dates, units and mixtures are neither."""
    odd = [row for row, cell in column.cells.items() if not _is_number(cell)]
    if not odd:
        return True
    numeral_like = sum(bool(re.match(r"\W*\d", cell)) for cell in column.cells.values())
    if len(odd) == len(column.cells) and 2 * numeral_like <= len(column.cells):
        return False
    raise TableError(
        f"{column.cite(odd[0])}, which is not a plain number. Correct it or empty the cell. If "
        f"the column is a feature that holds labels, pass categories=[{column.name!r}]."
    )


def _decimal_mark(columns: list[Column], delimiter: str) -> str:
    """The mark that the numbers prove: 1,5 proves a comma, but 1,500 proves nothing."""
    proofs: dict[str, str] = {}
    doubts: dict[str, str] = {}
    for column in columns:
        with_point, with_comma = column.numbers("."), column.numbers(",")
        for row, cell in column.cells.items():
            if with_point[row] is None or with_comma[row] is None:
                proofs.setdefault("," if with_point[row] is None else ".", column.cite(row))
            elif with_point[row] != with_comma[row]:
                doubts.setdefault("," if "," in cell else ".", column.cite(row))
    if len(proofs) == 2:
        raise TableError(
            f"The file mixes decimal points and decimal commas. {proofs['.']}. {proofs[',']}. "
            "Write all the numbers one way."
        )
    mark = next(iter(proofs), ".")
    if not doubts:
        return mark
    doubt = doubts.get(",") or doubts["."]
    if proofs or (delimiter == "," and "," not in doubts):
        print(f'{doubt}. It is read with "{mark}" as the decimal mark; `decimal` overrides that.')
        return mark
    raise TableError(
        f"{doubt}, where the mark could stand before decimals or between "
        'thousands. Say which mark the file uses for decimals: pass decimal="." or decimal=",".'
    )


def _floats(column: Column, decimal: str) -> pd.Series:
    numbers = column.numbers(decimal)
    for row, number in numbers.items():
        if number is None:
            raise TableError(f'{column.cite(row)}, which is no number with decimal="{decimal}".')
    units = {"".join(UNIT.findall(cell)): row for row, cell in column.cells.items()}
    if len(units) > 1:
        first, second, *_ = map(column.cite, units.values())
        raise TableError(f"The units differ. {first}. {second}. Write all its values one way.")
    if unit := next(iter(units)):
        print(f"{column.name!r} is read as the numbers written, without the {unit} sign.")
    return pd.Series(numbers, dtype=float)


def _labels(column: Column) -> pd.Series:
    """The cells, with `Male` and `male` both spelt as whichever comes first."""
    spelling: dict[str, str] = {}
    return pd.Series({row: spelling.setdefault(c.casefold(), c) for row, c in column.cells.items()})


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
