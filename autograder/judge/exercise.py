"""What all kinds of exercise have in common."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from autograder.judge.observe import Answer, quiet
from autograder.judge.verdict import Verdict


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that learners really give, and what to tell them.

    The answer is of the exercise's own kind: a function, a number or a line of a derivation.
    The message names the cause and stops short of the right answer.
    """

    answer: Any
    message: str


class Exercise(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def mistakes(self) -> Sequence[Mistake]: ...

    def assess(self, answer: Answer, rng: np.random.Generator) -> Verdict: ...


class AnswerLost(Exception):
    """The process that held the answer hung or died. The message says how."""


def judge(exercise: Exercise, answer: Answer, seed: int | None = None) -> Verdict:
    """The verdict on one answer, for inputs drawn from `seed`, or fresh ones without it."""
    try:
        with quiet():
            return exercise.assess(answer, np.random.default_rng(seed))
    except AnswerLost:
        raise
    except Exception as error:
        message = (
            f"The checker for `{exercise.name}` broke. That is a fault in the course and says "
            "nothing about your answer. Please tell your instructor."
        )
        reason = "".join(traceback.format_exception_only(error)).strip()
        return Verdict("fault", message, evidence=(("error", reason[:300]),))
