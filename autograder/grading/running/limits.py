"""What submitted code may use. The instructor's guide states the same figures."""

from dataclasses import dataclass

MB = 2**20

MEMORY = 1024 * MB  # on top of the libraries already loaded
FILE_SIZE = 16 * MB
SCRATCH_SIZE = 64 * MB
SCRATCH_FILES = 1000
OPEN_FILES = 32
REPLY_SIZE = 32 * MB
STEPS_PER_NOTEBOOK = 24  # a notebook has this many times the time of one cell


@dataclass(frozen=True)
class Rules:
    seconds: float = 10  # for one cell, or one check
    confined: bool = True
