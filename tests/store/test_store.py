import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import FunctionTransformer

from helpers.user_files import (
    get_scores,
    load_wine_frame,
    read_scores,
    write_custom_learner,
    write_dataset_file,
)
from skewmetric import DMBK
from skewmetric.filesystem import get_cache_directory
from skewmetric.store.cleanup import remove_stale_files
from skewmetric.store.keys import compute_cache_key
from skewmetric.store.records import FORMAT_VERSION, Store

SAMPLE_DIRECTORY = Path(__file__).parents[1] / "samples"


def unload_custom_modules():
    del sys.modules["custom_learner"], sys.modules["custom_constants"]


def get_accuracy(run):
    return get_scores(run)["accuracy"].mean()


def test_sample_store_opens(tmp_path):
    assert (SAMPLE_DIRECTORY / f"store/v{FORMAT_VERSION}").is_dir()
    shutil.copytree(SAMPLE_DIRECTORY / "store", tmp_path / "store")
    [directory] = (tmp_path / "store/v1").glob("*/*")
    [record] = Store(tmp_path / "store").read_records(directory.name).values()
    assert np.bincount(record.predicted).tolist() == [15, 18, 12]
    assert record.decision.shape == (45, 3)
    assert record.view["after"].shape == (178, 2)


def test_keys_depend_on_parameters_and_code():
    estimators = [
        *(DMBK(), DMBK(lam=0.1), DMBK(standardize=False)),
        *(FunctionTransformer(f) for f in (np.log, np.exp, lambda X: X + 1, lambda X: X + 2)),
        *(FunctionTransformer(kw_args={"w": np.arange(5000) == i}) for i in (2000, 2001)),
    ]
    assert len(set(map(compute_cache_key, estimators))) == len(estimators)
    assert compute_cache_key(DMBK()) == compute_cache_key(DMBK())


def test_only_edits_to_code_or_data_invalidate_records(run_harness, working_directory):
    write_custom_learner(working_directory)
    wine = load_wine_frame()
    overrides = (*write_dataset_file(wine), "learner=custom")
    initial_accuracy = get_accuracy(run_harness(*overrides))

    unload_custom_modules()
    Path("custom_constants.py").write_text('"""Docstring."""\nCOLUMN_COUNT = "3"  # comment\n')
    assert run_harness(*overrides).computed_count == 0

    unload_custom_modules()
    write_custom_learner(working_directory, column_count=1)
    assert get_accuracy(run_harness(*overrides)) < initial_accuracy - 0.05

    write_dataset_file(wine.assign(target=np.random.default_rng(0).permutation(wine["target"])))
    assert get_accuracy(run_harness(*overrides)) < 0.45


def test_code_edited_after_import_does_not_corrupt_the_store(run_harness, working_directory):
    write_custom_learner(working_directory)
    run_harness("learner=custom")
    write_custom_learner(working_directory, column_count=1)
    stale_run = run_harness("learner=custom")  # It executes the loaded code, as a notebook would.
    unload_custom_modules()
    assert get_accuracy(run_harness("learner=custom")) < get_accuracy(stale_run) - 0.05


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content[:-1],
        lambda content: b"",
        lambda content: content[:200] + bytes([content[200] ^ 1]) + content[201:],
    ],
)
def test_damaged_record_is_recomputed(run_harness, corrupt):
    first_run = run_harness("learner=euclidean")
    pack = next(get_cache_directory().rglob("*.pack"))
    pack.write_bytes(corrupt(pack.read_bytes()))
    second_run = run_harness("learner=euclidean")
    assert (second_run.cached_count, second_run.computed_count) == (4, 1)
    pd.testing.assert_frame_equal(get_scores(first_run), get_scores(second_run))


def test_failures_are_all_listed_and_retried(run_cli, run_harness, working_directory):
    write_custom_learner(working_directory)
    Path("flag").touch()
    entries = ",".join(f"{{use:custom,name:custom{n},tag:{n},failure_flag:flag}}" for n in (1, 2))
    result = run_cli(f"learners=[{entries},euclidean]", "output=out")
    assert result.exit_code == 1
    for expected in ("failure 1", "failure 2", "custom_learner.CustomLearner.fit"):
        assert expected in " ".join(result.stdout.split())
    assert set(read_scores("out")["learner"]) == {"euclidean"}
    Path("flag").unlink()
    run = run_harness(f"learners=[{entries},euclidean]")
    assert (run.cached_count, run.computed_count, run.results.failures) == (5, 10, ())


def test_only_stale_temporary_files_are_removed(working_directory):
    directory = get_cache_directory() / "fits/v1/ab/abc"
    directory.mkdir(parents=True)
    for name in (".partial-old.pack", ".partial-new.pack", "0.pack"):
        (directory / name).touch()
    for name in (".partial-old.pack", "0.pack"):
        os.utime(directory / name, (0, 0))
    remove_stale_files()
    assert {path.name for path in directory.iterdir()} == {".partial-new.pack", "0.pack"}


def test_cache_command_shows_sizes_and_clears_only_its_sections(run_cli, run_harness):
    run_harness("learner=euclidean")
    (get_cache_directory() / "thesis.txt").write_text("user")
    assert "kB" in run_cli("cache").stdout
    assert "kB" not in run_cli("cache", "clear").stdout
    assert [path.name for path in get_cache_directory().iterdir()] == ["thesis.txt"]
