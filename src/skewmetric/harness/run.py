"""Take jobs from plan to output directory."""

import inspect
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from rich.console import Console

from skewmetric.config.export import export_config, format_config
from skewmetric.config.instantiation import import_target
from skewmetric.config.jobs import Job
from skewmetric.environment import extend_import_path
from skewmetric.errors import InputError
from skewmetric.evaluation.model import Model
from skewmetric.harness.execution import build_backend, run_plan
from skewmetric.harness.output import (
    MODEL_NAME,
    create_staging_directory,
    lock_output_directory,
    publish_files,
    read_manifest,
)
from skewmetric.harness.planner import Plan, build_plan
from skewmetric.harness.refit import BestPipeline
from skewmetric.harness.results import collect_results
from skewmetric.report.analysis.ranking import rank_pipelines
from skewmetric.report.analysis.results import Results
from skewmetric.report.analysis.scores import SCORES
from skewmetric.report.analysis.threshold import DecisionTarget
from skewmetric.report.render.writer import write_report
from skewmetric.report.section import Reporter
from skewmetric.runner.fitting import describe_error
from skewmetric.store.cleanup import remove_stale_files
from skewmetric.store.keys import compute_cache_key
from skewmetric.text import escape_control_characters
from skewmetric.validation import check_choice


@dataclass(frozen=True)
class RunResult:
    """The results and the model of a run and, if it wrote files, its terminal summary."""

    results: Results
    cached_count: int
    computed_count: int
    output_directory: Path
    summary: str = ""
    model: Model | None = None
    model_error: str | None = None


@extend_import_path()
def run_jobs(
    jobs: list[Job],
    command_line: str,
    console: Console,
    *,
    hydra_overrides: Sequence[str] = (),
    write_files: bool = True,
    requires_model: bool = False,
    is_generated: bool = False,
) -> RunResult:
    """Plan and execute `jobs`, and write one report for all of them.

    Parameters
    ----------
    jobs : list of Job
        The jobs of a sweep. Their settings are equal, apart from `seed`.
    command_line : str
        The command that repeats the run.
    console : Console
        Shows what was read, and the progress.
    hydra_overrides : sequence of str
        Overrides that select and configure a Hydra launcher.
    write_files : bool
        Whether to write the report and the model.
    requires_model : bool
        Whether to raise `InputError` before any fit if `save_model` cannot apply.
    is_generated : bool
        As for `publish_files`.

    Returns
    -------
    RunResult
    """
    settings = jobs[0].settings
    check_choice("score", settings["score"], SCORES)
    target = settings["decision"] and DecisionTarget(**settings["decision"])
    reporter = _build_reporter(settings["report"])
    plan = build_plan(jobs)
    if not plan.entries and (plan.skip_reasons or not reporter):
        reasons = [*plan.unavailable_datasets.values(), *plan.list_skip_reasons()]
        raise InputError("\n".join(reasons) or "A list of configs is empty.")
    has_one_ranking = len({(key.dataset, key.protocol) for key in plan.entries}) == 1
    if (target or requires_model) and not has_one_ranking:
        raise InputError(f"{target or 'Returning a model'} needs one dataset and one protocol.")
    notes = _list_plan_notes(plan)
    if settings["save_model"] and not has_one_ranking:
        notes.append("No model will be saved: that needs one dataset and one protocol.")
    for note in notes:
        console.print(escape_control_characters(note))

    directory = _get_output_directory(jobs, plan)
    backend = build_backend(settings, hydra_overrides, directory)
    with lock_output_directory(directory) if write_files else nullcontext():
        if write_files:
            _check_inputs_are_not_outputs(plan, directory)
        remove_stale_files()
        task_results, *counts = run_plan(plan, backend, console)
        results = collect_results(jobs, plan, task_results, command_line)
        results = replace(results, decision_target=target)
        get_best = cache(partial(BestPipeline, plan, results, backend, console))
        has_dates = any(d.times and not d.time_column for d in plan.datasets.values())
        if has_one_ranking and (target or has_dates) and rank_pipelines(results).pipelines:
            if decisions := get_best().decisions:
                decisions.find_threshold()  # raises for an unreachable target
            results = replace(results, time_ordered_results=get_best().evaluate_in_time_order())
        run_result = RunResult(results, counts[0], counts[1], directory)
        if settings["save_model"] and has_one_ranking:
            run_result = _add_model(run_result, get_best, write_files and not reporter)
        return write_outputs(run_result, reporter, is_generated) if write_files else run_result


def write_outputs(
    run_result: RunResult, reporter: Reporter | None, is_generated: bool
) -> RunResult:
    """Write the report, config.yaml and any model. Return the completed result."""
    results, model, model_error = run_result.results, run_result.model, run_result.model_error
    with create_staging_directory(run_result.output_directory) as staging_directory:
        lines = [write_report(results, staging_directory, reporter).rstrip()]
        config = {"command": results.command, "versions": results.versions} | results.config
        (staging_directory / "config.yaml").write_text(format_config(config), "utf-8")
        if model:
            try:
                model.save(staging_directory / MODEL_NAME)
                lines += ["", f"{MODEL_NAME} holds {model.description}, refitted on all rows."]
            except Exception as error:
                model_error = _describe_model_error(error)
        lines += ["", model_error] if model_error else []
        lines += publish_files(staging_directory, run_result.output_directory, is_generated)
    return replace(run_result, summary="\n".join(lines), model_error=model_error)


def _add_model(
    run_result: RunResult, get_best: Callable[[], BestPipeline], adds_importances: bool
) -> RunResult:
    try:
        best = get_best()
        model = best.fit_on_all_rows()
    except Exception as error:
        return replace(run_result, model_error=_describe_model_error(error))
    importances = best.compute_feature_importances() if adds_importances else {}
    results = replace(run_result.results, feature_importances=importances)
    return replace(run_result, results=results, model=model)


def _describe_model_error(error: Exception) -> str:
    """Describe a failure of the final fit. The report is valid without a model."""
    if isinstance(error, OSError):
        raise error
    return f"No model was saved. {describe_error(error)}"


def _build_reporter(config: Any) -> Reporter | None:
    if config is None:
        return None
    if not isinstance(config, dict) or "_target_" not in config:
        raise InputError("report needs a _target_ that names a function.")
    arguments = {key: value for key, value in config.items() if not key.startswith("_")}
    reporter = import_target(config["_target_"])
    try:
        inspect.signature(reporter).bind("results", "directory", **arguments)
    except TypeError as error:
        raise InputError(f"report {config['_target_']}: {error}.") from error
    return partial(reporter, **arguments)


def _list_plan_notes(plan: Plan) -> list[str]:
    """Return what was read, for a single dataset, and what cannot run."""
    notes = next(iter(plan.dataset_notes.values())) if len(plan.datasets) == 1 else ()
    return [*notes, *(f"Skipped: {reason}" for reason in plan.list_skip_reasons())]


def _get_output_directory(jobs: list[Job], plan: Plan) -> Path:
    """Return `output`, or a directory whose name is unique to the resolved config."""
    settings = jobs[0].settings
    if settings["output"] is not None:
        return Path(str(settings["output"])).expanduser()
    names = [settings["experiment"], *(plan.sources if len(plan.sources) == 1 else ())]
    stem = re.sub(r"\W+", "_", "_".join(str(name) for name in names if name))[:60]
    return Path("outputs", f"{stem or 'run'}-{compute_cache_key(repr(export_config(jobs)))[:6]}")


def _check_inputs_are_not_outputs(plan: Plan, directory: Path) -> None:
    output_names = read_manifest(directory).files
    for source in plan.sources.values():
        path = Path(getattr(source, "path", "")).resolve()
        if path.name in output_names and path.parent == directory.resolve():
            raise InputError(f"This run would replace its input, {path}. Set another output.")
