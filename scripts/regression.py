"""Compare the headline values with headline.yaml, and check that no sweep is flat.

Everything is recomputed from an empty store.
"""

import argparse
import os
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from hydra.utils import instantiate
from rich.console import Console

from skewmetric.cli.commands.run import parse_jobs
from skewmetric.config.repository import ConfigRepository
from skewmetric.harness.run import run_jobs
from skewmetric.report.analysis.estimates import score_folds
from skewmetric.report.analysis.results import Results

HEADLINE_PATH = Path(__file__).with_name("headline.yaml")
HEADER = """\
# Each value is the mean of a column of scores.csv. `make renew-regression` rewrites the values.
# Tolerances allow for rounding that differs between processors and moves a few test rows.
"""
# The sweeps of `skewmetric reproduce`, reduced to one dataset, the paper's method and a few values.
SWEEPS = {
    "feng_sweep_lambda": ("vehicle", "dmbk", "lam:[0.001,0.05,100]"),
    "feng_sweep_dimension": ("wine", "dmbk", "n_components:[1,3,13]"),
    "razavi_sweep_lambda": ("vehicle", "manifold_dlsr", "lam:[1,1000000]"),
    "razavi_sweep_dimension": ("ionosphere", "manifold_dlsr", "latent_dim:[1,3,13]"),
}
MIN_SCORE_RANGE = 0.01


def run_command(command_line: str) -> Results:
    # These runs are too short to gain from worker processes.
    jobs = parse_jobs([*shlex.split(command_line), "n_jobs=1"], ConfigRepository(), False)
    results = run_jobs(jobs, command_line, Console(quiet=True), write_files=False).results
    if results.failures:
        sys.exit(f"skewmetric {command_line} failed: {results.failures[0].error}")
    return results


def measure_score(case: dict) -> float:
    scores = score_folds(run_command(case["command"]).selected_results)
    return round(float(scores[case["score"]].mean()), 4)


def count_flat_sweeps() -> int:
    flat_count = 0
    for name, (dataset, learner, sweep) in SWEEPS.items():
        learners = f"learners=[{{use:{learner},sweep:{{{sweep}}}}}]"
        results = run_command(f"experiment={name} dataset={dataset} protocol.repeats=1 {learners}")
        scores = results.summary[results.score]
        is_flat = scores.max() - scores.min() < MIN_SCORE_RANGE
        extent = f"{scores.min():.4f} to {scores.max():.4f}, expected a range of {MIN_SCORE_RANGE}"
        print(f"{'FLAT' if is_flat else 'ok':<8} {name}: {extent} or more", flush=True)
        flat_count += is_flat
    return flat_count


def is_dataset_present(dataset: str) -> bool:
    return instantiate(
        ConfigRepository().load_config("dataset", dataset), _convert_="all"
    ).is_present()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--renew", action="store_true", help="write the measured values")
    renew = parser.parse_args().renew
    cases, failure_count = yaml.safe_load(HEADLINE_PATH.read_text()), 0
    with TemporaryDirectory() as directory:
        os.environ["SKEWMETRIC_CACHE"] = directory
        for name, case in cases.items():
            if "needs" in case and not is_dataset_present(case["needs"]):
                print(f"not run  {name}: SKEWMETRIC_DATA lacks {case['needs']}")
                continue
            value = measure_score(case)
            is_within_tolerance = abs(value - case["value"]) <= case["tolerance"]
            expected = f"{case['value']} within {case['tolerance']}"
            status = "ok" if is_within_tolerance else "CHANGED"
            print(f"{status:<8} {name}: {value}, expected {expected}", flush=True)
            failure_count += not is_within_tolerance
            case["value"] = value
        flat_count = count_flat_sweeps()
    if renew:
        HEADLINE_PATH.write_text(HEADER + yaml.safe_dump(cases, sort_keys=False, width=200))
    return int(flat_count > 0 or (failure_count > 0 and not renew))


if __name__ == "__main__":
    sys.exit(main())
