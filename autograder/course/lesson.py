"""A lesson's notebook, read as a list of cells with a role each."""

import functools
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from autograder.course.stubs import stub
from autograder.errors import CourseError
from autograder.specs import Specs

Role = Literal["prose", "setup", "demo", "answer", "check", "manual"]

CHECK_CALL = re.compile(r"""\bcheck\(\s*["'](\w+)["']""")
CHECK_SUFFIX = "_check"  # the grade_id of a check is its exercise's name and this


@dataclass(frozen=True)
class Cell:
    role: Role
    source: str
    id: str
    kind: str  # "code" or "markdown"
    marks: Mapping[str, Any]  # nbgrader's metadata

    @property
    def grade_id(self) -> str:
        return self.marks.get("grade_id", "")

    @property
    def points(self) -> float:
        return self.marks.get("points", 0)

    @property
    def exercise(self) -> str:
        return self.grade_id.removesuffix(CHECK_SUFFIX) if self.role == "check" else self.grade_id

    @functools.cached_property
    def released(self) -> str:
        """The source that a learner is given."""
        return stub(self.source, self.grade_id) if self.role == "answer" else self.source


@dataclass(frozen=True)
class Lesson:
    name: str
    folder: Path
    cells: tuple[Cell, ...]
    specs: Specs
    data_files: dict[str, bytes]  # what stands beside the notebook

    @classmethod
    def read(cls, path: Path) -> "Lesson":
        try:
            cells = tuple(map(_cell, json.loads(path.read_bytes())["cells"]))
        except (ValueError, KeyError, TypeError) as error:
            raise CourseError(f"{path} is not a readable notebook: {error}") from None
        beside = [file for file in sorted(path.parent.iterdir()) if file.is_file()]
        data = {f.name: f.read_bytes() for f in beside if f.suffix != ".ipynb" and f.name[0] != "."}
        return cls(path.stem, path.parent, cells, Specs.at(path.parent), data)

    @functools.cached_property
    def digest(self) -> str:
        cells = [(cell.source, cell.grade_id, cell.points) for cell in self.cells]
        return hashlib.sha256(repr((cells, self.specs, self.data_files)).encode()).hexdigest()

    @functools.cached_property
    def max_score(self) -> float:
        return sum(cell.points for cell in self.having("check", "manual"))

    def having(self, *roles: Role) -> list[Cell]:
        return [cell for cell in self.cells if cell.role in roles]

    @functools.cached_property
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
    return Cell(role, source, cell.get("id", ""), cell["cell_type"], marks)
