"""Choose, for each student and lesson, the attempt that counts, and file it under `submitted/`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from autograder.grading.intake.lms import Sender
from autograder.grading.intake.scan import Item
from autograder.grading.records.store import Record, Store

SAME_SITTING = 60  # seconds within which two files' dates say nothing of their order
COPY = re.compile(r"( ?\(\d{1,4}\)|[ -]{1,3}copy ?\d{0,4})$")  # as browsers and desktops add


def file_attempts(items: Sequence[Item], store: Store, only: Collection[str] = ()) -> None:
    """Bring the store up to date with `items`, and give each its fate."""
    by_student: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        if item.sender and only and item.lesson and item.lesson not in only:
            item.fate = "ignored: not a lesson that was asked for"
        elif item.sender:
            by_student[item.sender.student].append(item)
    lessons = set(only) or {item.lesson for item in items if item.staged}
    only_lesson = next(iter(lessons)) if len(lessons) == 1 else ""

    for student, own in by_student.items():
        has_notebook = any(item.staged for item in own)
        groups: defaultdict[str, list[Item]] = defaultdict(list)
        for item in own:
            if item.problem and has_notebook and not item.lesson and not _meant_as_work(item):
                item.fate = "ignored: not a notebook"
            else:
                groups[item.lesson or only_lesson].append(item)
        if has_notebook and "" not in groups:
            store.forget(student, "")
        bundled = len(groups) > 1 and any(item.answers for item in own)
        for lesson, group in groups.items():
            _file(group, lesson, store, bundled)


def _file(group: list[Item], lesson: str, store: Store, bundled: bool) -> None:
    readable = [item for item in group if item.staged]
    chosen = latest(readable or group)
    sender = _sender(chosen)
    for item in group:
        item.fate = (
            f"unreadable: {item.problem}" if item.problem else "passed over for a later attempt"
        )
    known = store.get(sender.student, lesson)
    graded = known if known and not known.problem else None

    if not readable:
        if not graded:
            store.put(Record(sender, lesson, chosen.path, problem=chosen.problem))
        elif not _earlier(sender, graded.sender):
            store.put(replace(graded, doubts=[_unread(chosen)]))
        return
    record = Record(sender, lesson, chosen.path, chosen.digest, modified=chosen.modified)
    record = replace(record, doubts=_doubts(chosen, group))
    if graded and store.is_filed(chosen.path, record):  # a second look at `submitted/` itself
        stamp = replace(graded.sender, time=sender.time or graded.sender.time)
        record = replace(graded, sender=stamp, digest=chosen.digest)
    elif graded and graded.digest == chosen.digest:
        again = replace(record, key=graded.key, result=graded.result)
        record = graded if _earlier(sender, graded.sender) else again
    elif graded:
        if _earlier(sender, graded.sender):
            return
        if not _earlier(graded.sender, sender) and chosen.modified < graded.modified - SAME_SITTING:
            doubt = f"{chosen.path} was not graded, because it is dated before the file that was."
            store.put(replace(graded, doubts=[doubt]))
            return
        # A whole folder, handed in for the sake of another lesson, may hold a fresh copy of this.
        if bundled and not chosen.answers:
            chosen.fate = "ignored: a blank copy of a lesson that was handed in before"
            return
        before = (
            {name for cell in graded.result.own for name in cell.answers} if graded.result else ()
        )
        if bundled and chosen.answers * 2 < len(before):
            record.doubts.append("It came with other lessons, and replaced a much fuller attempt.")
        record = replace(record, key=graded.key, result=graded.result)
    chosen.fate = "graded"
    store.file(record, chosen.staged)


def _sender(item: Item) -> Sender:
    assert item.sender is not None
    return item.sender


def _order(sender: Sender) -> tuple[datetime, int]:
    return sender.time or datetime.min, sender.serial


def _earlier(a: Sender, b: Sender) -> bool:
    """Does the LMS itself say that attempt `a` came before `b`?"""
    return bool((a.time and b.time and a.time < b.time) or 0 < a.serial < b.serial)


def latest(items: list[Item]) -> Item:
    """By the LMS's own order, then the file's date, then a copy's number."""

    def rank(item: Item) -> tuple[tuple[datetime, int], bool]:
        return _order(_sender(item)), "solutions" not in item.parts[:-1]

    # On Canvas, a blank file under another name is a second attachment and no later attempt.
    uploads = {_sender(item).upload for item in items if item.answers}
    items = [item for item in items if _sender(item).upload in uploads] or items
    best = max(map(rank, items))
    last = [item for item in items if rank(item) == best]
    newest = max(item.modified for item in last)
    last = [item for item in last if item.modified >= newest - SAME_SITTING]
    return max(last, key=lambda item: (item.answers > 0, _copy_number(item), item.modified))


def _copy_number(item: Item) -> int:
    found = re.search(
        r"(?:\((\d{1,4})\)|-(?:Copy)?(\d{1,4}))\.ipynb", item.parts[-1], re.IGNORECASE
    )
    return int(found[1] or found[2]) if found else 0


def _doubts(chosen: Item, group: list[Item]) -> list[str]:
    sender = _sender(chosen)
    rivals = [
        item
        for item in group
        if not _earlier(_sender(item), sender)
        or (item.staged and _sender(item).upload != sender.upload)
    ]
    others = {item.digest for item in rivals if item.answers} - {chosen.digest}
    doubts = [_unread(item) for item in rivals if item.problem and _meant_as_work(item)][:3]
    if others:
        doubts.append(
            f"{len(others) + 1} different notebooks were handed in; "
            f"{'/'.join(chosen.parts)} looks the latest and was graded. If they are the work "
            "of different students, give each a folder directly under the path that you grade."
        )
    return doubts


def with_lookalikes_doubted(records: Sequence[Record]) -> Iterator[Record]:
    """`kim` and `kim (1)` may be two students or one. Both stay, and the instructor is told."""

    def likeness(record: Record) -> tuple[str, str]:
        return record.lesson, COPY.sub("", record.student.casefold())

    alike: defaultdict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in records:
        alike[likeness(record)].append(record)
    for record in records:
        rival = next((r for r in alike[likeness(record)] if r.digest != record.digest), None)
        if rival:
            doubt = (
                f'The work filed under "{rival.student}" may be another attempt by this student. '
                "The two were kept apart, so check which counts."
            )
            record = replace(record, doubts=[*record.doubts, doubt])
        yield record


def _unread(item: Item) -> str:
    return f"{item.parts[-1]} may be a later attempt, but was not graded. {item.problem}"


def _meant_as_work(item: Item) -> bool:
    return bool(re.search(r"\.ipynb|\.zip$", item.parts[-1], re.IGNORECASE))
