"""`linreg grade`, from the paths given to the summary on the terminal."""

import contextlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from rich.console import Console
from rich.progress import track
from rich.text import Text

from autograder.course.folder import Course
from autograder.errors import CourseError
from autograder.grading.classroom import Classroom
from autograder.grading.records import sheets
from autograder.grading.records.marks import Standing
from autograder.grading.records.store import Record
from autograder.grading.running import launch, pool
from autograder.grading.running.limits import Rules

SHOWN = 12  # of the students who need a look; the report has them all


@dataclass(frozen=True)
class Options:
    rules: Rules = Rules()
    jobs: int | None = None
    scheduler: str = ""
    roster: Path | None = None
    lessons: Sequence[str] = ()
    force: bool = False


def grade(course: Course, paths: Sequence[Path], options: Options, console: Console) -> None:
    if options.rules.confined and not options.scheduler:
        launch.require_confinement()
    submitted = course.root / "submitted"
    if not paths and not submitted.is_dir():
        raise CourseError("Name the zips, folders or notebooks to grade: linreg grade PATH")
    if missing := [str(path) for path in paths if not path.exists()]:
        raise CourseError(f"There is no file or folder {missing[0]}.")
    course.add_instructor_files()
    with contextlib.closing(Classroom(course)) as room:
        if options.roster:
            room.set_roster(options.roster)
        only = course.choose(options.lessons) if options.lessons else ()
        items = room.take_in(paths or [submitted], only)
        if paths or not (course.root / "files.csv").exists():
            sheets.write_files(course.root, items)
        if paths and not any(item.sender for item in items):
            raise CourseError(f"There is nothing to grade in {', '.join(map(str, paths))}.")

        current = {
            (r.student, r.lesson): room.is_current(r) and not options.force for r in room.gradable()
        }
        graded = _grade(
            room, [r for r in room.gradable() if not current[r.student, r.lesson]], options, console
        )
        # A gradebook that was deleted or replaced is filled again from the stored results.
        entered = room.book.entered()
        with room.recording() as save:
            for record in room.gradable():
                if (
                    (record.student, record.lesson) not in entered
                    and record.result
                    and room.is_current(record)
                ):
                    save(record, record.result)
        _summarise(room.publish(), graded, len(current) - graded, course, console)


def _grade(room: Classroom, records: list[Record], options: Options, console: Console) -> int:
    if not records:
        return 0
    jobs = min(options.jobs or _cores(), len(records))
    with pool.cluster(options.scheduler) if options.scheduler else pool.local(jobs) as started:
        results = pool.Pool(*started, room.tasks(records, options.rules))
        bar = track(
            results,
            "Grading",
            len(records),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        with room.recording() as save:
            room.book.commit()  # opening the gradebook takes a while, which the workers can use
            for record, result in bar:
                if isinstance(result, BaseException):
                    trouble = f"The grader failed ({result!r:.200}). Run `linreg grade` again."
                    room.store.put(replace(record, key="", failure=trouble))
                else:
                    save(replace(record, failure=""), result)
    return len(records)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _summarise(
    standings: Sequence[Standing], graded: int, unchanged: int, course: Course, console: Console
) -> None:
    counts = Counter(standing.status for standing in standings)
    console.print(
        f"Graded {graded} notebook{'s' * (graded != 1)}; {unchanged} unchanged.", style="bold"
    )
    console.print(
        "In all: " + ", ".join(f"{n} {status}" for status, n in counts.most_common()) + "."
    )
    flagged = [s for s in standings if s.status not in ("graded", "repaired")]
    if flagged:
        console.print("\nNeeds a look:", style="bold")
    for s in sorted(flagged, key=lambda s: s.status == "missing")[:SHOWN]:
        who = f"  {s.student}  {s.lesson}  "
        console.print(Text.assemble(who, (s.status, "yellow"), f"  {s.note}"))
    if flagged[SHOWN:]:
        console.print(f"  and {len(flagged) - SHOWN} more")
    where = course.root.resolve()
    console.print(f"\nSee report.html, grades.csv and feedback/ in {where}")
