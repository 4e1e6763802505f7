"""An instructor's own exercises as data, so that learners can check them without their code.

A function travels as one set of inputs with its outputs, and a derivation as its starting line
and some numbers. A number or a choice has to travel with its answer, packed out of casual sight.
"""

import base64
import dataclasses
import itertools
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import msgspec
import numpy as np

from autograder.judge.derivation.checker import WORLDS, Derivation
from autograder.judge.derivation.steps import Step
from autograder.judge.exercise import Exercise, Mistake
from autograder.judge.function import Function, Key
from autograder.judge.observe import Answer, Call, quiet
from autograder.judge.plain import Plain
from autograder.judge.values import Choice, Choices, Number
from autograder.judge.verdict import Verdict


class Unsealable(ValueError):
    """The exercise could not be checked without giving its answer away."""


class _Value(msgspec.Struct):
    """An argument, or the value of a symbol."""

    content: Any
    dtype: str = ""  # for an array

    @classmethod
    def of(cls, value: Any) -> "_Value":
        if isinstance(value, np.ndarray):
            return cls(value.tolist(), value.dtype.str)
        return cls(value.item() if isinstance(value, np.generic) else value)

    def restored(self) -> Any:
        return np.array(self.content, self.dtype) if self.dtype else self.content


class _Function(msgspec.Struct, tag=True):
    name: str
    parameters: list[str]
    cases: list[list[_Value]]
    expected: list[Plain]
    rivals: list[tuple[str, list[Call]]]
    banned: list[str]
    returns: list[str]
    tolerance: float

    @property
    def mistakes(self) -> list[Mistake]:
        return []  # only their outputs are kept

    def assess(self, answer: Answer, rng: np.random.Generator) -> Verdict:
        cases = [tuple(value.restored() for value in case) for case in self.cases]
        rivals = [(message, calls.__getitem__) for message, calls in self.rivals]
        return Key(
            *(self.name, self.parameters, cases, self.expected, rivals, []),
            *(self.banned, self.returns, self.tolerance),
        ).mark(answer)


class _Derivation(msgspec.Struct, tag=True):
    fields: dict[str, Any]
    worlds: list[dict[str, _Value]]


class _Values(msgspec.Struct, tag=True):
    number: Number | None = None
    choice: Choice | None = None
    choices: Choices | None = None


def seal(exercises: Iterable[Exercise]) -> str:
    parts = []
    for exercise in exercises:
        try:
            with quiet():
                parts.append(msgspec.Raw(msgspec.msgpack.encode(_sealed(exercise))))
        except TypeError:
            raise Unsealable(
                f"`{exercise.name}` can take only numbers, text, lists and arrays as its inputs."
            ) from None
    return base64.b64encode(zlib.compress(msgspec.msgpack.encode(parts))).decode()


def unseal(text: str) -> list[Exercise]:
    packed = zlib.decompress(base64.b64decode(text))
    parts = msgspec.msgpack.decode(packed, type=list[_Function | _Derivation | _Values])
    return [_opened(part) for part in parts]


def _sealed(exercise: Exercise) -> _Function | _Derivation | _Values:
    rng = np.random.default_rng(0)
    match exercise:
        case Function():
            key = exercise.key(rng)
            indices = range(len(key.cases))
            return _Function(
                key.name,
                list(key.parameters),
                [list(map(_Value.of, case)) for case in key.cases],
                list(key.expected),
                [
                    (message, list(map(did, indices)))
                    for message, did in (*key.mistakes, *key.swaps)
                ],
                list(key.banned),
                list(key.returns),
                key.tolerance,
            )
        case Derivation():
            steps = (exercise.finish, *exercise.steps)
            if any(type(s) is not Step or s.like or s.holds_in or s.fails_in for s in steps):
                raise Unsealable(
                    f"`{exercise.name}` uses `like`, `holds_in`, `fails_in` or a subclass of "
                    "`Step`, which would show learners the way. Use the other conditions."
                )
            worlds = [exercise.world(rng) for _ in range(WORLDS)]
            fields = {k: v for k, v in dataclasses.asdict(exercise).items() if k != "world"}
            return _Derivation(fields, [{k: _Value.of(v) for k, v in w.items()} for w in worlds])
        case Number():
            mistakes = [Mistake(float(m.answer), m.message) for m in exercise.mistakes]
            return _Values(
                dataclasses.replace(exercise, value=float(exercise.value), mistakes=mistakes)
            )
        case Choice():
            return _Values(choice=exercise)
        case Choices():
            return _Values(choices=exercise)
    raise Unsealable(f"`{exercise.name}` is judged by code, which cannot be kept from learners.")


def _opened(part: Any) -> Exercise:
    if isinstance(part, _Values):
        return next(kind for kind in (part.number, part.choice, part.choices) if kind)
    if isinstance(part, _Function):
        return part
    rebuilt = {
        "world": _replay([{k: v.restored() for k, v in world.items()} for world in part.worlds]),
        "finish": Step(**part.fields["finish"]),
        "steps": [Step(**step) for step in part.fields["steps"]],
        "mistakes": [Mistake(**mistake) for mistake in part.fields["mistakes"]],
    }
    return Derivation(**(part.fields | rebuilt))


def _replay(worlds: list[dict[str, Any]]) -> Callable[[np.random.Generator], dict[str, Any]]:
    turns = itertools.cycle(worlds)
    return lambda _rng: next(turns)
