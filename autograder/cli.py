"""The `linreg` command. Each sub-command imports what it needs, so that `--help` is quick."""

import contextlib
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from autograder.course.folder import Course
from autograder.errors import CourseError

PLAIN: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}

app = typer.Typer(
    help="A linear regression course in Jupyter notebooks.",
    add_completion=False,
    pretty_exceptions_enable=False,
    **PLAIN,
)
export = typer.Typer(help="Fill in an LMS gradebook, or pack something to hand on.", **PLAIN)
app.add_typer(export, name="export")

Folder = Annotated[Path, Argument(metavar="[DIR]", help="The course folder.", file_okay=False)]
CourseFolder = Annotated[
    Path, Option("--course", metavar="DIR", help="The course folder.", file_okay=False)
]
Lessons = Annotated[
    list[str] | None, Argument(metavar="[LESSON]...", help="By name or number. Default: all.")
]
OnlyLessons = Annotated[
    list[str] | None,
    Option("--lesson", metavar="LESSON", help="Only this lesson. May be repeated."),
]
Output = Annotated[
    Path | None, Option("--output", "-o", help="Where to write. Default: in exports/.")
]


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (CourseError, OSError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


def _finite(number: float | None) -> float | None:
    if number is not None and not math.isfinite(number):
        raise typer.BadParameter(f"{number} is not a finite number.")
    return number


def _console() -> Any:
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def start(context: typer.Context, folder: Folder = Path()) -> None:
    """Add any missing lessons and open JupyterLab at the first.

    Other options, such as --no-browser and --port=8899, go to JupyterLab.
    """
    from autograder.course.start import open_lab

    options = context.args
    if str(folder).startswith("-"):  # no folder was given, and the first option took its place
        folder, options = Path(), sys.argv[sys.argv.index("start") + 1 :]
    with plain_errors():
        course = Course(folder)
        if added := course.add_notebooks():
            typer.echo(f"Added to {course.notebooks}: {', '.join(added)}")
        raise typer.Exit(open_lab(course, options))


@app.command()
def status(folder: Folder = Path()) -> None:
    """Show your progress through the lessons, and what to do next."""
    from autograder.grading.status import show_status

    with plain_errors():
        show_status(Course(folder), _console())


@app.command()
def release(lessons: Lessons = None, folder: CourseFolder = Path()) -> None:
    """Audit the exercises and regenerate notebooks/ from solutions/."""
    from autograder.course.release import release

    with plain_errors():
        course = Course(folder)
        course.add_instructor_files()
        changed = release(course, course.choose(lessons or ()))
    typer.echo(f"The audit passed. Released: {', '.join(changed) or 'nothing has changed'}.")


@app.command()
def grade(
    paths: Annotated[
        list[Path] | None, Argument(metavar="[PATH]...", help="Default: submitted/.")
    ] = None,
    folder: CourseFolder = Path(),
    jobs: Annotated[
        int | None, Option(min=1, help="Notebooks at a time. Default: one a core.")
    ] = None,
    roster: Annotated[Path | None, Option(help="A class list, to find who is missing.")] = None,
    lessons: OnlyLessons = None,
    timeout: Annotated[
        float,
        Option(min=0.1, max=3600, callback=_finite, help="Seconds for one cell or one check."),
    ] = 10,
    force: Annotated[bool, Option("--force", help="Grade unchanged notebooks again.")] = False,
    scheduler: Annotated[str, Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = "",
    unconfined: Annotated[
        bool, Option("--unconfined", help="Let submitted code read and change all that you can.")
    ] = False,
) -> None:
    """Grade zips, folders or notebooks into the course folder."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores are for notebooks
    from autograder.grading import batch
    from autograder.grading.running.limits import Rules

    options = batch.Options(
        Rules(timeout, not unconfined), jobs, scheduler, roster, lessons or (), force
    )
    with plain_errors():
        batch.grade(Course(folder), paths or [], options, _console())


@export.command()
def gradebook(
    file: Annotated[Path, Argument(help="The CSV file that you exported from the LMS.")],
    lessons: OnlyLessons = None,
    column: Annotated[str, Option(help="The title of the column to fill.")] = "",
    points: Annotated[
        float | None, Option(min=0.01, callback=_finite, help="What the column is out of.")
    ] = None,
    output: Output = None,
    folder: CourseFolder = Path(),
) -> None:
    """Fill a copy of a Canvas, Moodle, Blackboard or Brightspace gradebook."""
    from autograder.exports.lms import export_gradebook

    target = output or folder / "exports" / file.name
    with plain_errors():
        account = export_gradebook(Course(folder), file, target, lessons or (), column, points)
    typer.echo(
        "\n".join([*account, f"Wrote {target}. Only the entered scores differ from {file.name}."])
    )


@export.command()
def feedback(lessons: Lessons = None, output: Output = None, folder: CourseFolder = Path()) -> None:
    """Zip the feedback pages for return."""
    from autograder.exports.feedback import pack_feedback

    target = output or folder / "exports" / "feedback.zip"
    with plain_errors():
        typer.echo(
            f"Packed {pack_feedback(Course(folder), lessons or (), target)} pages in {target}."
        )


@export.command()
def handout(lessons: Lessons = None, output: Output = None, folder: CourseFolder = Path()) -> None:
    """Write a Binder-ready folder for students, without the solutions."""
    from autograder.exports.handout import write_handout

    course, target = Course(folder), output or folder / "exports" / "handout"
    with plain_errors():
        course.add_instructor_files()
        write_handout(course, course.choose(lessons or ()), target)
    typer.echo(f"Wrote {target}.")


@export.command()
def gradescope(
    lessons: Annotated[list[str], Argument(metavar="LESSON...", help="By name or number.")],
    output: Output = None,
    folder: CourseFolder = Path(),
) -> None:
    """Write an autograder zip for Gradescope."""
    from autograder.exports.gradescope import write_autograder

    course, target = Course(folder), output or folder / "exports" / "autograder.zip"
    with plain_errors():
        course.add_instructor_files()
        write_autograder(course, course.choose(lessons), target)
    typer.echo(f"Wrote {target}. It holds the solutions, so give it to Gradescope alone.")
