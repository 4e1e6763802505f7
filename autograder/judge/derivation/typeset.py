"""Turn a line of NumPy notation into LaTeX, as a textbook would print it."""

import ast
import re
from dataclasses import dataclass, replace

from autograder.judge.derivation.evaluate import World
from autograder.judge.derivation.notation import ALIASES

GREEK = {name: name for name in ("theta", "sigma", "alpha", "pi", "mu", "rho")}
GREEK |= {"lam": "lambda", "eps": "varepsilon"}
SUM, PRODUCT, ATOM = range(3)  # how tightly a piece of LaTeX holds together


def symbol(name: str) -> str:
    """`theta_0` is θ₀, `y_hat` is ŷ, and `x_bar` is x̄."""
    stem, _, suffix = ALIASES.get(name, name).partition("_")
    if stem in GREEK:
        stem = "\\" + GREEK[stem]
    elif len(stem) > 1:
        stem = rf"\mathrm{{{stem}}}"
    if suffix in ("hat", "bar"):
        return rf"\{suffix}{{{stem}}}"
    suffix = suffix.replace("_", ",")
    return f"{{{stem}_{{{suffix}}}}}" if suffix else f"{{{stem}}}"


@dataclass(frozen=True)
class Typesetter:
    """Needs a world for the shapes: `v @ w` prints as vᵀw, and a vector under Σ gains an index."""

    world: World
    indexed: bool = False

    def latex(self, node: ast.expr, at_least: int = SUM) -> str:
        text, tightness = self._piece(node)
        return text if tightness >= at_least else _bracket(text)

    def _piece(self, node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Constant(value=int() | float() as number):
                return f"{number:g}", ATOM
            case ast.Name():
                return symbol(node.id) + ("_i" if self._has_index(node) else ""), ATOM
            case ast.UnaryOp():
                return "-" + self.latex(node.operand, PRODUCT), SUM
            case ast.Attribute():
                return f"{{{self.latex(node.value, ATOM)}}}^\\top", PRODUCT
            case ast.BinOp():
                return self._operation(node)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node.args)
        raise TypeError(ast.dump(node))

    def _operation(self, node: ast.BinOp) -> tuple[str, int]:
        left, right = node.left, node.right
        match node.op:
            case ast.Add() | ast.Sub():
                first = self.latex(left, PRODUCT if getattr(left, "bracketed", False) else SUM)
                sign = "+" if isinstance(node.op, ast.Add) else "-"
                return f"{first} {sign} {self.latex(right, PRODUCT)}", SUM
            case ast.Div():
                return rf"\frac{{{self.latex(left)}}}{{{self.latex(right)}}}", PRODUCT
            case ast.Pow():
                return f"{{{self.latex(left, ATOM)}}}^{{{self.latex(right)}}}", PRODUCT
            case ast.Mult():
                first, second = self._factor(left), self.latex(right, PRODUCT)
                if not self.indexed and self._axes(left) and self._axes(right):
                    return rf"{first} \odot {self.latex(right, ATOM)}", SUM
                digit_follows = re.match(r"\{*\d|\\frac", second)
                return first + (r" \cdot " if digit_follows else r"\,") + second, PRODUCT
        whole = replace(self, indexed=False)
        text = whole._row(left) + whole.latex(right, PRODUCT)
        return (_bracket(text) + "_i", ATOM) if self._has_index(node) else (text, PRODUCT)

    def _factor(self, node: ast.expr) -> str:
        """The first factor of a product, which may start with a minus sign."""
        return self.latex(node, SUM if isinstance(node, ast.UnaryOp) else PRODUCT)

    def _row(self, node: ast.expr) -> str:
        """The left side of `@`, where a flat vector acts as a row."""
        if self._axes(node) != 1:
            return self._factor(node)
        match node:
            case ast.Attribute():
                return self._row(node.value)
            case ast.UnaryOp():
                return "-" + self._row(node.operand)
            case ast.BinOp(op=ast.MatMult()) if self._axes(node.left) == 1:
                return self.latex(node)
            case ast.BinOp(op=ast.Mult()) if self._axes(node.left) == 0:
                return self._factor(node.left) + r"\," + self._row(node.right)
        return f"{{{self.latex(node, ATOM)}}}^\\top "

    def _call(self, name: str, arguments: list[ast.expr]) -> tuple[str, int]:
        first = arguments[0]
        match name:
            case "grad":
                by = getattr(arguments[-1], "id", "") if arguments[1:] else self.world.variable
                sign = rf"\frac{{\partial}}{{\partial {symbol(by)}}}"
                sign = r"\nabla " if self.world.values[by].ndim else sign
                inside = self.latex(first)
                return sign + (
                    inside if isinstance(first, ast.Name) else rf"\left[{inside}\right]"
                ), PRODUCT
            case "sum" | "prod" | "mean":
                sign = {"sum": r"\sum_i ", "prod": r"\prod_i ", "mean": r"\frac{1}{n}\sum_i "}[name]
                return sign + replace(self, indexed=True).latex(first, PRODUCT), PRODUCT
            case "inv" | "solve":
                rest = "".join(self.latex(argument, PRODUCT) for argument in arguments[1:])
                return f"{{{self.latex(first, ATOM)}}}^{{-1}}{rest}", PRODUCT
            case "sqrt":
                return rf"\sqrt{{{self.latex(first)}}}", ATOM
            case "norm":
                return rf"\left\|{self.latex(first)}\right\|", ATOM
            case "abs":
                return rf"\left|{self.latex(first)}\right|", ATOM
        return rf"\operatorname{{{name}}}" + _bracket(self.latex(first)), PRODUCT

    def _axes(self, node: ast.expr) -> int:
        return self.world.value(node).ndim

    def _has_index(self, node: ast.expr) -> bool:
        return self.indexed and self._axes(node) > 0


def _bracket(text: str) -> str:
    return rf"\left({text}\right)"
