"""The names that each LMS gives to the files of a bulk download."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

import dateutil.parser
from msgspec import Struct

from autograder.grading.intake.files import is_zip

BLACKBOARD = re.compile(r"(.+_.+)_attempt_(\d{4}(?:-\d\d){5})(_.+|\.txt)", re.IGNORECASE)
BRIGHTSPACE = re.compile(
    r"(\d+-\d+) - (.+?) - ([^-]*\d{4},? \d{1,2}[:_ ]?\d\d(?:\s?[AP]M)?)(?: - .+)?"
)
MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_[a-z]+(?:_.*)?")
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?(anon_[A-Za-z0-9]+)_(\d+)_(.+)")
CANVAS = re.compile(r"([^_]*?)(_LATE|_late)?_(?!20\d\d_\d\d_)([1-9]\d*)_([1-9]\d*)_(.+)")


class Sender(Struct, frozen=True):
    """Who handed a file in, and when."""

    student: str  # the name in our tables, folders and gradebook
    system: str = ""  # the LMS, if there is one
    id: str = ""  # what that LMS calls them
    name: str = ""
    time: datetime | None = None  # in UTC, as nbgrader keeps it
    serial: int = 0  # grows with each upload
    upload: str = ""  # the uploaded file's name, which tells a new attempt from a second file
    late: bool = False


def sender(parts: Sequence[str], usernames: Mapping[str, str]) -> Sender | None:
    """The sender, if some part of a path is in the form of a bulk download."""
    for part in parts:
        if found := BRIGHTSPACE.fullmatch(part):
            ids, name, when = found.groups()
            clock = re.sub(r"(\d{4}),? (\d{1,2})[:_ ]?(\d\d)", r"\1 \2:\3", when)
            return Sender(f"{name}_{ids}", "brightspace", ids, name, moment(clock))
        if found := MOODLE.fullmatch(part):
            name, participant = found.groups()
            return Sender(f"{name}_{participant}", "moodle", participant, name)
        if found := BLACKBOARD.fullmatch(part):
            username = usernames.get(found[1]) or found[1].rpartition("_")[2]
            when = "{}-{}-{} {}:{}:{}".format(*found[2].split("-"))
            return Sender(username, "blackboard", username, time=moment(when))
    for depth, part in enumerate(parts):  # Canvas has the loosest form, so it comes last
        if found := CANVAS_ANONYMOUS.fullmatch(part):
            late, user, attachment, file = found.groups()
            student, name = user, ""
        elif (found := CANVAS.fullmatch(part)) and (depth == 0 or len(found[4]) > 3):
            name, late, user, attachment, file = found.groups()
            student = f"{name}_{user}"
        else:
            continue
        upload = re.sub(r"([ +_]?\(\d+\)|-\d+)*\.\w+$", "", file)
        return Sender(student, "canvas", user, name, None, int(attachment), upload, bool(late))
    return None


def blackboard_usernames(
    paths: Iterable[Sequence[str]], receipts: Mapping[tuple[str, ...], str]
) -> dict[str, str]:
    """The username in each `<assignment>_<username>`, where either may hold an underscore.

    It is taken from the receipt, or else by removing the start that most of the labels share.
    """
    labels = {_label(parts) for parts in paths} - {""}
    said = {_label(parts): text.partition("\n")[0] for parts, text in receipts.items()}
    starts = {label: [label[: cut.end()] for cut in re.finditer("_", label)] for label in labels}
    counts = Counter(start for own in starts.values() for start in own)
    usernames = {}
    for label, own in starts.items():
        stated = [
            label.removesuffix(name) for name in re.findall(r"\((\S+)\)", said.get(label, ""))
        ]
        shared = [start for start in own if counts[start] > 1]
        common = [start for start in shared if counts[start] * 2 > len(labels) + 1]
        start = ([start for start in stated if start in own] or common or shared or own)[-1]
        usernames[label] = label.removeprefix(start)
    return usernames


def _label(parts: Sequence[str]) -> str:
    return next((found[1] for part in parts if (found := BLACKBOARD.fullmatch(part))), "")


def is_receipt(parts: Sequence[str]) -> bool:
    """A note from the LMS or from `nbgrader collect`, and no student's work."""
    found = BLACKBOARD.fullmatch(parts[-1])
    index = parts[-1].lower() == "index.html" and all(map(is_zip, parts[:-1]))
    return index or parts[-1] == "timestamp.txt" or bool(found and found[3].lower() == ".txt")


def moment(text: str) -> datetime | None:
    """A time with no zone is taken to be in this machine's."""
    try:
        return dateutil.parser.parse(text).astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
