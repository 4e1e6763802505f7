"""The exercises: one file a lesson, each with a list named `EXERCISES`.

An instructor adds to a lesson, or makes a new one, with `solutions/<lesson>.py` in a course folder.
Learners get that file's exercises sealed, in `checks.json` beside their notebook.
"""

import functools
import importlib
import json
import pkgutil
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.errors import CourseError
from autograder.judge import Exercise

SEALED = "checks.json"

LESSONS = sorted(
    module.name.removeprefix("lesson_")
    for module in pkgutil.iter_modules(__path__)
    if module.name.startswith("lesson_")
)


@functools.cache
def built_in(lesson: str) -> dict[str, Exercise]:
    if lesson not in LESSONS:
        return {}
    module = importlib.import_module(f"{__name__}.lesson_{lesson}")
    return {exercise.name: exercise for exercise in module.EXERCISES}


@dataclass(frozen=True)
class Specs:
    """A lesson's exercises. It holds text only, so it can be sent to another machine."""

    lesson: str
    own_source: str = ""
    sealed: str = ""

    @classmethod
    def at(cls, folder: Path) -> "Specs":
        """For the notebook in `folder`."""
        own, sealed = folder.parent / f"{folder.name}.py", folder / SEALED
        return cls(
            folder.name,
            own.read_text("utf-8-sig")
            if folder.parent.name == "solutions" and own.is_file()
            else "",
            sealed.read_text("utf-8") if sealed.is_file() else "",
        )

    @property
    def own(self) -> dict[str, Exercise]:
        return _own(self)

    @property
    def names(self) -> list[str]:
        if self.sealed:
            return json.loads(self.sealed)["exercises"]
        return list(built_in(self.lesson) | self.own)

    def find(self, name: str) -> Exercise:
        """The lesson's own are tried first, so that the other lessons seldom need loading."""
        if name in self.own:
            return self.own[name]
        for lesson in (self.lesson, *LESSONS):
            if name in built_in(lesson):
                return built_in(lesson)[name]
        raise CourseError(
            f"There is no exercise named `{name}`. If it is your instructor's own, its "
            f"{SEALED} must be in the notebook's folder."
        )


@functools.lru_cache(maxsize=64)
def _own(specs: Specs) -> dict[str, Exercise]:
    exercises: list[Exercise] = []
    if specs.own_source:
        filename = f"solutions/{specs.lesson}.py"
        names: dict[str, Any] = {"__name__": "own_exercises"}
        try:
            exec(compile(specs.own_source, filename, "exec"), names)
        except Exception as error:
            lines = [n for f, n in traceback.walk_tb(error.__traceback__) if f.f_globals is names]
            where = f", line {lines[-1]}" if lines else ""
            raise CourseError(f"{filename}{where}: {type(error).__name__}: {error}") from None
        if "EXERCISES" not in names:
            raise CourseError(f"{filename} must define a list named EXERCISES.")
        exercises = names["EXERCISES"]
    elif specs.sealed:
        from autograder.judge.sealed import unseal

        exercises = unseal(json.loads(specs.sealed)["own"])
    return {exercise.name: exercise for exercise in exercises}
