"""Whose a file is: by its LMS name, else by its first folder, else by its own name."""

import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from autograder.grading.intake import lms
from autograder.grading.intake.files import is_zip
from autograder.grading.intake.lms import Sender

Parts = tuple[str, ...]

MAX_NAME = 120  # bytes; a student's name becomes a folder's name
WRAPPER = re.compile(r"(submissions?|submitted|downloads?|notebooks|class)\W*\d*\W*", re.IGNORECASE)


class Namer:
    """Names the senders of the files below one `path`.

    `one_each` says that no lesson occurs twice there, so that it could be one student's work.
    `among_others` says that more paths were given with it.
    """

    def __init__(
        self,
        path: Path,
        files: Sequence[Parts],
        receipts: Mapping[Parts, str],
        lessons: Collection[str],
        one_each: bool,
        among_others: bool,
    ) -> None:
        self.path, self.receipts = path, receipts
        self.lessons = {lesson.lower() for lesson in lessons}
        self.usernames = lms.blackboard_usernames(files, receipts)
        zipped, full = is_zip(path.name), path.resolve()

        # The path's own name stands in where nothing below it names a student.
        above = [full, *full.parents] if zipped or path.is_dir() else full.parents
        names = (_unzipped(place.name) for place in above)
        self.owner = next((name for name in names if name and not self._is_lesson(name)), "")
        self.owns_lesson_files = zipped or one_each
        self.owns_top_files = zipped and one_each and among_others

        # A zip of a class often holds one folder, with the students inside it.
        tops = {parts[0] if parts[1:] else "" for parts in files}
        inner = {parts[1] for parts in files if parts[2:] and not self._is_lesson(parts[1])}
        is_wrapper = len(tops) == 1 and "" not in tops and (self.owner in tops or len(inner) > 1)
        self.wrapped = zipped and not one_each and is_wrapper

    def sender(self, parts: Parts) -> Sender:
        if self.path.name == "submitted" and len(parts) == 3 and self._is_lesson(parts[1]):
            sender = Sender(parts[0])  # nbgrader's own layout, where any name is a student's
        else:
            sender = (
                lms.sender(parts, self.usernames)
                or lms.sender([self.path.name], {})
                or Sender(self._name(parts[self.wrapped :]))
            )
        if stamp := self.receipts.get((*parts[:-1], "timestamp.txt"), "").strip():
            has_zone = re.search(r"([A-Z]|[+-]\d\d:?\d\d)$", stamp)
            sender = replace(
                sender, time=sender.time or lms.moment(stamp if has_zone else f"{stamp} UTC")
            )
        return replace(sender, student=_folder_safe(sender.student))

    def _name(self, parts: Parts) -> str:
        for folder in map(_unzipped, parts[:-1]):
            if not self._is_lesson(folder) and not WRAPPER.fullmatch(folder):
                return folder
        stem = re.sub(r"(\.ipynb)?\.\w{1,5}$", "", parts[-1], flags=re.IGNORECASE) or parts[-1]
        if self._is_lesson(stem) and (self.owns_lesson_files or parts[1:]):
            return self.owner or stem
        return self.owner if self.owns_top_files and not parts[1:] else stem

    def _is_lesson(self, name: str) -> bool:
        return re.sub(r"([ _-]*(\(\d+\)|copy ?\d*)|-\d+)+$", "", name.lower()) in self.lessons


def _unzipped(name: str) -> str:
    return name[:-4] if is_zip(name) else name


def _folder_safe(student: str) -> str:
    """The name itself, unless it could not be a folder's name."""
    if student.strip(". ") and len(student.encode()) <= MAX_NAME:
        return student
    return f"{student[:25]}_{zlib.crc32(student.encode()):08x}"
