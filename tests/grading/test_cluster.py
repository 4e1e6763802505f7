"""A real Dask scheduler and two workers, on loopback."""

import contextlib
import json
import subprocess
import time

from tests.making import FULL, NO_INTERCEPT, SCRIPTS, grades, messages, solved, with_code, write


def test_a_killed_worker_loses_nothing_and_the_code_is_still_confined(tmp_path):
    secret = write(tmp_path, {"secret.txt": "private"}) / "secret.txt"
    pause = "import time; time.sleep(0.3)"
    files = {f"s{i}.ipynb": with_code(f"{pause}  # {i}") for i in range(24)}
    files["wrong.ipynb"] = solved(predict_line=NO_INTERCEPT)
    files["peeks.ipynb"] = solved(
        predict=f"def predict(X, t):\n    open({str(secret)!r})\n    return X @ t"
    )
    address_file, course = tmp_path / "scheduler.json", tmp_path / "course"

    with contextlib.ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen([SCRIPTS / command[0], *command[1:]]))
            stack.callback(process.kill)
            return process

        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        local += ("--scheduler-file", address_file)
        scheduler = start("dask", "scheduler", "--port", "0", *local)
        workers = [
            start("dask", "worker", "--nthreads", "1", "--no-nanny", *local) for _ in range(2)
        ]
        while not (address_file.exists() and address_file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(address_file.read_text())["address"]
        grader = start(
            "linreg",
            "grade",
            write(tmp_path / "in", files),
            "--course",
            course,
            "--scheduler",
            address,
        )
        while len(list(course.glob("autograded/*"))) < 5:
            assert grader.poll() is None
            time.sleep(0.05)
        assert len(list(course.glob("autograded/*"))) < len(files)
        workers[0].kill()
        assert grader.wait(200) == 0

    scores = {student: int(row["score"]) for student, row in grades(course).items()}
    assert scores == {f"s{i}": FULL for i in range(24)} | {"wrong": FULL - 1, "peeks": FULL - 1}
    assert "cannot open other files" in messages(course, "peeks")["predict"]
