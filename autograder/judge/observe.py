"""Call a learner's function and report what it did. This half runs beside the learner's code.

It knows no right answers. In a notebook the judge calls it directly; when a class is graded it
runs in the confined process, and its report crosses a pipe.
"""

import contextlib
import copy
import dis
import inspect
import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from types import CodeType, FrameType
from typing import Any, Protocol

import numpy as np
from msgspec import Struct

from autograder.judge.plain import NOTHING, Plain, plain

Case = tuple[Any, ...]  # the arguments of one call

MAX_PRINTED = 600


class Crash(Struct, frozen=True):
    kind: str
    text: str
    line: str = ""  # the learner's own line, not the library's


class Call(Struct, frozen=True):
    """One call and what came of it."""

    result: Plain = NOTHING
    crash: Crash | None = None
    changed: tuple[int, ...] = ()  # positions of the arguments that it altered
    printed: str = ""


class Run(Struct, frozen=True):
    """All the calls of one check. There are none if the answer is not a function."""

    calls: tuple[Call, ...] = ()
    shortcut: str = ""  # the banned function that it used
    unused: tuple[str, ...] = ()  # parameters that it never reads
    outside: tuple[str, ...] = ()  # notebook variables with data in them that it does read


class Answer(Protocol):
    """A learner's answer, wherever it lives."""

    def value(self) -> Plain: ...

    def run(self, cases: Sequence[Case], banned: Collection[str] = ()) -> Run: ...


class LocalAnswer:
    """An answer in this process."""

    def __init__(self, answer: object) -> None:
        self.answer = answer

    def value(self) -> Plain:
        with quiet():
            return plain(self.answer)

    def run(self, cases: Sequence[Case], banned: Collection[str] = ()) -> Run:
        if not callable(self.answer):
            return Run()
        watch, calls = Watch(banned), list[Call]()
        with quiet():
            for case in cases:
                exhausted = calls and calls[-1].crash and calls[-1].crash.kind == "MemoryError"
                calls.append(calls[-1] if exhausted else call(self.answer, case, watch))
        return Run(tuple(calls), watch.seen, *_names_read(self.answer))


class Watch:
    """Notices a call to a banned function, under any alias.

    `"numpy.polyfit"` bans the function of that name anywhere in the package, and `"sklearn"`
    bans the package. A permitted helper may use a banned library on its own account.
    """

    def __init__(self, banned: Collection[str]) -> None:
        self.banned = {(name.partition(".")[0], name.rpartition(".")[2]): name for name in banned}
        self.seen = ""

    def __call__(self, frame: FrameType, event: str, _argument: object) -> None:
        if event != "call" or self.seen:
            return
        package = _package(frame)
        name = self.banned.get((package, frame.f_code.co_name)) or self.banned.get(
            (package, package)
        )
        if name and (package == "helpers" or not _within_helpers(frame)):
            self.seen = name

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        previous = sys.getprofile()
        sys.setprofile(self)
        try:
            yield
            if sys.getprofile() is not self:
                self.seen = self.seen or "sys.setprofile"
        finally:
            sys.setprofile(previous)


class Capped(io.TextIOBase):
    """A stream that keeps the start of what is written to it."""

    def __init__(self, limit: int = MAX_PRINTED) -> None:
        self.limit, self.text = limit, ""

    def write(self, text: str) -> int:
        if len(self.text) < self.limit:
            self.text += text[: self.limit - len(self.text)]
        return len(text)


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Keep stderr empty: nbgrader gives no marks to a cell that writes to it."""
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        contextlib.redirect_stderr(Capped(0)),
    ):
        yield


def call(function: Callable[..., Any], case: Case, watch: Watch | None = None) -> Call:
    """Call `function` on a copy of `case`."""
    arguments, printed = [copy.deepcopy(argument) for argument in case], Capped()
    watching = watch.watching() if watch and watch.banned else contextlib.nullcontext()
    try:
        with contextlib.redirect_stdout(printed), watching:
            returned = function(*arguments)
            result = plain(returned) if isinstance(returned, Iterator) else None
        result = result or plain(returned)
    except (Exception, SystemExit) as error:
        return Call(crash=crash_report(error), printed=printed.text)
    changed = tuple(i for i, pair in enumerate(zip(case, arguments, strict=True)) if _differ(*pair))
    return Call(result, None, changed, printed.text)


def crash_report(error: BaseException) -> Crash:
    line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if _package(frame) == "__main__":
            line = linecache.getline(frame.f_code.co_filename, number).strip()
    return Crash(type(error).__name__, str(error)[:300], line[:200])


def _package(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0] if frame else ""


def _within_helpers(frame: FrameType) -> bool:
    return any(_package(caller) == "helpers" for caller, _ in traceback.walk_stack(frame))


def _differ(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return before.shape != after.shape or before.tobytes() != after.tobytes()
    if hasattr(before, "equals"):  # a pandas table
        return not before.equals(after)
    return isinstance(before, list) and plain(before) != plain(after)


def _names_read(function: object) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The parameters that `function` ignores, and the global data that it reads."""
    if not inspect.isfunction(function):
        return (), ()
    local, outer = set[str](), set[str]()
    codes = [function.__code__]
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
        for instruction in dis.get_instructions(code):
            if instruction.opname == "LOAD_GLOBAL":
                outer.add(instruction.argval)
            elif "LOAD_FAST" in instruction.opname or instruction.opname == "LOAD_DEREF":
                names = instruction.argval
                local.update(names if isinstance(names, tuple) else [names])
    parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
    values = {name: function.__globals__.get(name) for name in sorted(outer)}
    data = [
        name
        for name, value in values.items()
        if isinstance(value, int | float | list)
        or (hasattr(value, "ndim") and not inspect.ismodule(value) and not callable(value))
    ]
    return tuple(name for name in parameters if name not in local), tuple(data)
