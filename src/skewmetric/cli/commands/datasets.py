"""`skewmetric datasets`: list the datasets, and which of them are present."""

from argparse import Namespace
from textwrap import TextWrapper

from skewmetric.config.repository import ConfigRepository
from skewmetric.datasets.listing import list_datasets, list_required_extras
from skewmetric.environment import extend_import_path
from skewmetric.text import escape_control_characters

# These configs name no data until the user gives a path or an id.
PARAMETERIZED_CONFIGS = ("file", "openml")


@extend_import_path()
def run_command(options: Namespace) -> None:
    """Print the built-in datasets and the user's."""
    repository = ConfigRepository()
    all_names = [n for n in repository.list_files("dataset") if n not in PARAMETERIZED_CONFIGS]
    names = [name for name in all_names if options.all or not name.startswith("keel/")]
    sources = [repository.instantiate_config("dataset", name) for name in names]
    if options.extras:
        print(*list_required_extras(sources))
        return
    table = list_datasets(sources).assign(name=names)
    table["present"] = table["present"].map({True: "yes", False: "no"})
    provenance = table[["source", "credit", "terms"]]
    display_frame = table.drop(columns=provenance.columns).astype("string").fillna("?")
    header, *lines = display_frame.to_string(index=False).split("\n")
    wrapper = TextWrapper(100, " " * 6, " " * 6, break_long_words=False, break_on_hyphens=False)
    print(header)
    for line, values in zip(lines, provenance.itertuples(index=False), strict=True):
        print(escape_control_characters(f"{line}\n{wrapper.fill('; '.join(filter(None, values)))}"))
    if len(names) < len(all_names):
        print(f"Add --all for {len(all_names) - len(names)} more from KEEL, named keel/...")
