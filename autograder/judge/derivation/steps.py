"""What a line of a derivation can be required to show."""

import ast
import copy
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.judge.compare import close
from autograder.judge.derivation.evaluate import World
from autograder.judge.derivation.notation import names_in
from autograder.judge.patterns import ratio

Draw = Callable[[np.random.Generator], Mapping[str, Any]]  # random numbers for the symbols


@dataclass(frozen=True)
class Line:
    """One expression, or the two sides of an equation."""

    sides: tuple[ast.expr, ...]
    number: int = 0
    by_columns: bool = False

    @functools.cached_property
    def names(self) -> set[str]:
        return set().union(*map(names_in, self.sides))

    @functools.cached_property
    def form(self) -> tuple[str, ...]:
        """Equal for two lines that differ only in spacing and spare brackets."""
        return tuple(map(ast.dump, self.sides))

    def values(self, world: World) -> list[np.ndarray]:
        if self not in world.known:
            laid_out = replace(world, by_columns=True) if self.by_columns else world
            world.known[self] = [laid_out.value(side) for side in self.sides]
        return world.known[self]

    def value(self, world: World) -> np.ndarray:
        """An expression's value, or an equation's left side less its right."""
        left, *right = self.values(world)
        return left - right[0] if right else left


@dataclass(frozen=True)
class Setting:
    """What a step needs in order to judge a line."""

    start: Line
    worlds: Sequence[World]  # in which an equation's unknown is not at its solution
    read: Callable[[str], Line]
    redraw: Callable[[Draw], Sequence[World]]


@dataclass(frozen=True)
class Step:
    """A kind of line. `ask` describes it to a learner who has not written one.

    A line shows the step if it meets every condition that is given:

    - `lacks`: it mentions none of these symbols and functions.
    - `has`: it mentions all of these, and its value depends on them.
    - `chain_rule`: some differentiating is done and some is left, as after the chain rule.
    - `expanded`: no sum stands inside a product, a power or `sum(...)`.
    - `like`: it is one of these lines up to algebra, with no more and no less differentiated.
      For an equation the two sides must match, up to a factor and to changing places.
    - `solved`: the equation has the unknown alone on one side, and not on the other.
    - `holds_in`: it equals the start in these worlds too, so it uses no special fact.
    - `fails_in`: it does not, so it has used one.
    """

    ask: str
    lacks: Sequence[str] = ()
    has: Sequence[str] = ()
    chain_rule: bool = False
    expanded: bool = False
    like: Sequence[str] = ()
    solved: bool = False
    holds_in: Draw | None = None
    fails_in: Draw | None = None

    def shown_by(self, line: Line, setting: Setting) -> bool:
        return (
            not line.names & set(self.lacks)
            and all(_depends_on(name, line, setting.worlds[0]) for name in self.has)
            and (not self.chain_rule or _half_differentiated(line, setting))
            and (not self.expanded or all(map(_expanded, line.sides)))
            and (not self.like or any(_like(line, setting.read(t), setting) for t in self.like))
            and (not self.solved or _solved(line, setting.worlds[0]))
            and (not self.holds_in or _holds(line, setting, self.holds_in))
            and (not self.fails_in or not _holds(line, setting, self.fails_in))
        )


def decoy_value(line: Line, world: World) -> np.ndarray:
    """Algebra leaves this as it is. Only real differentiation changes it."""
    return line.value(world.as_decoy)


def alike(line: Line, other: Line, world: World, side_by_side: bool = False) -> bool:
    """Do the lines differ by algebra alone? Equations may differ by a factor too."""
    if len(line.sides) == 1:
        return close(decoy_value(line, world), decoy_value(other, world))
    unknown, decoy = world.values[world.variable], world.as_decoy
    points = [decoy.where(world.variable, unknown * scale) for scale in (1, 1.7)]
    ours, theirs = (
        np.stack([np.broadcast_arrays(*each.values(point)) for point in points], axis=1)
        for each in (line, other)
    )
    if side_by_side:
        return abs(ratio(ours, theirs)) > 0 or abs(ratio(ours[::-1], theirs)) > 0
    return abs(ratio(ours[0] - ours[1], theirs[0] - theirs[1])) > 0


def _half_differentiated(line: Line, setting: Setting) -> bool:
    """Is it neither the question, nor the answer, nor a fixed blend of the two?"""
    blends = []
    for world in setting.worlds:
        truth = line.value(world)
        left_to_do = decoy_value(line, world) - truth
        if close(truth + left_to_do, truth):
            return False
        blends.append(
            ratio(left_to_do, decoy_value(setting.start, world) - setting.start.value(world))
        )
    return not np.allclose(blends, blends[0])


def _depends_on(name: str, line: Line, world: World) -> bool:
    """Padding such as `+ 0 * exp(1)` mentions a name without depending on it."""

    class Disturb(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            target = node.func if isinstance(node, ast.Call) else node
            if isinstance(node, ast.expr) and getattr(target, "id", None) == name:
                return ast.BinOp(node, ast.Mult(), ast.Constant(1.1))
            if isinstance(node, ast.Call) and getattr(target, "id", None) == "grad":
                return ast.Call(node.func, [self.visit(node.args[0]), *node.args[1:]], [])
            return self.generic_visit(node)

    disturbed = replace(line, sides=tuple(Disturb().visit(copy.deepcopy(s)) for s in line.sides))
    pairs = zip(disturbed.values(world), line.values(world), strict=True)
    return not all(close(after, before) for after, before in pairs)


def _expanded(tree: ast.expr) -> bool:
    """A plain factor such as 1/(2n) may stay outside a bracket."""

    def is_sum(node: ast.expr) -> bool:
        match node:
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return True
            case ast.BinOp():
                return is_sum(node.left) or is_sum(node.right)
            case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner):
                return is_sum(inner)
        return False

    def is_unexpanded(node: ast.AST) -> bool:
        match node:
            case ast.BinOp(op=ast.MatMult() | ast.Pow()):
                return is_sum(node.left) or is_sum(node.right)
            case ast.BinOp(op=ast.Mult()):
                sides = (node.left, node.right)
                return any(map(is_sum, sides)) and all(names_in(s) - {"n"} for s in sides)
            case ast.Call(func=ast.Name(id="norm" | "sum" | "mean")):
                return is_sum(node.args[0])
        return False

    return not any(map(is_unexpanded, ast.walk(tree)))


def _like(line: Line, route: Line, setting: Setting) -> bool:
    return all(alike(line, route, world, side_by_side=True) for world in setting.worlds)


def _solved(line: Line, world: World) -> bool:
    def involves_unknown(tree: ast.expr) -> bool:
        names = names_in(tree)
        defined = [world.definitions[name] for name in names & set(world.definitions)]
        return bool(names & {world.variable, "grad"}) or any(map(involves_unknown, defined))

    return any(
        getattr(alone, "id", None) == world.variable and not involves_unknown(rest)
        for alone, rest in (line.sides, line.sides[::-1])
    )


def _holds(line: Line, setting: Setting, draw: Draw) -> bool:
    return all(close(line.value(w), setting.start.value(w)) for w in setting.redraw(draw))
