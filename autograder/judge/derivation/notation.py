"""Read a line of a derivation into a syntax tree. Only listed forms pass, and nothing is run."""

import ast
import difflib
import functools
import re
from collections.abc import Collection

MAX_LINE = 400
MAX_DEPTH = 40
MAX_NUMBER = 1e9

# Each function, with the fewest and the most arguments that it takes.
FUNCTIONS = {
    "grad": (1, 2),
    "solve": (2, 2),
    **dict.fromkeys(
        ["inv", "sum", "mean", "prod", "log", "exp", "sqrt", "norm", "abs", "len"], (1, 1)
    ),
}
OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.Pow)

ALIASES = {
    "intercept": "theta_0",
    "slope": "theta_1",
    "epsilon": "eps",
}  # either name will do for these

SPELLINGS = str.maketrans(
    {
        "θ": "theta", "σ": "sigma", "α": "alpha", "λ": "lam", "π": "pi", "ε": "eps", "∇": "grad",
        "ᵀ": ".T", "²": "**2", "₀": "0", "₁": "1", "½": "(1/2)",
        "−": "-", "–": "-", "·": "*", "×": "*", "\u00a0": " ", "\t": " ",
    }
)  # fmt: skip

SLIPS = {
    r"\\": "Write NumPy notation, not LaTeX: `X.T @ y / n`. It is typeset for you.",
    r"\^\s*[{(]?\s*T\b|\*\*\s*T\b|'": "A transpose is written `X.T`.",
    r"\^\s*[{(]?\s*-\s*1": "The inverse of a matrix is written `inv(A)`.",
    r"\^": "A power is written `**`, as in `x**2`.",
    r"\|": "For a squared length write `v @ v`, and for an absolute value `abs(v)`.",
    r"(?<![\w.])\d+\.?\d*(?![eE][-+]?\d)[A-Za-z]|(?<![\w.])\d+\.?\d*\s*\(|\)\s*[\w(]|\w +\w": (
        "A product needs its sign: `2 * x` for numbers, `X @ theta` for matrices."
    ),
    r"[\[\]{}]": "Use round brackets, and whole vectors with no index: `sum(x * y)`.",
}


class NotationError(Exception):
    """A line cannot be read. The message says what to write in its place."""


@functools.lru_cache(maxsize=1024)
def parse(text: str, symbols: tuple[str, ...]) -> ast.expr:
    """The tree of one expression over `symbols`."""
    if len(text) > MAX_LINE:
        raise NotationError(f"It is longer than {MAX_LINE} characters. Take a smaller step.")
    text = re.sub(r"\b(np|numpy|math)\.(linalg\.)?", "", text.translate(SPELLINGS)).strip()
    text = re.sub(r"\blambda\b", "lam", re.sub(r",\s*axis\s*=\s*0", "", text))
    if not text:
        raise NotationError("One side of its `=` is empty.")
    if re.search(r"\bfor\b", text):
        raise NotationError("Write whole vectors in place of a loop: `sum(x * y)`.")
    for pattern, advice in SLIPS.items():
        if re.search(pattern, text):
            raise NotationError(advice)
    if text.count("(") != text.count(")"):
        raise NotationError("Its brackets do not pair up. Keep each step on one line.")
    try:
        tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise NotationError("It is not a complete expression. Look for a stray sign.") from None
    return _checked(tree, symbols, MAX_DEPTH)


def _checked(node: ast.expr, symbols: Collection[str], depth: int) -> ast.expr:
    """A copy of the tree in the standard spelling, if every node in it is allowed."""
    if depth == 0:
        raise NotationError(f"It is nested more than {MAX_DEPTH} deep. Take a smaller step.")

    def inner(child: ast.expr) -> ast.expr:
        return _checked(child, symbols, depth - 1)

    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            if abs(number) > MAX_NUMBER:
                raise NotationError("A number in it is too large.")
            return ast.Constant(number)
        case ast.Name(id=name):
            return ast.Name(_symbol(name, symbols))
        case ast.UnaryOp(op=ast.UAdd()):
            return inner(node.operand)
        case ast.UnaryOp(op=ast.USub()):
            return ast.UnaryOp(node.op, inner(node.operand))
        case ast.BinOp() if isinstance(node.op, OPERATORS):
            left = inner(node.left)
            # The tree forgets the brackets of `(a - b) + c`, but they show the writer's intent.
            starts = [getattr(part, "col_offset", 0) for part in (node, node.left)]
            vars(left)["bracketed"] = starts[0] < starts[1]
            return ast.BinOp(left, node.op, inner(node.right))
        case ast.Attribute(attr="T"):
            return ast.Attribute(inner(node.value), "T")
        case ast.Call(func=ast.Attribute(value=owner, attr=name), keywords=[]):  # v.sum()
            return inner(ast.Call(ast.Name(name), [owner, *node.args], []))
        case ast.Call(func=ast.Name(id="dot" | "matmul"), args=[left, right], keywords=[]):
            return inner(ast.BinOp(left, ast.MatMult(), right))
        case ast.Call(func=ast.Name(id="transpose"), args=[matrix], keywords=[]):
            return inner(ast.Attribute(matrix, "T"))
        case ast.Call(func=ast.Name(id="square"), args=[base], keywords=[]):
            return inner(ast.BinOp(base, ast.Pow(), ast.Constant(2)))
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            name = "log" if name == "ln" else name
            _require_function(name, len(node.args), symbols)
            return ast.Call(ast.Name(name), [inner(argument) for argument in node.args], [])
    raise NotationError(
        "Only `+ - * / ** @`, `.T`, round brackets and the listed names can be used here."
    )


def _bare(name: str) -> str:
    """The same for `theta_0`, `theta0` and `intercept`."""
    return ALIASES.get(name, name).replace("_", "")


def _symbol(name: str, symbols: Collection[str]) -> str:
    for symbol in symbols:
        if _bare(name) == _bare(symbol):
            return symbol
    if name in FUNCTIONS:
        raise NotationError(f"`{name}` needs brackets after it: `{name}(...)`.")
    alike = [symbol for symbol in symbols if symbol.lower() == name.lower()]
    alike = alike or difflib.get_close_matches(name, list(symbols), 1)
    guess = f" Did you mean `{alike[0]}`?" if alike else ""
    known = ", ".join(f"`{symbol}`" for symbol in symbols)
    raise NotationError(f"`{name[:30]}` is not a name in this exercise.{guess} It has {known}.")


def _require_function(name: str, count: int, symbols: Collection[str]) -> None:
    if name in symbols:
        raise NotationError(
            f"`{name}` is not a function. Write it alone, or put `*` or `@` before the bracket."
        )
    if name not in FUNCTIONS:
        known = ", ".join(f"`{function}`" for function in FUNCTIONS)
        raise NotationError(f"`{name[:30]}` is not a function here. You can use {known}.")
    fewest, most = FUNCTIONS[name]
    if not fewest <= count <= most:
        raise NotationError(f"`{name}` takes {'one argument' if fewest == 1 else 'two arguments'}.")


def names_in(tree: ast.AST) -> set[str]:
    """Every symbol and function that a tree mentions."""
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
