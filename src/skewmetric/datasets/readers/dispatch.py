"""Select the reader for a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import charset_normalizer

from skewmetric.datasets import limits
from skewmetric.datasets.inference.table import ParsedTable
from skewmetric.datasets.readers import arff, libsvm
from skewmetric.datasets.readers.options import ReaderOptions
from skewmetric.errors import InputError, format_parameter
from skewmetric.validation import check_integer

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PICKLES = (".pkl", ".pickle", ".joblib", ".pt")
_ARCHIVES = (".zip", ".gz", ".bz2", ".xz", ".zst", ".tar", ".tgz", ".7z")
_UNSUPPORTED = (".json", ".jsonl", ".xml", ".html", ".npy", ".h5", ".feather", ".sav", ".dta")
_FORMATS = "CSV, TSV, Excel, Parquet, ARFF, KEEL .dat, libsvm, .npz or .mat"
# A table has too few words to distinguish other code pages.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_table(path: str | Path, options: ReaderOptions | None = None) -> ParsedTable:
    """Read a whole file. See `read_batches`."""
    (table,) = read_batches(path, options or ReaderOptions())
    return table


def read_batches(
    path: str | Path, options: ReaderOptions, feature_names: Sequence[str] = ()
) -> Iterator[ParsedTable]:
    """Read a file in any supported format. The cells of delimited text remain text.

    Parameters
    ----------
    path : str or Path
    options : ReaderOptions
    feature_names : sequence of str
        The columns of a fitted model. If given, they locate the header, and delimited text and
        Parquet are read in batches. Otherwise there is one batch.

    Yields
    ------
    ParsedTable
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path.absolute()}.")
    if not path.stat().st_size:
        raise InputError(f"{path} is empty.")
    limits.FILE_BYTES.check(path.stat().st_size, path)
    if options.header is not None:
        check_integer(format_parameter("header"), options.header, 0)
    try:
        yield from _dispatch(path, options, feature_names)
    except InputError, MemoryError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error
    except Exception as error:  # each library has its own exceptions for a corrupt file
        raise InputError(
            f"{path} is corrupt, or does not match its file extension ({error})."
        ) from error


def _dispatch(
    path: Path, options: ReaderOptions, feature_names: Sequence[str]
) -> Iterator[ParsedTable]:
    suffix = path.suffix.lower()
    if suffix in _PICKLES:
        raise InputError(f"{path} is a pickle, which is unsafe to load. Save it as {_FORMATS}.")
    if suffix in _ARCHIVES:
        raise InputError(f"{path} is an archive. Extract it first.")
    if suffix in _UNSUPPORTED:
        raise InputError(f"{suffix} files are not supported. Save {path} as {_FORMATS}.")
    if suffix in _WORKBOOKS:
        from skewmetric.datasets.readers.excel import read_workbook

        yield read_workbook(path, options, feature_names)
    elif suffix in (".parquet", ".pq"):
        from skewmetric.datasets.readers.parquet import read_parquet

        yield from read_parquet(path, in_batches=bool(feature_names))
    elif suffix in (".npz", ".mat"):
        from skewmetric.datasets.readers.arrays import read_mat, read_npz

        yield (read_npz if suffix == ".npz" else read_mat)(path, options.array)
    else:
        yield from _read_text(path, options, feature_names)


def _read_text(
    path: Path, options: ReaderOptions, feature_names: Sequence[str]
) -> Iterator[ParsedTable]:
    from skewmetric.datasets.readers.delimited import read_delimited

    hint = f"Set {format_parameter('encoding')}, for example to cp1251, or save it as UTF-8."
    encoding = options.encoding or getattr(
        charset_normalizer.from_path(path, cp_isolation=_ENCODINGS).best(), "encoding", None
    )
    if encoding is None:
        raise InputError(f"{path} is not text in a recognized encoding. {hint}")
    try:
        with path.open(encoding=encoding) as file:
            head = file.read(2**16).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{path} cannot be read as {encoding} ({error}). {hint}") from None
    if path.suffix.lower() in (".svm", ".libsvm") or libsvm.is_libsvm(head):
        tables = iter([libsvm.read_libsvm(path, encoding, feature_names)])
    elif path.suffix.lower() == ".arff" or arff.is_arff(head):
        tables = iter([arff.read_arff(path, encoding)])
    else:
        tables = read_delimited(path, encoding, options, feature_names)
    for table in tables:
        if encoding == "cp1252" and not options.encoding:
            table.notes.append(
                f"Read the text as cp1252. If that is wrong, set {format_parameter('encoding')}."
            )
        yield table
