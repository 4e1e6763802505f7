"""Look at every file that was handed in: whose it is, which lesson, and whether it can be read."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from autograder.grading.intake import files, senders
from autograder.grading.intake.notebooks import Catalogue, Unreadable, digest, read_cells
from autograder.grading.intake.senders import Sender

MAX_NAME = 120  # bytes; a student's name becomes a folder's name


@dataclass
class Item:
    """One file. `fate` says what became of it."""

    path: str
    parts: tuple[str, ...]
    modified: float = 0
    sender: Sender | None = None  # none for litter and receipts
    lesson: str = ""
    problem: str = ""
    digest: str = ""
    untouched: bool = False
    staged: Path | None = None  # a copy of a readable notebook
    fate: str = ""


def scan(
    paths: Sequence[Path], catalogue: Catalogue, staging: Path, within: Path | None = None
) -> list[Item]:
    """Every file in `paths`, or only those in the folder `within` below one of them."""
    items: list[Item] = []
    for path in dict.fromkeys(paths):
        receipts: dict[tuple[str, ...], str] = {}
        found: list[Item] = []
        for file in files.walk(path, within):
            inside = path.is_dir() or files.is_zip(path.name)
            item = Item(
                str(path.joinpath(*file.parts) if inside else path), file.parts, file.modified
            )
            if file.litter:
                item.fate = "ignored: left by an operating system or a tool"
            elif senders.is_receipt(file.parts):
                item.fate = "read as a receipt"
                receipts[file.parts] = file.content[:500].decode("utf-8-sig", "replace")
            else:
                _read(file, item, catalogue, staging / f"{len(items) + len(found)}.ipynb")
            found.append(item)
        work = [item for item in found if not item.fate]
        named = _senders(path, work, receipts, catalogue, alone=len(paths) == 1)
        for item, sender in zip(work, named, strict=True):
            item.sender = replace(sender, student=_folder_safe(sender.student))
        items += found
    return items


def _read(file: files.File, item: Item, catalogue: Catalogue, staged: Path) -> None:
    try:
        if file.problem:
            raise Unreadable(file.problem)
        cells = read_cells(file.content)
        item.lesson = catalogue.identify(cells)
    except Unreadable as reason:
        item.problem = str(reason)
        item.lesson = next(filter(None, map(catalogue.named_in, reversed(file.parts))), "")
        return
    item.digest, item.untouched = digest(cells), catalogue.is_untouched(item.lesson, cells)
    item.staged = staged
    staged.write_bytes(file.content)


def _senders(
    path: Path,
    items: list[Item],
    receipts: dict[tuple[str, ...], str],
    catalogue: Catalogue,
    alone: bool,
) -> Iterator[Sender]:
    def is_lesson(name: str) -> bool:
        bare = re.sub(r"([ _-]*(\(\d+\)|copy ?\d*)|-\d+)+$", "", name, flags=re.IGNORECASE)
        return bare.lower() in map(str.lower, catalogue.lessons)

    # The path's own name stands in where nothing below it names a student: alice.zip, bob.zip.
    zipped = files.is_zip(path.name)
    above = [p.name for p in (path.resolve(), *path.resolve().parents)][
        not (zipped or path.is_dir()) :
    ]
    owner = next((n for n in map(senders.without_zip, above) if n and not is_lesson(n)), "")
    lessons = [item.lesson for item in items if item.staged]
    of_a_class = len(lessons) > len(set(lessons))
    wrapped = zipped and of_a_class and all(i.parts[0] == owner and i.parts[1:] for i in items)

    labels = sorted({senders.blackboard_label(item.parts) for item in items} - {""})
    said = {senders.blackboard_label(parts): text for parts, text in receipts.items()}
    usernames = {
        k: senders.blackboard_username(k, labels, said.get(k, "")) for k in labels if "_" in k
    }
    for item in items:
        parts = item.parts[1:] if wrapped else item.parts
        fallback = owner if zipped or not alone or parts[1:] else ""
        if zipped and not (alone or of_a_class or parts[1:]):
            parts = (owner, *parts)
        sender = (
            senders.from_lms(parts)
            or senders.from_lms([path.name])
            or senders.from_folders(parts, is_lesson, fallback)
        )
        if path.name == "submitted" and len(parts) == 3 and is_lesson(parts[1]):
            sender = Sender(parts[0])  # nbgrader's own layout, where any name is a student's
        if sender.system == "blackboard":
            username = usernames.get(senders.blackboard_label(parts), sender.id)
            sender = replace(sender, student=username, id=username)
        if stamp := receipts.get((*item.parts[:-1], "timestamp.txt")):
            sender = replace(sender, time=sender.time or senders.collected_at(stamp))
        yield sender


def _folder_safe(student: str) -> str:
    """The name itself, unless it could not be a folder's name."""
    if student.strip(". ") and len(student.encode()) <= MAX_NAME:
        return student
    return f"{student[:25]}_{zlib.crc32(student.encode()):08x}"
