"""Points nbgrader at this course folder and its grader."""

from autograder.course.nbgrader_setup import configure

configure(get_config())  # noqa: F821
