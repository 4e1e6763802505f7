"""What version 1.0.0 saved still opens. These samples are frozen: never regenerate them."""

import contextlib
import sqlite3

from autograder.course.audit import answers
from autograder.judge import LocalAnswer, judge
from autograder.specs import Specs
from benchmarks.answers import read_lesson
from tests.making import ROOT, grades, linreg, messages, write

STORED, CLASS = ROOT / "tests/stored", ROOT / "examples/made_up_class"


def test_notebooks_records_and_the_gradebook(tmp_path):
    files = {
        ".linreg/results/made_up_01/01_line.json": STORED / "record.json",
        "submitted/made_up_01/01_line/01_line.ipynb": CLASS / "made_up_01.ipynb",
    }
    write(tmp_path, {name: path.read_bytes() for name, path in files.items()})
    with contextlib.closing(sqlite3.connect(tmp_path / "gradebook.db")) as database:
        database.executescript((STORED / "gradebook.sql").read_text("utf-8"))
    linreg("grade", CLASS, cwd=tmp_path)
    assert [row["score"] for row in grades(tmp_path).values()] == [
        "10",
        "6",
        "7",
        "3",
        "9",
        "4",
        "9",
        "8",
        "6",
        "7",
        "11",
        "",
    ]
    assert "Half marks for the method." in messages(tmp_path, "made_up_01")["correlation"]


def test_sealed_exercises():
    own, worked = Specs.at(STORED).own, answers(read_lesson("01_line"))
    assert len(own) == 4
    for name, exercise in own.items():
        assert judge(exercise, LocalAnswer(worked[name])).passed
        assert judge(exercise, LocalAnswer(0)).outcome == "failed"
