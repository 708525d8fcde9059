"""`skewmetric KEY=VALUE ...`: one run, sweep or experiment."""

import shlex
from argparse import Namespace
from collections.abc import Sequence
from importlib.metadata import version

from rich.console import Console

from skewmetric.config.export import export_config, format_config
from skewmetric.config.jobs import Job, resolve_job
from skewmetric.config.overrides import expand_overrides, is_hydra_override
from skewmetric.config.repository import ConfigRepository
from skewmetric.errors import RunError
from skewmetric.text import escape_control_characters, format_count


def run_command(options: Namespace) -> None:
    """Print the version or the resolved config, or run the jobs."""
    if options.version:
        print(f"skewmetric {version('skewmetric')}")
        return
    jobs = parse_jobs(options.overrides, ConfigRepository(options.config_dir), options.multirun)
    if options.cfg:
        print(format_config(export_config(jobs)), end="")
    else:
        run_and_print(jobs, options.arguments)


def parse_jobs(
    arguments: Sequence[str], repository: ConfigRepository, multirun: bool = False
) -> list[Job]:
    """Return the jobs that the `key=value` `arguments` describe."""
    overrides = [argument for argument in arguments if not is_hydra_override(argument)]
    job_overrides, swept_keys = expand_overrides(overrides, multirun, repository)
    return [resolve_job(job, swept_keys, repository) for job in job_overrides]


def run_and_print(jobs: list[Job], arguments: Sequence[str], is_generated: bool = False) -> None:
    """Run `jobs` and print the summary. `arguments` are the command line that repeats the run."""
    # Imported late, so that an invalid name is reported before scikit-learn loads.
    from skewmetric.harness.run import run_jobs

    run = run_jobs(
        jobs,
        shlex.join(["skewmetric", *arguments]),
        Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True),
        hydra_overrides=list(filter(is_hydra_override, arguments)),
        is_generated=is_generated,
    )
    text = f"{run.summary}\nWritten to {run.output_directory}; open report.html there.\n"
    print(escape_control_characters(text), flush=True)
    if failure_count := sum(failure.evaluation_count for failure in run.results.failures):
        raise RunError(f"{format_count(failure_count, 'evaluation')} failed, as listed above.")
    if run.model_error:
        raise RunError(run.model_error)
