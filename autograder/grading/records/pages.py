"""Each student's feedback page, and `report.html` for the instructor. Both work offline."""

import functools
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from autograder import cards
from autograder.course.lesson import Lesson
from autograder.grading.records.marks import Standing
from autograder.grading.records.store import write

BANDS = 10
TOP_MISTAKES = 8


@dataclass(frozen=True)
class Overview:
    """One lesson, across the class."""

    title: str
    standings: list[Standing]

    @functools.cached_property
    def scored(self) -> list[Standing]:
        return [standing for standing in self.standings if standing.score is not None]

    @property
    def median(self) -> float:
        return statistics.median(standing.score or 0 for standing in self.scored)

    @property
    def bands(self) -> list[int]:
        """How many students scored in each tenth of the points."""
        shares = ((s.score or 0) / (s.max_score or 1) for s in self.scored)
        counts = Counter(max(0, min(int(share * BANDS + 1e-9), BANDS - 1)) for share in shares)
        return [counts[band] for band in range(BANDS)]

    @property
    def outcomes(self) -> dict[str, Counter[str]]:
        found: dict[str, Counter[str]] = {}
        for line in (line for standing in self.scored for line in standing.lines):
            if line.verdict:
                found.setdefault(line.exercise, Counter())[line.verdict.outcome] += 1
        return found

    @property
    def mistakes(self) -> list[tuple[tuple[str, str], int]]:
        return Counter(
            (line.exercise, line.verdict.cause)
            for standing in self.scored
            for line in standing.lines
            if line.verdict and line.verdict.cause
        ).most_common(TOP_MISTAKES)


def feedback_path(standing: Standing) -> Path:
    return Path("feedback", standing.student, standing.lesson, f"{standing.lesson}.html")


def write_pages(root: Path, standings: Sequence[Standing], lessons: Mapping[str, Lesson]) -> None:
    for standing in standings:
        if standing.lesson in lessons and standing.status != "missing":
            page = _template("feedback").render(s=standing, title=lessons[standing.lesson].title)
            write(root / feedback_path(standing), page.encode("utf-8", "replace"))
    overviews = [
        Overview(lesson.title, own)
        for name, lesson in lessons.items()
        if (own := [standing for standing in standings if standing.lesson == name])
    ]
    report = _template("report").render(overviews=overviews, standings=standings)
    write(root / "report.html", report.encode("utf-8", "replace"))


@functools.cache
def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, auto_reload=False, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals["LOOKS"] = cards.LOOKS
    environment.filters.update(
        rich=lambda message: Markup(cards.rich_text(message)),
        points=lambda value: "–" if value is None else f"{value:g}",
        link=lambda standing: quote(feedback_path(standing).as_posix()),
    )
    return environment.get_template(f"{name}.html")
