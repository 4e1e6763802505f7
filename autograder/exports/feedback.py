"""The feedback pages in one zip, a folder for each student."""

import contextlib
import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

from autograder.course.folder import Course
from autograder.errors import CourseError
from autograder.grading.classroom import Classroom
from autograder.grading.records.pages import feedback_path
from autograder.grading.records.store import write


def pack_feedback(course: Course, lessons: Sequence[str], target: Path) -> int:
    """Bring the pages up to date with the hand marks, zip them, and count them."""
    with contextlib.closing(Classroom.existing(course)) as room:
        chosen = course.choose(lessons)
        pages = [s for s in room.publish() if s.lesson in chosen and s.status != "missing"]
    if not pages:
        raise CourseError("Nothing has been graded in those lessons. Run `linreg grade` first.")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for standing in pages:
            # Moodle hands each file back to the student whose download folder it is in.
            suffix = "_assignsubmission_file_" if standing.sender.system == "moodle" else ""
            name = f"{standing.student}{suffix}/{standing.lesson}.html"
            archive.write(course.root / feedback_path(standing), name)
    write(target, packed.getvalue())
    return len(pages)
