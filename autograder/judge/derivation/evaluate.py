"""The value of an expression, once its symbols are given numbers."""

import ast
import functools
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy import ndarray

from autograder.judge.derivation.notation import NotationError, names_in

STEP = 1e-30  # a complex step has no cancellation error, so it can be this small

OPERATIONS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.Pow: ("**", operator.pow),
    ast.MatMult: ("@", operator.matmul),
}

# All of these carry a complex step through, which NumPy's own norm and abs do not.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "inv": np.linalg.inv,
    "solve": np.linalg.solve,
    "sum": lambda v: v.sum(axis=0),
    "mean": lambda v: v.sum(axis=0) / len(v),
    "prod": lambda v: v.prod(axis=0),
    "log": np.log,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "norm": lambda v: np.sqrt(np.sum(v * v)),
    "abs": lambda v: v * np.sign(v.real),
    "len": lambda v: float(len(v)),
}


@dataclass(frozen=True)
class World:
    """Numbers for the symbols, and a way to read `grad`."""

    values: Mapping[str, ndarray]
    definitions: Mapping[str, ast.expr] = field(default_factory=dict)
    variable: str = ""  # what `grad(u)` differentiates by
    decoy: bool = False  # read `grad` as a linear map that obeys no rule of calculus
    by_columns: bool = False  # lay out the derivative of a vector with a column for each entry
    within_grad: bool = False
    known: dict[object, list[ndarray]] = field(default_factory=dict, init=False)  # lines' values

    @functools.cached_property
    def as_decoy(self) -> "World":
        return replace(self, decoy=True)

    def where(self, name: str, value: ndarray) -> "World":
        values = {**self.values, name: value}  # `replace` is slow, and this is the hottest path
        return World(
            values, self.definitions, self.variable, self.decoy, self.by_columns, self.within_grad
        )

    def value(self, node: ast.expr) -> ndarray:
        match node:
            case ast.BinOp():
                return _operate(node, self.value(node.left), self.value(node.right))
            case ast.Name():
                defined = self.definitions.get(node.id)
                return self.value(defined) if defined else self.values[node.id]
            case ast.Constant():
                return np.array(node.value, dtype=float)
            case ast.UnaryOp():
                return np.asarray(-self.value(node.operand))
            case ast.Attribute():
                return self.value(node.value).T
            case ast.Call(func=ast.Name(id="grad")):
                return self._grad(*node.args)
            case ast.Call(func=ast.Name(id="sum" | "mean" | "prod" as name), args=[terms]):
                return _apply(name, [self._rows(terms)])
            case ast.Call(func=ast.Name(id=name)):
                return _apply(name, [self.value(argument) for argument in node.args])
        raise TypeError(ast.dump(node))

    def _rows(self, node: ast.expr) -> ndarray:
        """The terms under a Σ, where a plain number stands once for each row."""
        value = self.value(node)
        if value.ndim == 0 and "n" in self.values and not _is_total(node):
            return np.full(int(self.values["n"]), value)
        return value

    def _grad(self, node: ast.expr, by: ast.expr | None = None) -> ndarray:
        name = self.variable if by is None else getattr(by, "id", "")
        if name not in self.values:
            raise NotationError(
                "Say what to differentiate by, with one symbol, as in `grad(u, slope)`."
            )
        if self.within_grad:
            raise NotationError("One `grad` cannot stand inside another.")
        inside, point = replace(self, within_grad=True), self.values[name]

        def at(moved: ndarray) -> ndarray:
            return inside.where(name, moved).value(node)

        if point.ndim > 1 or at(point).ndim > 1:
            raise NotationError("`grad` works with numbers and vectors, not with matrices.")
        if self.decoy:
            a, b, w = (np.cos(k * point + k) for k in (3, 5, 7))  # arbitrary, but repeatable
            slopes = np.multiply.outer(at(point * (1 + a / 2)) - at(point * (1 + b / 2)), w)
        elif point.ndim == 0:
            slopes = np.imag(at(point + STEP * 1j)) / STEP
        else:
            steps = STEP * 1j * np.eye(len(point))
            slopes = np.stack([np.imag(at(point + step)) / STEP for step in steps], axis=-1)
        return np.asarray(slopes.T if self.by_columns else slopes)


def _is_total(node: ast.expr) -> bool:
    return bool(names_in(node) & {"sum", "mean", "prod", "norm"}) or "@" in ast.unparse(node)


def _operate(node: ast.BinOp, left: ndarray, right: ndarray) -> ndarray:
    sign, operation = OPERATIONS[type(node.op)]
    if sign == "**" and left.ndim == 2 and np.any(right.real < 0):
        raise NotationError("The inverse of a matrix is written `inv(A)`.")
    if sign == "/" and right.ndim == 2:
        raise NotationError("One cannot divide by a matrix. Multiply by `inv(A)`.")
    if sign in "+-" and {left.ndim, right.ndim} == {0, 2}:
        raise NotationError("It adds a number to a matrix, which would change every entry.")
    try:
        return np.asarray(operation(left, right))
    except ValueError:
        advice = "Check the order of the factors, and each `.T`."
        if sign == "@" and 0 in (left.ndim, right.ndim):
            advice = "A single number is multiplied with `*`."
        elif sign == "*":
            advice = "A matrix product is written `@`."
        elif sign != "@":
            advice = "The two must have one shape."
        raise NotationError(
            f"The shapes do not fit: `{ast.unparse(node.left)}` is {shape_name(left)} and "
            f"`{ast.unparse(node.right)}` is {shape_name(right)}, with `{sign}` between. {advice}"
        ) from None


def _apply(name: str, arguments: list[ndarray]) -> ndarray:
    if name in ("sum", "mean", "prod") and arguments[0].ndim == 0:
        raise NotationError(f"`{name}` runs over the entries of a vector, but is given one number.")
    try:
        if name in ("inv", "solve") and np.linalg.cond(arguments[0]) > 1e12:
            raise np.linalg.LinAlgError
        return np.asarray(FUNCTIONS[name](*arguments))
    except (ValueError, TypeError):
        need = " It needs a square matrix of full rank." if name in ("inv", "solve") else ""
        raise NotationError(
            f"`{name}` cannot be applied to what it is given, {shape_name(arguments[0])}.{need}"
        ) from None


def shape_name(value: ndarray) -> str:
    if value.ndim == 0:
        return "one number"
    return (
        f"a vector of {len(value)}" if value.ndim == 1 else "a {} × {} matrix".format(*value.shape)
    )
