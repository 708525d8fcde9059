"""The reporter for the sweeps over lambda and the latent dimension."""

from pathlib import Path

from skewmetric.report.analysis.results import Results
from skewmetric.report.overview.sweep_effects import find_ineffective_parameters
from skewmetric.report.overview.sweeps import summarize_sweep
from skewmetric.report.section import Section


def report_sweep(results: Results, output_directory: Path, description: str) -> Section:
    """Tabulate and plot the score against the swept parameter, and note where it had no effect."""
    if results.summary.empty:
        return Section(results.title, [description])
    notes = [parameter.describe() for parameter in find_ineffective_parameters(results)]
    return Section(results.title, [description, *notes], *summarize_sweep(results))
