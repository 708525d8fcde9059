"""`skewmetric predict`: label a new file with a saved model."""

import shutil
import sys
from argparse import Namespace
from tempfile import TemporaryFile

from skewmetric.datasets.readers.options import ReaderOptions
from skewmetric.environment import disable_bytecode_writing, extend_import_path
from skewmetric.errors import PARAMETER_PREFIX, InputError
from skewmetric.evaluation.model import load_model
from skewmetric.filesystem import write_atomically
from skewmetric.harness.prediction import write_predictions
from skewmetric.text import escape_control_characters


@extend_import_path()
def run_command(options: Namespace) -> None:
    """Write one CSV row for each row of the file, or nothing if a column check fails."""
    for path in (options.model, options.file):
        if not path.exists():
            raise InputError(f"{path} does not exist.")
    if options.output and options.output.exists():
        raise InputError(f"{options.output} exists already. Specify a new file.")
    with disable_bytecode_writing():
        model = load_model(options.model, options.trust)
    reader_options = ReaderOptions(**{key: vars(options)[key] for key in vars(ReaderOptions())})
    with PARAMETER_PREFIX.set("--"), TemporaryFile() as buffer:
        notes = write_predictions(
            model,
            options.file,
            buffer,
            reader_options,
            options.keep,
            options.force,
            options.explain,
        )
        buffer.seek(0)
        if options.output:
            with write_atomically(options.output) as path, path.open("wb") as file:
                shutil.copyfileobj(buffer, file)
        elif sys.stdout.isatty():
            for line in buffer:
                sys.stdout.buffer.write(escape_control_characters(line.decode()).encode())
        else:
            shutil.copyfileobj(buffer, sys.stdout.buffer)
        sys.stdout.flush()
    for note in notes:
        print(escape_control_characters(note), file=sys.stderr)
