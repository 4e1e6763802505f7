"""A lesson's notebook, read as a list of cells with a role each."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from autograder.course.stubs import stub
from autograder.errors import CourseError

Role = Literal["prose", "setup", "demo", "answer", "check", "manual"]

CHECK_SUFFIX = "_check"  # the grade_id of a check is its exercise's name and this


@dataclass(frozen=True)
class Cell:
    role: Role
    source: str
    id: str
    grade_id: str = ""
    points: float = 0

    @property
    def exercise(self) -> str:
        return self.grade_id.removesuffix(CHECK_SUFFIX) if self.role == "check" else self.grade_id

    @property
    def released(self) -> str:
        """The source that a learner is given."""
        return stub(self.source, self.grade_id) if self.role == "answer" else self.source


@dataclass(frozen=True)
class Lesson:
    name: str
    folder: Path
    cells: tuple[Cell, ...]

    @classmethod
    def read(cls, path: Path) -> "Lesson":
        try:
            return cls(
                path.stem, path.parent, tuple(map(_cell, json.loads(path.read_bytes())["cells"]))
            )
        except (ValueError, KeyError, TypeError) as error:
            raise CourseError(f"{path} is not a readable notebook: {error}") from None

    def having(self, *roles: Role) -> list[Cell]:
        return [cell for cell in self.cells if cell.role in roles]

    @property
    def points(self) -> dict[str, float]:
        """What each autograded exercise is worth."""
        return {cell.exercise: cell.points for cell in self.having("check")}

    @property
    def title(self) -> str:
        heading = self.cells[0].source.partition("\n")[0]
        return heading.removeprefix("# ") if heading.startswith("# ") else self.name


def _cell(cell: Mapping[str, Any]) -> Cell:
    marks = cell["metadata"].get("nbgrader", {})
    role: Role
    if marks.get("task") or (marks.get("grade") and marks.get("solution")):
        role = "manual"
    elif cell["cell_type"] != "code":
        role = "prose"
    elif marks.get("solution"):
        role = "answer"
    elif marks.get("grade"):
        role = "check"
    else:
        role = "setup" if marks.get("locked") else "demo"
    source = "".join(cell["source"])
    return Cell(role, source, cell.get("id", ""), marks.get("grade_id", ""), marks.get("points", 0))
