"""`grades.csv`, `scores.csv` and `files.csv`."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.grading.intake.scan import Item
from autograder.grading.records.marks import Standing
from autograder.grading.records.store import write

Value = str | float | None


def write_grades(root: Path, standings: Sequence[Standing]) -> None:
    rows = ((s.student, s.lesson, s.status, s.score, s.max_score, s.note) for s in standings)
    _write(root / "grades.csv", "student,lesson,status,score,max_score,note", rows)
    lines = (
        (s.student, s.lesson, line.exercise, line.mark.score, line.max_score, line.message)
        for s in standings
        for line in s.lines
    )
    _write(root / "scores.csv", "student,lesson,exercise,score,max_score,message", lines)


def write_files(root: Path, items: Sequence[Item]) -> None:
    rows = ((i.path, i.sender.student if i.sender else "", i.lesson, i.fate) for i in items)
    _write(root / "files.csv", "file,student,lesson,fate", rows)


def as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _write(path: Path, header: str, rows: Iterable[Sequence[Value]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header.split(","))
    writer.writerows([_shown(value) for value in row] for row in rows)
    write(path, text.getvalue().encode("utf-8", "replace"))


def _shown(value: Value) -> str:
    if value is None:
        return ""
    return as_text(value) if isinstance(value, str) else f"{value:g}"
