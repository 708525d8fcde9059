"""The `skewmetric` command. It imports a subcommand only after parsing the arguments."""

import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from textwrap import fill

from skewmetric.datasets.readers.options import ReaderOptions
from skewmetric.errors import InputError, RunError
from skewmetric.filesystem import get_cache_directory, get_resource_directory
from skewmetric.text import escape_control_characters

EXAMPLES = """\
examples:
  skewmetric dataset=glass learner=dmbk evaluator=knn1 protocol=cv5
  skewmetric -m dataset=vehicle learner=manifold_dlsr learner.latent_dim=1,5,9
  skewmetric dataset=file dataset.path=loans.csv dataset.target=defaulted experiment=compare
  skewmetric experiment=razavi_table2

other commands, each with its own --help:
  skewmetric predict MODEL FILE   predict a new file with a saved model
  skewmetric datasets             list the datasets, and which are present
  skewmetric reproduce            write every table of both papers
  skewmetric cache [clear]        show or clear the cache

settings:
  seed, n_jobs, output, score, tune, save_model, timed, scheduler, suite, and GROUP.KEY=VALUE

groups:
"""
RESUME_HINT = "Finished fits are stored: run the same command to resume."
COMMANDS = ("predict", "datasets", "reproduce", "cache")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. Return 0, or 1 if a run fails, 2 for invalid input, 130 after Ctrl-C."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "run"
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parse_arguments(name, arguments)
    # These would otherwise write beside the installed code and in the home directory.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(get_cache_directory() / "compiled" / "numba"))
    os.environ.setdefault("MPLCONFIGDIR", str(get_cache_directory() / "compiled" / "matplotlib"))
    try:
        import_module(f"skewmetric.cli.commands.{name}").run_command(options)
    except InputError as error:
        return _print_error(str(error), 2)
    except RunError as error:
        return _print_error(f"{error}\n{RESUME_HINT}", 1)
    except BrokenPipeError:
        return 1
    except OSError as error:
        hint = f"Check the free space and permissions of output and of {get_cache_directory()}."
        return _print_error(f"{error}. {hint}\n{RESUME_HINT}", 1)
    except KeyboardInterrupt:
        return _print_error(f"Interrupted. {RESUME_HINT}", 130)
    return 0


def _print_error(message: str, exit_code: int) -> int:
    print(escape_control_characters(f"skewmetric: {message}"), file=sys.stderr)
    return exit_code


def _parse_arguments(name: str, arguments: list[str]) -> Namespace:
    parser = ArgumentParser(
        "skewmetric" if name == "run" else f"skewmetric {name}",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    if name == "run":
        parser.description = "Learn a metric on imbalanced data, and find out whether it helped."
        parser.epilog = EXAMPLES + _format_groups()
        add("overrides", nargs="*", metavar="KEY=VALUE", help="settings, in Hydra's grammar")
        add("-m", "--multirun", action="store_true", help="sweep over values separated by commas")
        add("-c", "--cfg", nargs="?", const="job", choices=["job"], help="show the config only")
        add("-cd", "--config-dir", type=Path, action="append", default=[], help="more configs")
        add("--version", action="store_true", help="show the version")
    elif name == "predict":
        parser.description = "Write each row's predicted class, probabilities and warnings as CSV."
        add("model", type=Path, help="a model.skops")
        add("file", type=Path, help="a table with the columns that the model was trained on")
        add("-o", "--output", type=Path, help="a new file to write (default: standard output)")
        add("--keep", nargs="+", default=[], metavar="COLUMN", help="columns to copy, such as ids")
        add("--trust", nargs="+", default=[], metavar="CLASS", help="your learner's classes")
        add("--explain", action="store_true", help="add column effects and nearest training rows")
        add("--force", action="store_true", help="predict although a column fails its checks")
        for key in vars(ReaderOptions()):
            add(f"--{key}", type=int if key == "header" else str, help=f"as dataset.{key}")
    elif name == "datasets":
        parser.description = "List each dataset's size, imbalance, source, terms and presence."
        add("--all", action="store_true", help="include the KEEL suite")
        add("--extras", action="store_true", help="print the extras that local images require")
    elif name == "reproduce":
        parser.description = "Run the papers' experiments, fastest first, into results/."
        add("experiments", nargs="*", metavar="EXPERIMENT|KEY=VALUE", help="default: both papers")
    else:
        parser.description = "Show the cache's size, or clear it."
        add("action", nargs="?", choices=["clear"])
        add("sections", nargs="*", metavar="SECTION", help="default: all")
    options = parser.parse_intermixed_args(arguments)
    options.arguments = arguments
    return options


def _format_groups() -> str:
    directories = [
        path for path in sorted(get_resource_directory("conf").iterdir()) if path.is_dir()
    ]
    groups = {path.name: path for path in directories} | {
        "experiment": get_resource_directory("experiments")
    }
    return "\n".join(
        fill(
            f"{group}: {' '.join(sorted(path.stem for path in directory.glob('[!_]*.yaml')))}",
            width=100,
            initial_indent="  ",
            subsequent_indent="      ",
        )
        for group, directory in groups.items()
    )
