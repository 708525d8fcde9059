"""Measure what `compare` delivers on held-out rows, and the coverage of its interval."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import average_precision_score, f1_score, precision_score, recall_score
from sklearn.model_selection import train_test_split

from scripts.bench.output import format_table, write_page
from skewmetric import compare, load_model
from skewmetric.config.instantiation import build_component
from skewmetric.config.jobs import resolve_job
from skewmetric.config.repository import ConfigRepository
from skewmetric.report.analysis.results import DatasetSummary, FoldResult, Results
from skewmetric.report.analysis.unbiased import estimate_selections
from skewmetric.report.columns import OUTER_FOLD, PIPELINE_COLUMNS, Pipeline

TABLES = ("mammography", "lending_club", "adult", "cover", "coil2000", "sylva")
TRAIN_ROWS, MAX_TEST_ROWS, MIN_RECALL = 3000, 20_000, 0.8
# Each simulated pipeline's shift of the positive rows, in standard deviations of its noise.
SIGNALS = {
    "10 pipelines, random labels": np.zeros(10),
    "10 similar pipelines": np.linspace(1.3, 1.5, 10),
    "1 pipeline": np.array([1.5]),
}
TRIAL_COUNT, SAMPLE_ROWS, POPULATION_ROWS, POSITIVE_RATE = 100, 600, 200_000, 0.1


def load_table(name: str) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the features of `tables/name`, and whether each row is in the smaller class."""
    job = resolve_job({"dataset": f"tables/{name}"}, (), ConfigRepository())
    dataset = build_component(job.grids[0]["dataset"][0]).load()
    X = pd.DataFrame(dataset.X, columns=list(dataset.feature_names))
    for index, categories in dataset.categories.items():
        codes = np.nan_to_num(dataset.X[:, index], nan=-1).astype(int)
        X[dataset.feature_names[index]] = pd.Categorical.from_codes(codes, list(categories))
    return X, dataset.y == np.bincount(dataset.y).argmin()


def compute_calibration_error(y: np.ndarray, probabilities: np.ndarray) -> float:
    """Return the expected calibration error over ten bins of equal width."""
    bin_ids = (10 * probabilities).astype(int).clip(max=9)
    return float(np.abs(np.bincount(bin_ids, y - probabilities)).sum() / len(y))


def measure_table(name: str) -> dict:
    """Train on `TRAIN_ROWS` rows, and score the saved model and boosting on other rows."""
    X, y = load_table(name)
    test_size = min(MAX_TEST_ROWS, len(y) - TRAIN_ROWS)
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, train_size=TRAIN_ROWS, test_size=test_size, stratify=y, random_state=0
    )
    settings = {"keep": list(X), "group": False, "n_jobs": 1, "progress": False}
    settings |= {"decision__min_recall": MIN_RECALL, "return_model": True}
    ranking, model = compare(X_train, y_train, score="average_precision", **settings)
    default_ranking, default_model = compare(X_train, y_train, **settings)
    with TemporaryDirectory() as directory:
        model.save(path := Path(directory, "model.skops"))
        model = load_model(path).match_labels(y_train)
    with warnings.catch_warnings(action="ignore"):  # about unseen categories and missing values
        probabilities = model.predict_proba(X_test)[:, 1]
        default_probabilities = default_model.predict_proba(X_test)[:, 1]
        y_pred = model.predict(X_test)
    boosting = HistGradientBoostingClassifier(random_state=0).fit(X_train, y_train)
    return ranking.attrs["selection"][0] | {
        "table": name,
        "positives": y_train.sum(),
        "test_rows": test_size,
        "pipeline": Pipeline(*ranking[PIPELINE_COLUMNS].iloc[0]),
        "default_pipeline": Pipeline(*default_ranking[PIPELINE_COLUMNS].iloc[0]),
        "model": average_precision_score(y_test, probabilities),
        "default_model": average_precision_score(y_test, default_probabilities),
        "boosting": average_precision_score(y_test, boosting.predict_proba(X_test)[:, 1]),
        "calibration_error": compute_calibration_error(y_test, probabilities),
        "recall": recall_score(y_test, y_pred),
        "precision": precision_score(y_test, y_pred),
    }


def describe_tables() -> Iterator[str]:
    """Yield the Markdown blocks on the held-out rows of `TABLES`."""
    rows = pd.DataFrame(map(measure_table, TABLES))
    yield "## Held-out rows"
    yield (
        f"`compare` with `score=average_precision` and `decision.min_recall={MIN_RECALL}` trains "
        f"on {TRAIN_ROWS:,} stratified rows, and its saved model scores up to {MAX_TEST_ROWS:,} "
        "others. Neither the kernel metric nor this procedure was tuned on these tables. AP is "
        "the smaller class's average "
        "precision, and boosting is `HistGradientBoostingClassifier` with its defaults and native "
        "categories. ECE is the expected calibration error over ten bins of equal width."
    )
    columns = ["model", "boosting", "calibration_error", "recall", "precision"]
    header = ["Table", "Positive training rows", "Test rows", "Selected"]
    yield format_table(
        [*header, "AP", "AP of boosting", "ECE", "Recall", "Precision"],
        [
            [row["table"], row["positives"], f"{row['test_rows']:,}", row["pipeline"]]
            + [f"{row[column]:.3f}" for column in columns]
            for row in rows.to_dict("records")
        ]
        + [["Mean", "", "", "", *(f"{rows[column].mean():.3f}" for column in columns)]],
    )
    yield "The estimate of AP from the training rows, and the model that the default score selects:"
    yield format_table(
        ["Table", "Estimate", "95% interval", "Held-out AP", "Selected by f1_macro", "Its AP"],
        [
            [
                *(row.table, f"{row.unbiased_score:.3f}", f"{row.low:.3f} to {row.high:.3f}"),
                *(f"{row.model:.3f}", row.default_pipeline, f"{row.default_model:.3f}"),
            ]
            for row in rows.itertuples()
        ],
    )
    gain, default_gain = ((rows[c] - rows["boosting"]).mean() for c in ("model", "default_model"))
    yield (
        f"The mean gain in AP over boosting is {gain:+.3f}, and {default_gain:+.3f} with the "
        "default score. The interval contains the held-out AP on "
        f"{rows['model'].between(rows['low'], rows['high']).sum()} of {len(rows)} tables."
    )


def build_results(y: np.ndarray, margins: np.ndarray, score: str) -> Results:
    """Wrap `margins`, of shape (n_samples, n_pipelines), as five stratified folds."""
    rows = []
    for fold in range(5):
        indices = np.argsort(y, stable=True)[fold::5]
        y_true = y[indices]
        for pipeline, values in enumerate(margins[indices].T):
            key = ("simulation", "cv5", "none", str(pipeline), "threshold")
            predictions = y_true, (values > 0).astype(int), np.column_stack([-values, values])
            split = {}, {}, 0, fold, OUTER_FOLD
            metadata = (1,), len(y) - len(indices), 0.0, (), None
            rows.append(FoldResult(*key, key, *split, *predictions, *metadata, group_ids=indices))
    dataset = DatasetSummary(("0", "1"), tuple(np.bincount(y)), 1, "simulation")
    return Results(pd.DataFrame(rows), {"simulation": dataset}, score=score)


def simulate_coverage(signals: np.ndarray, score: str) -> list[str]:
    """Return the mean errors of both estimates, and the coverage, over samples of a population."""
    rng = np.random.default_rng(0)
    y = (rng.random(POPULATION_ROWS) < POSITIVE_RATE).astype(int)
    noise = 0.8 * rng.normal(size=(len(y), 1)) + 0.6 * rng.normal(size=(len(y), len(signals)))
    margins = y[:, None] * signals + noise - 1.5
    true_scores = [
        f1_score(y, m > 0, average="macro")
        if score == "f1_macro"
        else average_precision_score(y, m)
        for m in margins.T
    ]
    trials = []
    for indices in rng.integers(len(y), size=(TRIAL_COUNT, SAMPLE_ROWS)):
        [selection] = estimate_selections(build_results(y[indices], margins[indices], score))
        truth = true_scores[int(selection.pipeline.learner)]
        is_covered = selection.low <= truth <= selection.high
        trials.append((selection.cv_score - truth, selection.unbiased_score - truth, is_covered))
    cv_error, error, coverage = np.mean(trials, axis=0)
    return [f"{cv_error:+.3f}", f"{error:+z.3f}", f"{coverage:.0%}"]


def describe_coverage() -> Iterator[str]:
    """Yield the Markdown blocks on the simulation."""
    yield "## Coverage of the interval"
    yield (
        f"Each of {TRIAL_COUNT} trials draws {SAMPLE_ROWS} rows, {POSITIVE_RATE:.0%} positive, "
        "from the simulated predictions of correlated pipelines, and selects the best. Errors are "
        f"relative to its score on all {POPULATION_ROWS:,} rows. Nothing is fitted, so the "
        "variation between training sets is not simulated."
    )
    yield format_table(
        ["Case", "Score", "Mean error of cv_score", "Mean error of unbiased_score", "Coverage"],
        [
            [case, score, *simulate_coverage(signals, score)]
            for case, signals in SIGNALS.items()
            for score in ("f1_macro", "average_precision")
        ],
    )


if __name__ == "__main__":
    blocks = (block for describe in (describe_tables, describe_coverage) for block in describe())
    write_page("decisions", "Decisions on held-out rows", blocks)
