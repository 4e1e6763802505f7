"""The exercises: one file a lesson, each with a list named `EXERCISES`."""

import importlib
import pkgutil
from pathlib import Path

from autograder.judge import Exercise

LESSONS = sorted(
    module.name.removeprefix("lesson_")
    for module in pkgutil.iter_modules(__path__)
    if module.name.startswith("lesson_")
)


def built_in(lesson: str) -> dict[str, Exercise]:
    if lesson not in LESSONS:
        return {}
    module = importlib.import_module(f"{__name__}.lesson_{lesson}")
    return {exercise.name: exercise for exercise in module.EXERCISES}


def of_lesson(lesson: str, folder: Path) -> dict[str, Exercise]:
    """The exercises of the lesson whose notebook is in `folder`."""
    return built_in(lesson)


def find(name: str, folder: Path) -> Exercise:
    """The exercise `name`, for a notebook in `folder`. That folder's lesson is tried first."""
    if exercise := of_lesson(folder.name, folder).get(name):
        return exercise
    for lesson in LESSONS:
        if exercise := built_in(lesson).get(name):
            return exercise
    raise LookupError(f"There is no exercise named {name!r}.")
