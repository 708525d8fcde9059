"""Write the files of a user's project, and read the results of a run."""

from pathlib import Path

import pandas as pd
from sklearn.datasets import load_wine

from skewmetric.report.render.writer import build_fold_table

CUSTOM_LEARNER_SOURCE = """\
import os
import time
from pathlib import Path

from sklearn.base import BaseEstimator, TransformerMixin

from custom_constants import COLUMN_COUNT


class CustomLearner(TransformerMixin, BaseEstimator):
    def __init__(self, delay=0.0, log=None, failure_flag=None, tag=0):
        self.delay, self.log, self.failure_flag, self.tag = delay, log, failure_flag, tag

    def fit(self, X, y):
        if self.log:
            with open(self.log, "a") as log:
                print(os.getpid(), len(X), file=log)
        if self.failure_flag and Path(self.failure_flag).exists():
            raise ArithmeticError(f"failure {self.tag}")
        time.sleep(self.delay)
        return self

    def transform(self, X):
        return X[:, : int(COLUMN_COUNT)]
"""


def write_custom_learner(directory, column_count=3):
    """Add `learner=custom`, which selects the first columns, and can be slow, log fits or fail."""
    (directory / "conf/learner").mkdir(parents=True, exist_ok=True)
    (directory / "conf/learner/custom.yaml").write_text("_target_: custom_learner.CustomLearner\n")
    (directory / "custom_learner.py").write_text(CUSTOM_LEARNER_SOURCE)
    (directory / "custom_constants.py").write_text(f"COLUMN_COUNT = '{column_count}'\n")


def load_wine_frame():
    return load_wine(as_frame=True).frame


def write_dataset_file(frame, name="data.csv"):
    """Save `frame`, and return the overrides that read it."""
    frame.to_csv(name, index=False)
    return "dataset=file", f"dataset.path={name}", "dataset.target=target"


def read_scores(directory):
    """Read scores.csv without the fit times, which differ between runs."""
    return pd.read_csv(Path(directory) / "scores.csv").drop(columns="fit_time")


def get_scores(run):
    """Return the fold scores of a `RunResult`, without the fit times."""
    return build_fold_table(run.results).drop(columns="fit_time")


def read_fit_log(path):
    """Return the process id and the row count of each logged fit."""
    lines = Path(path).read_text().splitlines() if Path(path).exists() else []
    return [tuple(map(int, line.split())) for line in lines]
