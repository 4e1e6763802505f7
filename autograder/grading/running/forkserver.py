"""A warm process that forks one child for each notebook.

It starts with an empty environment and never sees a notebook, a seed or an answer, so its
children inherit none. Run as a module, with its control socket, its scratch folder and its mode.
"""

import contextlib
import gc
import importlib
import os
import shutil
import signal
import socket
import sys
from pathlib import Path

from autograder.grading.running import wire
from autograder.grading.running.confine import Confinement, limit_sizes
from autograder.grading.running.shell import Shell


def main(control: socket.socket, scratch: Path, confined: bool) -> None:
    shell = Shell()
    confinement = Confinement(scratch) if confined else None
    while True:
        libraries, descriptors, _, _ = socket.recv_fds(control, 4096, 1)
        if not descriptors:
            return
        _load(libraries.decode().split())
        with socket.socket(fileno=descriptors[0]) as channel:
            child = os.fork()
            if child == 0:
                control.close()
                _live(shell, channel, scratch, confinement)
        try:
            control.recv(1)  # the judge has finished with this child, or has gone
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        for entry in scratch.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()


def _load(libraries: list[str]) -> None:
    """Import here, once, what each child would otherwise import for itself."""
    for name in libraries:
        if name not in sys.modules:
            with contextlib.suppress(ImportError):
                importlib.import_module(name)
    gc.freeze()  # so that a child's collector does not copy the pages it shares with us


def _live(shell: Shell, channel: socket.socket, scratch: Path, cage: Confinement | None) -> None:
    try:
        os.chdir(scratch)
        limit_sizes()
        if cage:
            cage.enter()
        os.dup2(1, 2)  # from here on, errors are the learner's, and go nowhere
        wire.send(channel, b"")
        shell.serve(channel)
    except Exception as error:
        os.write(2, f"{error!r}\n".encode())
    finally:
        os._exit(0)


if __name__ == "__main__":
    work = Path(sys.argv[2])
    try:
        with contextlib.suppress(ConnectionError):
            main(socket.socket(fileno=int(sys.argv[1])), work, sys.argv[3] == "confined")
    finally:
        shutil.rmtree(work.parent, ignore_errors=True)
    os._exit(0)  # nothing is left to tidy, and unloading the libraries is slow
