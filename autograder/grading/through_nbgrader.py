"""Lets `nbgrader autograde` and the formgrader use the course's grader in place of a kernel."""

import contextlib
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from traitlets.log import get_logger

from autograder.course.folder import Course
from autograder.grading.classroom import Classroom
from autograder.grading.running.grader import grade_notebook
from autograder.grading.running.limits import Rules


def register(assignment: str, student: str, notebooks: list[str]) -> None:
    """File one student's work, and enter its lesson in the gradebook.

    nbgrader calls this from the course's root, and goes on to grade what is left in `notebooks`.
    """
    folder = Path(notebooks[0]).parent
    with contextlib.closing(Classroom(Course(Path.cwd()))) as room:
        room.book.layout(room.lessons[folder.name])
        room.take_in([folder.parents[1]], within=folder)
        record = room.store.get(folder.parent.name, folder.name)
        readable = record and not record.problem
        notebooks[:] = [str(room.store.notebook(record))] if record and readable else []
        if not readable:
            reason = record.problem if record else "It holds no notebook for this lesson."
            get_logger().error("%s was not graded. %s", folder, reason)


class Grader(NotebookExporter):
    """nbgrader passes each notebook through twice. The first pass does the grading."""

    def from_filename(self, filename: str, resources: Any = None, **_options: Any) -> Any:
        path, student = Path(filename), resources["nbgrader"]["student"]
        resources["output_extension"] = ".ipynb"
        if path.parents[2].name == "autograded":
            return path.read_text("utf-8"), resources
        with contextlib.closing(Classroom(Course(Path.cwd()))) as room:
            record = room.store.get(student, path.stem)
            assert record is not None
            with room.recording() as save:
                for filed, arguments in room.tasks([record], Rules()):
                    save(filed, grade_notebook(*arguments))
            room.book.marks([record])  # sets the late penalty
            return room.store.notebook(record, "autograded").read_text("utf-8"), resources
