"""report.html: one file without scripts or network requests."""

import json
from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from skewmetric.report.analysis.results import Results
from skewmetric.report.render.diagnostics import (
    build_warning_table,
    describe_pooling,
    describe_problems,
)
from skewmetric.report.render.html_context import DatasetDetails
from skewmetric.report.section import Section


def render_page(
    results: Results, section: Section, details: list[DatasetDetails], figure_directory: Path
) -> str:
    """Return the page. `figure_directory` must contain the PNG files of `section`."""
    environment = Environment(
        loader=PackageLoader("skewmetric.report.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    images = [
        (figure, b64encode((figure_directory / f"{figure.stem}.png").read_bytes()).decode())
        for figure in section.figures
    ]
    return environment.get_template("page.html").render(
        results=results,
        section=section,
        images=images,
        details=details,
        problems=describe_problems(results),
        pooling_notes=describe_pooling(results),
        warning_table=build_warning_table(results),
        config=json.dumps(results.config, indent=2, default=str, ensure_ascii=False),
    )
