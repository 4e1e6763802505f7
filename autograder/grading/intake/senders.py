"""Who handed a file in, and when, going by its path in an LMS's download or a plain folder."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import dateutil.parser
from msgspec import Struct

from autograder.grading.intake.files import is_zip


class Sender(Struct, frozen=True):
    student: str  # the name in our tables, folders and gradebook
    system: str = ""  # the LMS, if there is one
    id: str = ""  # what that LMS calls them
    name: str = ""
    time: datetime | None = None  # in UTC, as nbgrader keeps it
    serial: int = 0  # grows from one attempt to the next
    late: bool = False


BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})(_.+|\.txt)", re.IGNORECASE)
BRIGHTSPACE = re.compile(
    r"(\d+-\d+) - (.+?) - ([^-]*\d{4},? \d{1,2}[:_ ]?\d\d(?:\s?[AP]M)?)(?: - .+)?"
)
MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_[a-z]+(?:_.*)?")
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]+)_(\d+)_.+")
CANVAS = re.compile(r"([^_]*?)(_LATE|_late)?_(\d+)_(\d+)_.+")

WRAPPERS = re.compile(
    r"(submissions?|submitted|downloads?|notebooks|class)\W*\d*\W*", re.IGNORECASE
)


def from_lms(parts: Sequence[str]) -> Sender | None:
    """The sender, if some part of the path is in the form of a bulk download."""
    for part in parts:
        if found := BRIGHTSPACE.fullmatch(part):
            ids, name, when = found.groups()
            clock = re.sub(r"(\d{4}),? (\d{1,2})[:_ ]?(\d\d)", r"\1 \2:\3", when)
            return Sender(f"{name}_{ids}", "brightspace", ids, name, _moment(clock))
        if found := MOODLE.fullmatch(part):
            name, participant = found.groups()
            return Sender(f"{name}_{participant}", "moodle", participant, name)
        if (found := BLACKBOARD.fullmatch(part)) and "_" in found[1]:
            username, when = (
                found[1].rpartition("_")[2],
                "{}-{}-{} {}:{}:{}".format(*found[2].split("-")),
            )
            return Sender(username, "blackboard", username, time=_moment(when))
    for part in parts:  # Canvas has the loosest form, so it comes last
        if found := CANVAS_ANONYMOUS.fullmatch(part):
            late, code, attachment = found.groups()
            return Sender(
                f"anon_{code}", "canvas", f"anon_{code}", "", None, int(attachment), bool(late)
            )
        if (found := CANVAS.fullmatch(part)) and (part is parts[0] or len(found[4]) > 3):
            name, late, user, attachment = found.groups()
            if not re.fullmatch(r"20\d\d_\d\d", f"{user}_{attachment}"):  # that is a date
                return Sender(
                    f"{name}_{user}", "canvas", user, name, None, int(attachment), bool(late)
                )
    return None


def blackboard_label(parts: Sequence[str]) -> str:
    """`<assignment>_<username>`, in which either may hold an underscore."""
    return next((found[1] for part in parts if (found := BLACKBOARD.fullmatch(part))), "")


def blackboard_username(label: str, labels: Sequence[str], receipt: str) -> str:
    """Take the username from the receipt, or else by removing what the labels have in common."""
    for username in re.findall(r"\(([^()\s]+)\)", receipt.partition("\n")[0]):
        if label.endswith(f"_{username}"):
            return username
    cuts = [cut.end() for cut in re.finditer("_", label)]
    others = [other for other in labels if other != label]
    shared = [cut for cut in cuts if any(other.startswith(label[:cut]) for other in others)]
    common = [
        cut for cut in shared if sum(o.startswith(label[:cut]) for o in others) * 2 > len(others)
    ]
    return label[(common or shared or cuts)[-1] :]


def is_receipt(parts: Sequence[str]) -> bool:
    """A note from the LMS or from `nbgrader collect`, and no student's work."""
    found = BLACKBOARD.fullmatch(parts[-1])
    index = parts[-1].lower() == "index.html" and all(map(is_zip, parts[:-1]))
    return index or parts[-1] == "timestamp.txt" or bool(found and found[3].lower() == ".txt")


def from_folders(parts: Sequence[str], is_lesson: Callable[[str], bool], fallback: str) -> Sender:
    """The first folder that can be a student's name, or else the file's stem.

    Where the path holds nothing but the lesson's name, `fallback` names the student, if given.
    """
    for folder in map(without_zip, parts[:-1]):
        if not is_lesson(folder) and not WRAPPERS.fullmatch(folder):
            return Sender(folder)
    stem = re.sub(r"(\.ipynb)?\.\w{1,5}$", "", parts[-1], flags=re.IGNORECASE) or parts[-1]
    return Sender(fallback if fallback and is_lesson(stem) else stem)


def without_zip(name: str) -> str:
    return name[:-4] if is_zip(name) else name


def _moment(text: str) -> datetime | None:
    """A time with no zone is taken to be in this machine's."""
    try:
        return dateutil.parser.parse(text).astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None


def collected_at(text: str) -> datetime | None:
    """The time in nbgrader's `timestamp.txt`, which is UTC unless it says otherwise."""
    text = text.strip()
    return _moment(text if re.search(r"([A-Z]|[+-]\d\d:?\d\d)$", text) else f"{text} UTC")
