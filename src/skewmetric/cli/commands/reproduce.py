"""`skewmetric reproduce`: several experiments, one directory each, and an index over them."""

import sys
from argparse import Namespace
from pathlib import Path

import yaml

from skewmetric.cli.commands.run import parse_jobs, run_and_print
from skewmetric.config.repository import ConfigRepository
from skewmetric.errors import InputError, RunError
from skewmetric.filesystem import get_resource_directory
from skewmetric.harness.output import create_staging_directory, lock_output_directory, publish_files
from skewmetric.report.render.index import write_index
from skewmetric.text import escape_control_characters


def run_command(options: Namespace) -> None:
    """Run each experiment, and continue if one fails."""
    repository = ConfigRepository()
    names = [argument for argument in options.experiments if "=" not in argument]
    overrides = [argument for argument in options.experiments if "=" in argument]
    outputs = [override for override in overrides if override.startswith("output=")]
    overrides = [override for override in overrides if override not in outputs]
    directory = Path(outputs[-1].removeprefix("output=") if outputs else "results").expanduser()
    names = names or yaml.safe_load((get_resource_directory("conf") / "papers.yaml").read_bytes())
    for name in names:
        repository.load_config("experiment", name)

    failed_names = []
    # A clone has results without manifests. In another directory, such files are the user's.
    is_generated = not outputs
    with lock_output_directory(directory):
        for name in names:
            arguments = [f"experiment={name}", *overrides]
            try:
                jobs = parse_jobs([*arguments, f"output={directory / name}"], repository)
                run_and_print(jobs, arguments, is_generated)
            except (InputError, RunError) as error:
                print(escape_control_characters(f"{name}: {error}"), file=sys.stderr)
                failed_names.append(name)
        with create_staging_directory(directory) as staging_directory:
            write_index(directory, staging_directory)
            notes = publish_files(staging_directory, directory, is_generated)
    print(*notes, f"The index is {directory / 'README.md'}.", sep="\n")
    if failed_names:
        raise RunError(f"These experiments did not finish: {', '.join(failed_names)}.")
