"""Read a column of a CSV file as numbers or as labels, and say how it was read."""

import math
import re
import unicodedata
from dataclasses import dataclass

import pandas as pd

from helpers.tables import TableError

UNIT = re.compile(r"(?<![\d.,])[$€£¥]|[$€£¥%]$")
NUMERALS = {  # by decimal mark; the other mark, a space or an apostrophe may group the thousands
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE_FORMS = (
    r"\d{4}[-/](0?[1-9]|1[0-2])|(0?[1-9]|1[0-2])/\d{4}",  # 2024-01, 01/2024
    r"\d{4}([-/.]\d\d?){2}|(\d\d?[-/.]){2}(\d\d){1,2}",  # 2024-01-05, 5/1/24
    rf"(\d\d?[- ])?{MONTH}[- ](\d\d?,? )?(\d\d){{1,2}}",  # 5 Jan 2024, January 5, 2024, Jan-24
)
DATE = re.compile(rf"({'|'.join(DATE_FORMS)})([ t]\d\d?:\d\d.*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """The cells of a column that are not missing, by row number."""

    name: str
    cells: dict[int, str]

    def cite(self, row: int) -> str:
        return f"Row {row} has {self.cells[row]!r} in the column {self.name!r}"

    def numbers(self, decimal: str) -> dict[int, float | None]:
        return {row: _number(cell, decimal) for row, cell in self.cells.items()}


def tidy(cell: str) -> str:
    """Single spaces, and one spelling of each accented letter."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _number(cell: str, decimal: str) -> float | None:
    text = UNIT.sub("", cell, count=1).strip().replace("−", "-").lower()
    if not NUMERALS[decimal].fullmatch(text):
        return None
    value = float(re.sub(rf"[^\de+\-{decimal}]", "", text).replace(",", "."))
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    return any(_number(cell, mark) is not None for mark in NUMERALS)


def holds_numbers(column: Column) -> bool:
    """True for numbers and False for words. Dates, units and mixtures are neither."""
    odd = [row for row, cell in column.cells.items() if not is_number(cell)]
    if not odd:
        return True
    dates = [row for row in odd if DATE.fullmatch(column.cells[row])]
    if 2 * len(dates) > len(column.cells):
        raise TableError(
            f"{column.cite(dates[0])}, which looks like a date. Add a column of the days elapsed "
            "since the first date, and use that. In a spreadsheet, subtract one date from the "
            "other and format the result as a number."
        )
    numeral_like = sum(bool(re.match(r"\W*\d", cell)) for cell in column.cells.values())
    if len(odd) == len(column.cells) and 2 * numeral_like <= len(column.cells):
        return False
    raise TableError(
        f"{column.cite(odd[0])}, which is not a plain number. Correct it or empty the cell. If "
        f"the column is a feature that holds labels, pass categories=[{column.name!r}]."
    )


def decimal_mark(columns: list[Column], delimiter: str) -> str:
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


def as_floats(column: Column, decimal: str) -> pd.Series:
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


def as_labels(column: Column) -> pd.Series:
    """The cells, with `Male` and `male` both spelt as whichever comes first."""
    spelling: dict[str, str] = {}
    labels = {row: spelling.setdefault(c.casefold(), c) for row, c in column.cells.items()}
    merged = {cell: labels[row] for row, cell in column.cells.items() if cell != labels[row]}
    if merged:
        pairs = ", ".join(f"{cell!r} as {label!r}" for cell, label in merged.items())
        print(
            f"Capitals are ignored in {column.name!r}, which reads {pairs}. If they mean "
            "different things, rename one in the file."
        )
    return pd.Series(labels)
