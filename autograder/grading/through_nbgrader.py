"""Lets `nbgrader autograde` and the formgrader use the course's grader in place of a kernel."""

import contextlib
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter

from autograder.course.folder import Course
from autograder.errors import CourseError
from autograder.grading.classroom import Classroom
from autograder.grading.running.grader import grade_notebook
from autograder.grading.running.limits import Rules


def register(assignment: str, student: str, notebooks: list[str]) -> None:
    """Enter the lesson in the gradebook. nbgrader calls this from the course's root."""
    with contextlib.closing(Classroom(Course(Path.cwd()))) as room:
        room.book.layout(room.lessons[Path(notebooks[0]).parent.name])


class Grader(NotebookExporter):
    """nbgrader passes each notebook through twice. The first pass does all the work."""

    def from_filename(self, filename: str, resources: Any = None, **_options: Any) -> Any:
        path, student = Path(filename), resources["nbgrader"]["student"]
        resources["output_extension"] = ".ipynb"
        if path.parents[2].name == "autograded":
            return path.read_text("utf-8"), resources
        with contextlib.closing(Classroom(Course(Path.cwd()))) as room:
            room.take_in([path.parents[2]], within=path.parent)
            record = room.store.get(student, path.stem)
            if not record or record.problem:
                reason = record.problem if record else "It is not this lesson."
                raise CourseError(f"{path} was not graded. {reason}")
            with room.recording() as save:
                for filed, arguments in room.tasks([record], Rules()):
                    save(filed, grade_notebook(*arguments))
            room.book.marks([record])  # sets the late penalty
            return room.store.notebook(record, "autograded").read_text("utf-8"), resources
