"""The files of a report."""

import csv
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from helpers.results import make_fold_predictions, make_results, make_sweep_rows
from skewmetric.report import escape
from skewmetric.report.analysis.results import Failure, Projection2D
from skewmetric.report.columns import Pipeline
from skewmetric.report.figures import FigureSpec
from skewmetric.report.render.files import read_csv, write_figure, write_table
from skewmetric.report.render.table_formats import format_markdown
from skewmetric.report.render.writer import write_report
from skewmetric.report.section import Section
from skewmetric.report.tables import Table

NAMES = [
    "_a_b % & # ~ ^ {x} \\input",
    "<b>bold</b><script>document.title='ran'</script>",
    "$5 to $\\oops",
    "=1+2",
    "[/red] *x* | `y` --",
    "@café Łódź λ Ж",
]


class ParsedPage(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def special_character_report(tmp_path_factory):
    """Report a run in which every user-supplied name has special characters."""
    rng = np.random.default_rng(0)
    weights = dict.fromkeys(NAMES, 1 / 6)
    projection = Projection2D(
        rng.random((60, 2)), rng.random((60, 2)), np.arange(60) % 6, np.arange(60) < 9, weights
    )
    rows = [
        row
        for i, name in enumerate(NAMES)
        for row in make_fold_predictions(
            0.1 * i,
            [20] * 6,
            1,
            dataset=NAMES[1],
            learner=name,
            projection=projection,
            warnings=(name,),
        )
    ]
    results = make_results(
        rows,
        classes=tuple(NAMES),
        title=NAMES[1],
        command=NAMES[1],
        config={NAMES[1]: NAMES[1]},
        versions={"numpy": "2.0"},
        unavailable_datasets={"ar": "Put the faces in ar/."},
        failures=(
            Failure(NAMES[1], Pipeline("none", NAMES[0], "knn7"), "solver failed\x1b[2J", 3),
        ),
    )
    directory = tmp_path_factory.mktemp("report")
    return directory, write_report(results, directory)


def test_terminal_output_is_escaped(special_character_report):
    _, text = special_character_report
    assert all(name in text for name in NAMES if len(name) < 44)
    assert "\x1b" not in text
    assert "solver failed" in " ".join(text.split())
    assert "Not run: ar. Put the faces in ar/." in text


def test_csv_output_is_escaped(special_character_report):
    directory, _ = special_character_report
    for path in directory.glob("*.csv"):
        with path.open(encoding="utf-8") as file:
            assert not [text for row in csv.reader(file) for text in row if text[:1] in ("=", "@")]
    assert set(read_csv(directory / "scores.csv")["learner"]) == set(NAMES)
    values = ["-1", "+1", "-1+2", " =A1", "+A1", -0.5]
    assert [escape.escape_spreadsheet_cell(v) for v in values] == [
        "-1",
        "+1",
        "'-1+2",
        "' =A1",
        "'+A1",
        -0.5,
    ]


def test_markdown_output_is_escaped():
    table = Table("t", "T", pd.DataFrame(dict.fromkeys(NAMES, NAMES)))
    page = ParsedPage(MarkdownIt("commonmark").enable("table").render(format_markdown(table)))
    assert [line for line in page.text.splitlines() if line][:6] == NAMES
    assert {tag for tag, _ in page.tags} == {"table", "thead", "tbody", "tr", "th", "td"}


def test_plot_labels_and_file_names_are_escaped(tmp_path):
    legends = []

    def draw(figure):
        axes = figure.subplots()
        for name in NAMES:
            axes.plot([0, 1], label=escape.escape_plot_label(name))
        legends.append(axes.legend())

    write_figure(FigureSpec("../a b/$c", "T", draw), tmp_path)
    assert len(legends[0].get_texts()) == len(NAMES)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a_b_c.pdf", "a_b_c.png"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(special_character_report, tmp_path):
    for path in special_character_report[0].glob("*.tex"):
        shutil.copy(path, tmp_path)
    characters = [chr(code) for code in [*range(1, 0x250), *map(ord, "≤≥—…“”中😀")]]
    frame = pd.DataFrame({"[a]": characters, "b": 0.5})
    write_table(
        Table("long", NAMES[0], frame, NAMES[2], bold_cells={(0, "b"), (600 - 5, "[a]")}), tmp_path
    )
    inputs = "".join(rf"\input{{{path.name}}}\clearpage" for path in tmp_path.glob("*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}"
    (tmp_path / "main.tex").write_text(rf"{preamble}\begin{{document}}{inputs}\end{{document}}")
    command_line = [
        "pdflatex",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-draftmode",
        "main.tex",
    ]
    process = subprocess.run(
        command_line, cwd=tmp_path, capture_output=True, text=True, errors="replace"
    )
    assert process.returncode == 0, process.stdout[-2000:]


def test_page_is_self_contained_and_escaped(special_character_report):
    page = ParsedPage((special_character_report[0] / "report.html").read_text(encoding="utf-8"))
    assert all(name in page.text for name in NAMES)
    assert not {"script", "link"} & {tag for tag, _ in page.tags}
    urls = [a[key] for _, a in page.tags for key in ("src", "href") if key in a]
    assert all(url.startswith(("#", "data:")) for url in urls)
    for expected in [
        *("Ranking", "Recall per class", "Confusion matrices", "Precision and recall of"),
        *(
            "Before and after",
            "Most important columns",
            "solver failed",
            "Fallbacks",
            "not run",
            "numpy",
        ),
    ]:
        assert expected in page.text


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_page_renders_in_chromium(special_character_report, tmp_path):
    """Inspect the page from a parent frame, because its security policy forbids scripts."""
    shutil.copy(special_character_report[0] / "report.html", tmp_path)
    (tmp_path / "frame.html").write_text(
        """<iframe src="report.html" width="1100" height="800"></iframe><script>
        onload = () => {
          const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
          document.body.textContent = "measured " + [
            page.title !== "ran",
            page.images.length > 0 && all("img").every((image) => image.naturalWidth > 0),
            all(".full-width .plot path").filter((p) => p.getTotalLength() > 99).length === 2,
            all(".projection path[fill-opacity]").filter(p => p.getBBox().width > 9).length === 12,
            all("nav a").every((link) => page.querySelector(link.hash)),
            page.documentElement.scrollWidth <= 1100,
          ];
        };</script>"""
    )
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
        --disable-background-networking --disable-component-update --allow-file-access-from-files"""
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    profile, url = f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "frame.html").as_uri()
    command_line = [shutil.which("chromium"), *flags.split(), *as_root, profile, url]
    process = subprocess.run(command_line, capture_output=True, text=True, timeout=120, check=True)
    assert re.findall(r"measured ([a-z,]+)", process.stdout) == [",".join(["true"] * 6)]


def test_output_is_deterministic(tmp_path, monkeypatch):
    for name, timestamp in [("a", "0"), ("b", "1000000000")]:
        monkeypatch.setenv("SOURCE_DATE_EPOCH", timestamp)
        write_report(make_results(make_sweep_rows()), tmp_path / name)
    first, second = ({p.name: p.read_bytes() for p in (tmp_path / name).iterdir()} for name in "ab")
    assert first == second
    assert len(first["sweep.png"]) + len(first["sweep.pdf"]) < 60_000


def test_report_without_results(tmp_path):
    text = write_report(
        make_results([], unavailable_datasets={"ar": "Request it from its authors."}), tmp_path
    )
    assert "Not run: ar. Request it from its authors." in text
    assert list(read_csv(tmp_path / "summary.csv")["status"]) == ["not run"]
    assert "f1_macro" in read_csv(tmp_path / "scores.csv")


def test_report_without_a_complete_pipeline(tmp_path):
    rows = make_fold_predictions(1, learner="a")[1:] + make_fold_predictions(1)[:-1]
    assert "Nothing is ranked" in write_report(make_results(rows), tmp_path / "one")
    rows += [row | {"dataset": "other"} for row in rows]
    assert "Nothing is ranked" in write_report(make_results(rows), tmp_path / "two")


def test_page_size_is_bounded_for_many_datasets_and_classes(tmp_path):
    rows = [
        row for d in range(30) for row in make_fold_predictions(0.5, [5] * 60, 1, dataset=f"d{d}")
    ]
    assert "d29" in write_report(make_results(rows), tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 200_000


def test_colliding_table_file_names_raise(tmp_path):
    tables = [Table(name, "T", pd.DataFrame({"a": [1]})) for name in ("a/b", "A b")]
    with pytest.raises(ValueError, match="a_b"):
        write_report(make_results([]), tmp_path, lambda *_: Section("T", tables=tables))


def test_every_failure_is_listed(tmp_path):
    failures = tuple(
        Failure(f"data{i}", Pipeline("none", f"learner{i}", "knn7"), f"error{i % 2}", 5)
        for i in range(30)
    )
    text = write_report(make_results([], failures=failures), tmp_path)
    names = {name for f in failures for name in (f.dataset, f.pipeline.learner, f.error)}
    assert names <= set(re.findall(r"\w+", text))
