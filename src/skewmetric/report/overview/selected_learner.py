"""Significance tests and tuned values of the learner that `learner=` names."""

from collections import Counter

import numpy as np
import pandas as pd

from skewmetric.report.analysis.ranking import Ranking, get_dataset_labels
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES
from skewmetric.report.columns import (
    DATASET_PROTOCOL_COLUMNS,
    PIPELINE_COLUMNS,
    RESULT_KEY_COLUMNS,
    Pipeline,
)
from skewmetric.report.formatting import MISSING, format_p_value, format_pipeline_names
from skewmetric.report.stats import (
    ALPHA,
    apply_holm_correction,
    compute_paired_difference,
    compute_signed_rank_p,
    count_wins,
)
from skewmetric.report.tables import Table
from skewmetric.text import format_count, format_list

_OUTCOMES = ("better", "worse", "not significant", "not tested")


def list_selected_pipelines(results: Results) -> list[Pipeline]:
    """Return the pipelines of `results.selected_learners`, with any swept values."""
    rows = results.selected_results.drop_duplicates(PIPELINE_COLUMNS)
    return [
        Pipeline(row.sampler, row.learner, row.evaluator)
        for row in rows.itertuples()
        if row.base_key[RESULT_KEY_COLUMNS.index("learner")] in results.selected_learners
    ]


def compare_with_competitors(results: Results, ranking: Ranking) -> pd.DataFrame:
    """Test each selected pipeline against every other learner with its sampler and evaluator.

    One dataset gets the corrected resampled t-test with Bonferroni's correction. Several get
    Wilcoxon's test over source tables with Holm's. Either correction counts all returned rows.
    """
    selected = list_selected_pipelines(results)
    pairs = [
        (pipeline, other)
        for pipeline in selected
        for other in ranking.pipelines
        if pipeline in ranking.pipelines
        and other not in selected
        and other == pipeline._replace(learner=other.learner)
    ]
    if not pairs:
        return pd.DataFrame()
    data = pd.DataFrame([pipeline for pipeline, _ in pairs])
    data["competitor"] = [other.learner for _, other in pairs]
    if len(get_dataset_labels(results.summary)) == 1:
        get_folds = results.estimates.groupby(PIPELINE_COLUMNS).get_group
        tests = [
            compute_paired_difference(get_folds(a), get_folds(b), results.score, len(pairs))
            for a, b in pairs
        ]
        data[["difference", "low", "high", "p"]] = [(t.mean, t.low, t.high, t.p) for t in tests]
        direction = data["difference"]
    else:
        differences = [ranking.scores[a] - ranking.scores[b] for a, b in pairs]
        data["difference"] = [values.mean() for values in differences]
        data[["wins", "ties", "losses"]] = [count_wins(ranking.sign * d) for d in differences]
        p_values = apply_holm_correction(list(map(compute_signed_rank_p, differences)))
        data["p"] = p_values if len(ranking.scores) > 1 else np.nan
        # One outlier can give the mean the opposite sign to the tested rank sum.
        direction = pd.Series([(np.sign(d) * d.abs().rank()).sum() for d in differences])
    is_significant = data["p"] < ALPHA
    conditions = [
        is_significant & (ranking.sign * direction > 0),
        is_significant,
        data["p"].notna(),
    ]
    return data.assign(outcome=np.select(conditions, _OUTCOMES[:-1], _OUTCOMES[-1]))


def summarize_competitor_tests(results: Results, ranking: Ranking) -> tuple[list[Table], list[str]]:
    """Return the table of `compare_with_competitors` and a paragraph, or empty lists."""
    data = compare_with_competitors(results, ranking)
    if data.empty:
        return [], []
    display_frame = pd.DataFrame(
        {
            "Pipeline": format_pipeline_names(data),
            "Competitor": data["competitor"],
            "Difference": data["difference"].map("{:+z.3f}".format),
        }
    )
    test_count = format_count(len(data), "test")
    if "wins" in data:
        counts = data[["wins", "ties", "losses"]].astype(str)
        display_frame["Wins/ties/losses"] = counts.agg("/".join, axis=1)
        tables = format_count(len(ranking.scores), "source table")
        method = f"Wilcoxon's test over {tables}, with Holm's correction for {test_count}"
    else:
        display_frame["95% interval"] = [
            MISSING if np.isnan(low) else f"{low:+z.3f} to {high:+z.3f}"
            for low, high in zip(data["low"], data["high"], strict=True)
        ]
        method = f"Corrected resampled t-test, with Bonferroni's correction for {test_count}"
    display_frame["Adjusted p"] = data["p"].map(
        lambda p: format_p_value(p).removeprefix("p ").removeprefix("= "), "ignore"
    )
    display_frame["Outcome"] = data["outcome"]
    name = format_list(results.selected_learners)
    note = f"{SCORES[results.score]} minus the competitor's, with the same sampler and evaluator."
    title = f"{name} against each competitor"
    counts = data["outcome"].value_counts()
    paragraph = (
        f"In {test_count} against competitors with the same sampler and evaluator, {name} is "
        f"significantly better in {counts.get('better', 0)} and significantly worse in "
        f"{counts.get('worse', 0)}."
    )
    if "wins" in data and len(data) * 2.0 ** (1 - len(ranking.scores)) >= ALPHA:
        paragraph += " Significance would require more source tables or fewer tests."
    return [Table("competitors", title, data, f"{note} {method}.", display_frame)], [paragraph]


def build_tuned_value_tables(results: Results) -> list[Table]:
    """Count the splits that selected each value. The CSV file includes the competitors."""
    rows = results.selected_results
    counts = Counter(
        (*key, parameter, str(value))
        for key, candidate in zip(
            rows[RESULT_KEY_COLUMNS].to_numpy(), rows["candidate"], strict=True
        )
        for parameter, value in candidate.items()
    )
    columns = [*RESULT_KEY_COLUMNS, "parameter", "value", "splits"]
    data = pd.DataFrame([(*key, count) for key, count in counts.items()], columns=columns)
    selected = data[data.set_index(PIPELINE_COLUMNS).index.isin(list_selected_pipelines(results))]
    if selected.empty:
        return []
    dataset_labels = get_dataset_labels(results.summary)
    selected = selected.assign(
        Dataset=[dataset_labels[*key] for key in selected[DATASET_PROTOCOL_COLUMNS].to_numpy()],
        Parameter=selected["parameter"],
        pipeline=format_pipeline_names(selected),
        text=selected["value"] + " (" + selected["splits"].astype(str) + ")",
    )
    row_keys = ["Dataset", "Parameter"]
    by_frequency = selected.sort_values("splits", ascending=False, kind="stable")
    cells = by_frequency.groupby([*row_keys, "pipeline"])["text"].agg(", ".join).unstack()
    cells = cells[selected["pipeline"].unique()]
    display_frame = selected[row_keys].drop_duplicates().join(cells, on=row_keys)
    title = f"Tuned values of {format_list(results.selected_learners)}"
    note = "Values selected on inner folds, each with its number of outer splits."
    return [Table("tuned_values", title, data, note, display_frame, in_terminal=False)]
