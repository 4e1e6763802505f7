"""A derivation, checked line by line with random numbers in place of its symbols.

This is a numerical check of each line, not a formal proof.
"""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import msgspec
import numpy as np

from autograder.judge import conduct, patterns
from autograder.judge.compare import close
from autograder.judge.derivation.evaluate import World, shape_name
from autograder.judge.derivation.notation import NotationError, parse
from autograder.judge.derivation.steps import Draw, Line, Setting, Step, alike
from autograder.judge.derivation.typeset import Typesetter
from autograder.judge.exercise import Mistake
from autograder.judge.observe import Answer
from autograder.judge.plain import Text, describe
from autograder.judge.verdict import Verdict, diagnosed, failed, todo

WORLDS = 3
MAX_LINES = 30
MAX_CHARACTERS = 4000
EQUALS = re.compile(r"(?<!axis)(?<!axis )==?")


@dataclass(frozen=True)
class Derivation:
    """Lines that lead from `start` to the form that `finish` describes, by way of `steps`.

    If `start` is an expression, every line must equal it. If it is an equation, every line must
    have the same solution for `variable`, and `world` must give `variable` that solution.
    `definitions` are abbreviations such as `{"r": "y - X @ theta"}`. Each mistake is one line.
    """

    name: str
    start: str
    world: Draw
    finish: Step
    steps: Sequence[Step] = ()
    variable: str = "theta"
    definitions: Mapping[str, str] = field(default_factory=dict)
    mistakes: Sequence[Mistake] = ()

    def assess(self, answer: Answer, rng: np.random.Generator) -> Verdict:
        given = answer.value()
        if verdict := conduct.missing(self.name, given):
            return verdict
        if not isinstance(given, Text):
            return failed(
                f"`{self.name}` should be text between triple quotes, not {describe(given)}.",
                "The derivation is not in quotes.",
            )
        reading = Reading(self, rng)
        verdict = reading.verdict(given.text)
        return msgspec.structs.replace(verdict, latex=tuple(reading.typeset))


class Reading:
    """One pass over a learner's lines, which stops at the first that does not follow."""

    def __init__(self, exercise: Derivation, rng: np.random.Generator) -> None:
        self.exercise, self.rng = exercise, rng
        self.is_equation = bool(EQUALS.search(exercise.start))
        self.worlds = self._draw(exercise.world)
        self.start = self._read(exercise.start)
        self.elsewhere = (
            [self._off_solution(w) for w in self.worlds] if self.is_equation else self.worlds
        )
        self.typeset: list[str] = []

    def verdict(self, text: str) -> Verdict:
        written = list(self._written(text[:MAX_CHARACTERS]))
        if len(text) > MAX_CHARACTERS or len(written) > MAX_LINES:
            return diagnosed(
                f"That is too long to check. Keep to {MAX_LINES} lines and "
                f"{MAX_CHARACTERS:,} characters."
            )
        lines = []
        for number, source in enumerate(written, 1):
            if "..." in source or "…" in source or "NotImplementedError" in source:
                return todo(f"Replace the dots in `{self.exercise.name}` with your own steps.")
            try:
                line = self._laid_out(self._read(source, number))
                self._print(line)
                if not self._follows(line):
                    return self._false_line(line, source)
            except NotationError as error:
                message = f"Line {number} cannot be read. {error}"
                return Verdict("failed", message, "A slip of notation.", _quote(number, source))
            if line.form != self.start.form:
                lines.append(line)
        if not lines and len(written) < 2:
            return todo(f"Write your steps in `{self.exercise.name}`, one to a line.")
        return self._completeness(lines)

    def _written(self, text: str) -> Iterator[str]:
        """The steps in the text, without comments, blank lines or leading signs."""
        for row in text.splitlines():
            row = re.sub(r"^\s*(<?=+>|->|[⇒⇔⟹⟺→])", "", row.partition("#")[0]).strip()
            if self.is_equation:
                yield from [row] if row else []
            else:
                yield from filter(None, map(str.strip, EQUALS.split(row)))

    def _draw(self, draw: Draw) -> list[World]:
        drawn = [draw(self.rng) for _ in range(WORLDS)]
        definitions, symbols = self.exercise.definitions, (*drawn[0], *self.exercise.definitions)
        trees = {name: parse(text, symbols) for name, text in definitions.items()}
        return [
            World({k: np.asarray(v, float) for k, v in each.items()}, trees, self.exercise.variable)
            for each in drawn
        ]

    def _off_solution(self, world: World) -> World:
        solution = world.values[world.variable]
        return world.where(world.variable, solution * self.rng.uniform(1.2, 2, solution.shape))

    def _read(self, source: str, number: int = 0) -> Line:
        sides = EQUALS.split(source)
        if self.is_equation and (len(sides) != 2 or source.startswith("=")):
            raise NotationError("Each line here is a whole equation, with one `=` in the middle.")
        symbols = (*self.worlds[0].values, *self.exercise.definitions)
        return Line(tuple(parse(side, symbols) for side in sides), number)

    def _laid_out(self, line: Line) -> Line:
        """Books lay out the derivative of a vector in two ways, and either will do."""
        if "grad" in line.names:
            for candidate in (line, replace(line, by_columns=True)):
                try:
                    if self._follows(candidate):
                        return candidate
                except NotationError:
                    continue
        return line

    def _print(self, line: Line) -> None:
        world = replace(self.worlds[0], by_columns=line.by_columns)
        line.values(world)  # an unfitting shape stops here
        sides = [Typesetter(world).latex(side) for side in line.sides]
        lead = "" if self.is_equation else "&= " if self.typeset else r"&\phantom{{}={}} "
        self.typeset.append(lead + " &= ".join(sides))

    def _follows(self, line: Line) -> bool:
        if not self.is_equation:
            return all(close(line.value(w), self.start.value(w)) for w in self.worlds)
        return self._true_at_solution(line) and self._fixes_unknown(line)

    def _true_at_solution(self, line: Line) -> bool:
        for world, elsewhere in zip(self.worlds, self.elsewhere, strict=True):
            left, right = line.values(world)
            if left.shape != right.shape and not any(s.ndim == 0 and s == 0 for s in (left, right)):
                raise NotationError(
                    f"Its left side is {shape_name(left)} and its right side {shape_name(right)}."
                )
            scale = np.abs(line.value(elsewhere)).max()
            if not (np.abs(left - right).max() <= 1e-7 * scale + 1e-11 and np.isfinite(scale)):
                return False
        return True

    def _fixes_unknown(self, line: Line) -> bool:
        """Does moving the unknown in any direction break the equation?"""
        world = self.worlds[0]
        solution = world.values[world.variable]
        moves = np.eye(solution.size).reshape(-1, *solution.shape)
        effects = [line.value(world.where(world.variable, solution * (1 + m / 10))) for m in moves]
        matrix = np.reshape(effects, (solution.size, -1))
        return bool(
            np.isfinite(matrix).all() and np.linalg.matrix_rank(matrix, 1e-10) == solution.size
        )

    def _false_line(self, line: Line, source: str) -> Verdict:
        cause = self._known_mistake(line) or self._general_cause(line)
        claim = "does not follow" if self.is_equation else "is not equal to the starting expression"
        advice = cause or "Redo that step from the line before it, one change at a time."
        message = f"Line {line.number} {claim}. {advice}"
        return Verdict("failed", message, cause, _quote(line.number, source))

    def _known_mistake(self, line: Line) -> str:
        for mistake in self.exercise.mistakes:
            wrong = self._read(mistake.answer)
            with contextlib.suppress(NotationError):  # the spec's slip, which the audit reports
                if all(alike(line, wrong, world) for world in self.elsewhere):
                    return mistake.message
        return ""

    def _general_cause(self, line: Line) -> str:
        if self.is_equation:
            if self._true_at_solution(line):
                return f"It is true, but it no longer fixes `{self.exercise.variable}`."
            sides = [(line.values(w)[0], line.values(w)[1], w) for w in self.worlds]
            if _is_alone(line, self.exercise.variable):
                sides = [(right, left, w) for left, right, w in sides]
            elif all(close(left, -right) for left, right, _ in sides):
                return "The two sides have opposite signs. A term changes sign as it crosses `=`."
            else:
                return ""
        else:
            sides = [(line.value(w), self.start.value(w), w) for w in self.worlds]
        got, expected, _ = sides[0]
        if got.shape != expected.shape:
            return f"It is {shape_name(got)}, where {shape_name(expected)} is needed."
        return patterns.explain(
            [patterns.Pair(a, b, int(w.values.get("n", 0))) for a, b, w in sides]
        )

    def _completeness(self, lines: list[Line]) -> Verdict:
        setting = Setting(self.start, self.elsewhere, self._read, self._draw)
        exercise = self.exercise
        if not (lines and exercise.finish.shown_by(lines[-1], setting)):
            progress = any(
                step.shown_by(line, setting) for step in exercise.steps for line in lines
            )
            if not progress and all(map(self._restates, lines)):
                return diagnosed(f"That only restates the question. {exercise.finish.ask}")
            return diagnosed(
                f"Every line is true, but the last is not the end. {exercise.finish.ask}"
            )
        middle = [line for line in lines if line.form != lines[-1].form]
        for step in exercise.steps:
            if not any(step.shown_by(line, setting) for line in middle):
                return diagnosed(
                    f"The result is right, but a step is skipped or is not as asked. {step.ask}"
                )
        return Verdict("passed", "Every line follows, and the last has the form asked for.")

    def _restates(self, line: Line) -> bool:
        """Is all of the differentiating still to do?"""
        return "grad" in self.start.names and all(
            alike(line, self.start, w) for w in self.elsewhere
        )


def _is_alone(line: Line, variable: str) -> bool:
    return getattr(line.sides[0], "id", None) == variable


def _quote(number: int, source: str) -> tuple[tuple[str, str]]:
    return ((f"line {number}", source[:200]),)
