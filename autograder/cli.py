"""The `linreg` command. Each sub-command imports what it needs, so that `--help` is quick."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from autograder.course.folder import Course
from autograder.errors import CourseError

app = typer.Typer(
    help="A linear regression course in Jupyter notebooks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Folder = Annotated[
    Path, typer.Argument(metavar="[DIR]", help="The course folder.", file_okay=False)
]
CourseOption = Annotated[
    Path, typer.Option("--course", metavar="DIR", help="The course folder.", file_okay=False)
]
Lessons = Annotated[
    list[str] | None, typer.Argument(metavar="[LESSON]...", help="By name or number. Default: all.")
]


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (CourseError, OSError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def start(context: typer.Context, folder: Folder = Path()) -> None:
    """Add any missing lessons and open JupyterLab at the first.

    Other options, such as --no-browser and --port=8899, go to JupyterLab.
    """
    from autograder.course.start import open_lab

    options = context.args
    if str(folder).startswith("-"):
        folder, options = Path(), [*sys.argv[sys.argv.index("start") + 1 :]]
    with plain_errors():
        course = Course(folder)
        if added := course.add_notebooks():
            typer.echo(f"Added to {course.notebooks}: {', '.join(added)}")
        raise typer.Exit(open_lab(course, options))


@app.command()
def release(lessons: Lessons = None, folder: CourseOption = Path()) -> None:
    """Audit the exercises and regenerate notebooks/ from solutions/."""
    from autograder.course.release import release

    with plain_errors():
        course = Course(folder)
        course.add_instructor_files()
        changed = release(course, lessons or ())
    typer.echo(f"The audit passed. Released: {', '.join(changed) or 'nothing has changed'}.")
