"""Judging one answer. Nothing in here knows of notebooks, IPython or nbgrader."""

from autograder.judge.behaviour import Behaviour, Trial
from autograder.judge.derivation.checker import Derivation
from autograder.judge.derivation.steps import Step
from autograder.judge.exercise import Exercise, Mistake, judge
from autograder.judge.function import Function
from autograder.judge.observe import LocalAnswer
from autograder.judge.values import Choice, Choices, Number
from autograder.judge.verdict import Verdict

__all__ = [
    "Behaviour",
    "Choice",
    "Choices",
    "Derivation",
    "Exercise",
    "Function",
    "LocalAnswer",
    "Mistake",
    "Number",
    "Step",
    "Trial",
    "Verdict",
    "judge",
]
