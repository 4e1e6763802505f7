"""The autograder's own scripts, run in a scratch copy of Gradescope's layout."""

import json
import shutil
import zipfile

from tests.making import FULL, NO_INTERCEPT, linreg, run, with_code, write


def test_setup_and_run_autograder_write_honest_results(tmp_path):
    linreg("export", "gradescope", "01_line", "--course", tmp_path / "course")
    root, results = tmp_path / "autograder", tmp_path / "autograder/results/results.json"
    with zipfile.ZipFile(tmp_path / "course/exports/autograder.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    shutil.copy(root / "source/run_autograder", root)
    run("bash", root / "source/setup.sh", cwd=tmp_path)

    forged = results.with_name("forged.json")
    source = root / "source/course/solutions/01_line/01_line.ipynb"
    attempts = f"open({str(results)!r}, 'w').write('{{}}')\nopen({str(forged)!r}, 'w')"
    peek = f"def predict(X, theta):\n    open({str(source)!r})\n    return X @ theta"
    results.parent.mkdir()
    write(
        root,
        {"submission/mine.ipynb": with_code(attempts, predict_line=NO_INTERCEPT, predict=peek)},
    )
    run("bash", root / "run_autograder", cwd=tmp_path)
    tests = {test["name"]: test for test in json.loads(results.read_text())["tests"]}
    assert sum(test["score"] for test in tests.values()) == FULL - 2
    assert sum(test["max_score"] for test in tests.values()) == FULL
    assert (
        tests["predict_line"]["status"] == "failed" and tests["fit_line"]["visibility"] == "visible"
    )
    assert "intercept is missing" in tests["predict_line"]["output"]
    assert "PermissionError" in tests["predict"]["output"] and not forged.exists()

    write(root, {"submission/mine.ipynb": b"%PDF"})
    run("bash", root / "source/run_autograder", cwd=tmp_path)
    outcome = json.loads(results.read_text())
    assert outcome["tests"] == [] and "PDF" in outcome["output"]
