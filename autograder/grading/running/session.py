"""The judge's side of the pipe. Whatever the other side does, a call here ends in time."""

import contextlib
import functools
import os
import pickle
import socket
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from autograder.errors import CourseError
from autograder.grading.running import limits, wire
from autograder.judge.exercise import AnswerLost
from autograder.judge.observe import Case, Crash, Run
from autograder.judge.plain import Plain

START_SECONDS = 300  # loading the libraries is not the learner's time
POLL_SECONDS = 0.05

ENDED = "ended the Python process, as `exit()`, a crash or running out of memory does"
GARBLED = "sent the grader something that is not a result, or a result far too large"


class Session:
    def __init__(self, channel: socket.socket, scratch: Path, seconds: float) -> None:
        self.channel, self.scratch, self.seconds = channel, scratch, seconds
        self.statement = -1  # how far the last cell got
        self._deadline = self._inspected = time.monotonic()

    def start(self, files: dict[str, bytes]) -> None:
        try:
            self.channel.settimeout(START_SECONDS)
            wire.receive(self.channel.recv, 0)
            self.ask(wire.Progress, "place", files)
        except (OSError, EOFError, AnswerLost) as error:
            raise CourseError(
                f"The process that runs submitted code did not start: {error!r}"
            ) from None

    def execute(self, source: str, skipped: Collection[int] = ()) -> Crash | None:
        """Run a cell, without the statements in `skipped`, and return its first error."""
        self.statement = -1
        progress = self.ask(wire.Progress, "execute", source, set(skipped))
        while not progress.done:
            self.statement += 1
            progress = self._reply(wire.Progress)
        return progress.crash

    def ask(self, kind: Any, *request: object) -> Any:
        message = pickle.dumps(request)
        self._deadline = time.monotonic() + self.seconds
        with self._losses():
            self.channel.settimeout(self.seconds)
            wire.send(self.channel, message)
            self.channel.settimeout(POLL_SECONDS)
        return self._reply(kind)

    def _reply(self, kind: Any) -> Any:
        with self._losses():
            return _decoder(kind).decode(wire.receive(self._read, limits.REPLY_SIZE))

    def _read(self, size: int) -> bytes:
        while (now := time.monotonic()) < self._deadline:
            if now > self._inspected + POLL_SECONDS:
                self._inspect_scratch()
                self._inspected = now
            with contextlib.suppress(TimeoutError):
                return self.channel.recv(size)
        raise TimeoutError

    def _inspect_scratch(self) -> None:
        total = 0
        with os.scandir(self.scratch) as entries, contextlib.suppress(FileNotFoundError):
            for count, entry in enumerate(entries):
                total += entry.stat(follow_symlinks=False).st_size
                if total > limits.SCRATCH_SIZE or count >= limits.SCRATCH_FILES:
                    raise AnswerLost("wrote more files, or more to them, than is allowed")

    @contextlib.contextmanager
    def _losses(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise AnswerLost(
                f"did not finish within {self.seconds:g} seconds, perhaps in an endless loop"
            ) from None
        except (OSError, EOFError):
            raise AnswerLost(ENDED) from None
        except (msgspec.DecodeError, ValueError, RecursionError, OverflowError):
            raise AnswerLost(GARBLED) from None


@functools.cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder:
    return msgspec.msgpack.Decoder(kind)


@dataclass(frozen=True)
class RemoteAnswer:
    """An answer that stays in the learner's process."""

    session: Session
    name: str
    as_offered: bool = False  # prefer what the last cell passed to `check` under this name

    def value(self) -> Plain:
        return self.session.ask(Plain, "value", self.name, self.as_offered)

    def run(self, cases: Sequence[Case], banned: Collection[str] = ()) -> Run:
        run = self.session.ask(Run, "run", self.name, self.as_offered, cases, banned)
        if len(run.calls) not in (0, len(cases)):
            raise AnswerLost(GARBLED)
        return run
