"""A run never replaces or deletes a file that the user wrote or edited."""

import json
from pathlib import Path

import pytest

from helpers.user_files import load_wine_frame, read_scores, write_dataset_file
from skewmetric.errors import InputError
from skewmetric.harness.output import (
    MANIFEST_NAME,
    create_staging_directory,
    lock_output_directory,
    publish_files,
)


def publish_texts(directory, is_generated=False, **texts):
    with lock_output_directory(directory), create_staging_directory(directory) as staging:
        for name, text in texts.items():
            (staging / name).write_text(text)
        return publish_files(staging, directory, is_generated)


def read_texts(directory):
    return {path.name: path.read_text() for path in directory.glob("[!.]*")}


def test_rerun_replaces_and_deletes_only_generated_files(tmp_path):
    publish_texts(tmp_path, a="1", b="1", c="1")
    (tmp_path / "notes").write_text("user")
    (tmp_path / "c").write_text("edited")
    for _ in range(2):
        assert publish_texts(tmp_path, a="2") == [
            "c is from an earlier run, and was left unchanged."
        ]
        assert read_texts(tmp_path) == {"a": "2", "c": "edited", "notes": "user"}


@pytest.mark.parametrize("is_generated", [False, True])
def test_edited_file_is_never_replaced(tmp_path, is_generated):
    publish_texts(tmp_path, a="1", b="1")
    (tmp_path / "a").write_text("edited")
    assert publish_texts(tmp_path, is_generated, a="1", b="2") == [
        "a was edited, so it was left unchanged."
    ]
    with pytest.raises(InputError, match="would replace a in"):
        publish_texts(tmp_path, is_generated, a="3", b="3")
    assert read_texts(tmp_path) == {"a": "edited", "b": "2"}
    (tmp_path / "a").unlink()
    publish_texts(tmp_path, is_generated, a="3", b="3")
    assert read_texts(tmp_path) == {"a": "3", "b": "3"}


@pytest.mark.parametrize(
    "content", ["{}", "[]", "null", '{"files": 1}', '{"files": {"a": []}}', "\0"]
)
def test_damaged_manifest_protects_every_file(tmp_path, content):
    publish_texts(tmp_path, a="1")
    (tmp_path / MANIFEST_NAME).write_text(content)
    with pytest.raises(InputError, match=MANIFEST_NAME):
        publish_texts(tmp_path, a="2")
    publish_texts(tmp_path, a="1")
    publish_texts(tmp_path, a="2")
    assert read_texts(tmp_path) == {"a": "2"}


def test_manifest_cannot_name_files_in_other_directories(tmp_path):
    publish_texts(tmp_path / "out", a="1")
    (tmp_path / "a").write_text("1")
    manifest = tmp_path / "out" / MANIFEST_NAME
    manifest.write_text(
        json.dumps({"files": {"../a": json.loads(manifest.read_text())["files"]["a"]}})
    )
    publish_texts(tmp_path / "out", b="1")
    assert (tmp_path / "a").exists()


def test_interrupted_publication_is_replaced_by_the_next(tmp_path, monkeypatch):
    publish_texts(tmp_path, a="1", b="1")
    replace, targets = Path.replace, []

    def interrupt_third_call(path, target):
        targets.append(target)
        if len(targets) == 3:
            raise KeyboardInterrupt
        replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupt_third_call)
        publish_texts(tmp_path, a="2", b="2")
    assert sorted(read_texts(tmp_path).values()) == ["1", "2"]
    publish_texts(tmp_path, a="3", b="3")
    assert read_texts(tmp_path) == {"a": "3", "b": "3"}


def test_second_run_on_one_output_exits_before_fitting(run_cli):
    with lock_output_directory(Path("out")):
        result = run_cli("learner=euclidean", "output=out")
    assert result.exit_code == 2
    assert result.stderr.endswith("Wait for it, or set another output.\n")
    assert "Evaluations" not in result.stderr
    assert run_cli("learner=euclidean", "output=out").exit_code == 0


def test_rerun_keeps_text_appended_to_the_summary(run_cli):
    run_cli("learner=euclidean", "output=out")
    edited_text = Path("out/summary.md").read_text() + "A remark.\n"
    Path("out/summary.md").write_text(edited_text)
    Path("out/scores.csv").unlink()
    assert run_cli("learner=euclidean", "output=out").exit_code == 0
    assert run_cli("learner=dlsr", "output=out").exit_code == 2
    assert Path("out/summary.md").read_text() == edited_text
    assert read_scores("out")["learner"].tolist() == ["euclidean"] * 5


@pytest.mark.parametrize("name", ["scores.csv", "summary.csv"])
def test_input_file_is_never_replaced(run_cli, name):
    overrides = write_dataset_file(load_wine_frame(), name)
    content = Path(name).read_bytes()
    result = run_cli(*overrides, "learner=euclidean", "output=.")
    assert (result.exit_code, name in result.stderr) == (2, True)
    assert Path(name).read_bytes() == content


def test_reproduce_does_not_replace_a_readme(run_cli):
    Path("README.md").write_text("user")
    for _ in range(2):
        assert run_cli("reproduce", "razavi_table1", "datasets=[iris]", "output=.").exit_code == 2
        assert Path("README.md").read_text() == "user"
