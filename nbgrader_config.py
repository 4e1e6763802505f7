"""Points nbgrader at this course folder, and has it grade as `linreg grade` does."""

from autograder.course.nbgrader_setup import configure

configure(get_config())  # noqa: F821
