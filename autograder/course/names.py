"""Which names a cell sets and which it reads, so that only the cells that matter are run."""

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterable, Sequence

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@functools.lru_cache(maxsize=4096)
def names(source: str) -> tuple[frozenset[str], frozenset[str]]:
    """The global names that `source` sets, and those that it reads."""
    try:
        with warnings.catch_warnings(action="ignore"):
            top = symtable.symtable(source, "<cell>", "exec")
    except UNREADABLE:  # IPython's own syntax, or a slip: go by the look of it
        return seems_to_set(source), frozenset(re.findall(r"[^\W\d]\w*", source))
    tables, found = [top], []
    for table in tables:
        tables += table.get_children()
        found += [s for s in table.get_symbols() if table is top or s.is_global()]
    return (
        frozenset(s.get_name() for s in found if s.is_assigned() or s.is_imported()),
        frozenset(s.get_name() for s in found if s.is_referenced()),
    )


def seems_to_set(text: str) -> frozenset[str]:
    """A quick guess, for text that need not be Python."""
    return frozenset(
        a or b for a, b in re.findall(r"^(?:def +(\w+)|(\w+) *=(?!=))", text, re.MULTILINE)
    )


def is_python(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except UNREADABLE:
        return False
    return True


def sets(source: str) -> frozenset[str]:
    return names(source)[0]


def reads(source: str) -> frozenset[str]:
    return names(source)[1]


@functools.lru_cache(maxsize=1024)
def affects(source: str) -> frozenset[str]:
    """The names that a course cell sets, or alters as in `a[0] = 1`, `a += 1` and `a.append(1)`."""
    try:
        tree = ast.parse(source)
    except UNREADABLE:
        return sets(source)
    altered: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                altered |= reads(ast.unparse(node.value))
            case ast.Call(
                func=ast.Attribute(value=ast.Name(id=name), attr="append" | "extend" | "update")
            ):
                altered.add(name)
    return sets(source) | altered


@functools.lru_cache(maxsize=1024)
def _imports(source: str) -> dict[str, str]:
    """Each name that a course cell imports, with the line that does it."""
    lines = re.findall(r"^(?:from \S+ )?import [^(\n]*$", source, re.MULTILINE)
    return {name: line for line in lines for name in sets(line)}


def needed(wanted: Iterable[str], cells: Sequence[str]) -> dict[str, str]:
    """Those of the course's `cells` that the `wanted` names depend on, however indirectly.

    Each comes with what to run of it: the whole, or only the imports that are wanted.
    """
    wanted, whole = set(wanted), set[str]()
    while more := [c for c in cells if c not in whole and (affects(c) & wanted) - set(_imports(c))]:
        whole.update(more)
        wanted.update(*map(reads, more))
    imports = {cell: [v for k, v in _imports(cell).items() if k in wanted] for cell in cells}
    return {
        c: c if c in whole else "\n".join(imports[c]) for c in cells if c in whole or imports[c]
    }
