"""Start and end the processes in which learners' code runs."""

import contextlib
import multiprocessing
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from autograder.course.folder import PACKAGE
from autograder.errors import CourseError
from autograder.grading.running import confine

Child = tuple[socket.socket, Path]  # the pipe to it, and its scratch folder

# Slow imports, each with the sign in a notebook's code that it will be needed.
LIBRARIES = {
    "numpy.random": r"",
    "helpers.datasets": r"",
    "pandas": r"pandas|datasets\.(?!houses)",
    "scipy.special": r"scipy",
    "scipy.linalg": r"scipy.*linalg",
    "scipy.optimize": r"scipy.*optimize",
    "scipy.stats": r"scipy.*stats",
    "statsmodels.api": r"statsmodels",
    "statsmodels.formula.api": r"statsmodels",
    "matplotlib.pyplot": r"matplotlib|\.plot\b|\.hist\(",
    "sklearn.linear_model": r"sklearn",
}

_per_thread = threading.local()


def require_confinement() -> None:
    if reason := confine.obstacle():
        raise CourseError(
            f"Submitted code cannot be confined here: {reason}.\n"
            "Grade on a recent Linux (a virtual machine or WSL 2 will do), or pass --unconfined "
            "to `linreg grade`, which lets that code read and change all that you can."
        )


def can_fork() -> bool:
    return sys.platform == "linux"  # macOS has fork, but its maths libraries do not survive it


def child(code: str, confined: bool) -> contextlib.AbstractContextManager[Child]:
    """A fresh process that is ready for `code`, and is killed when the block ends."""
    if not confined and not can_fork():
        return _spawned()
    servers = vars(_per_thread).setdefault("servers", {})
    if confined not in servers or servers[confined].process.poll() is not None:
        servers[confined] = ForkServer(confined)
    return servers[confined].fork(
        [name for name, sign in LIBRARIES.items() if re.search(sign, code)]
    )


class ForkServer:
    """Our handle on `forkserver`, which ends itself when this process lets go of it."""

    def __init__(self, confined: bool) -> None:
        if confined:
            require_confinement()
        home = Path(tempfile.mkdtemp(prefix="linreg-"))
        self.scratch = home / "work"
        self.scratch.mkdir()
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        environment = {
            "HOME": str(home),
            "TMPDIR": str(self.scratch),
            "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *_package_folders()]),
            "PYTHONUTF8": "1",
            "MPLBACKEND": "agg",
            "MPLCONFIGDIR": str(self.scratch),
            **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"], "1"),
        }
        arguments = [str(theirs.fileno()), str(self.scratch), "confined" if confined else "free"]
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "autograder.grading.running.forkserver", *arguments],
                cwd=home,
                env=environment,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # no terminal to write to, and no Ctrl-C from it
            )

    @contextlib.contextmanager
    def fork(self, libraries: list[str]) -> Iterator[Child]:
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                socket.send_fds(self.control, [" ".join(libraries).encode()], [theirs.fileno()])
            try:
                yield ours, self.scratch
            finally:
                with contextlib.suppress(OSError):
                    self.control.send(b".")


def _package_folders() -> list[str]:
    """Where the libraries are, for an installation that finds them through HOME or PYTHONPATH."""
    return [entry for entry in sys.path if entry.endswith("-packages")]


@contextlib.contextmanager
def _spawned() -> Iterator[Child]:
    from autograder.grading.running.shell import serve_alone

    ours, theirs = socket.socketpair()
    with ours, tempfile.TemporaryDirectory(prefix="linreg-", ignore_cleanup_errors=True) as scratch:
        with theirs:
            context = multiprocessing.get_context("spawn")
            process = context.Process(target=serve_alone, args=(theirs, scratch), daemon=True)
            process.start()
        try:
            yield ours, Path(scratch)
        finally:
            process.kill()
            process.join()
