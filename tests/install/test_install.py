"""The installed command works without access to the clone."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from helpers.user_files import load_wine_frame, read_scores, write_dataset_file

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--system-certs"]


def run_process(*arguments, **options):
    result = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def list_files(directory):
    return {path for path in directory.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def test_readme_command_runs_on_python_3_15(working_directory, tmp_path):
    venv = tmp_path / "venv"
    run_process(*UV, "venv", "--python", "3.15", venv)
    run_process(*UV, "pip", "install", "--python", venv, f"{ROOT}[metric-learn]")
    readme_command = re.search(r"^skewmetric (\w+=[^#\n]+)", (ROOT / "README.md").read_text(), re.M)
    run_process(venv / "bin/skewmetric", *readme_command[1].split(), "output=readme")
    run_process(venv / "bin/skewmetric", "dataset=iris", "learner=metric_learn_lmnn", "output=peer")
    assert "python: 3.15" in Path("readme/config.yaml").read_text()
    assert read_scores("readme")["accuracy"].mean() > 0.6
    assert read_scores("peer")["accuracy"].mean() > 0.9


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_command_writes_only_to_output_and_cache(working_directory, tmp_path, origin):
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run_process(*UV, "build", "--out-dir", tmp_path / "dist", ROOT)  # Through the sdist.
        [package] = (tmp_path / "dist").glob("*.whl")
    venv, home = tmp_path / "venv", tmp_path / "home"
    run_process(*UV, "venv", "--python", sys.executable, venv)
    run_process(*UV, "pip", "install", "--python", venv, "--no-deps", package)
    # Reuse this environment's dependencies. Python reads no .pth file there, so not the clone.
    [site_packages] = venv.glob("lib/*/site-packages")
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    home.mkdir()
    variables = ("PATH", "SKEWMETRIC_CACHE", "SKEWMETRIC_OFFLINE")
    environment = {name: os.environ[name] for name in variables} | {"HOME": str(home)}
    script = "import skewmetric; print(skewmetric)"
    assert str(site_packages) in run_process(venv / "bin/python", "-c", script, env=environment)
    file_overrides, installed_files = write_dataset_file(load_wine_frame()), list_files(venv)
    experiment = ["experiment=razavi_table2", "datasets=[iris,monks]", "protocol.folds=2"]
    stdout = run_process(venv / "bin/skewmetric", *experiment, "output=table", env=environment)
    run_process(venv / "bin/skewmetric", *file_overrides, "output=file", env=environment)

    assert "not run" in stdout
    assert read_scores("table")["learner"].nunique() == 14
    assert read_scores("file")["accuracy"].mean() > 0.9
    assert {path.name for path in working_directory.iterdir()} == {"data.csv", "table", "file"}
    assert list_files(venv) == installed_files
    assert not list_files(home)
