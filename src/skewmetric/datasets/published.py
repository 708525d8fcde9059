"""Base class of the datasets that have a config in `conf/dataset/`."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from skewmetric.datasets.dataset import Dataset, Source
from skewmetric.datasets.inference.builder import build_dataset, find_positive_indices
from skewmetric.errors import InputError


@dataclass(kw_only=True)
class PublishedSource(Source):
    """A published dataset. Loading rejects a copy whose class sizes differ from `size`.

    Parameters
    ----------
    classes : mapping
        Maps the labels in the file to class names, in class order. Labels that map to the same
        name are merged.
    positive : str or list of str
        Names of the positive classes.
    note : str
        A caveat that is reported with the results.
    """

    classes: Mapping[str | int, str] = field(default_factory=dict)
    positive: object = ()
    note: str = ""

    @abstractmethod
    def _read_dataset(self) -> Dataset:
        """Return the dataset with the labels of the file."""

    def load(self) -> Dataset:
        dataset = self._read_dataset()
        if self.classes:
            dataset = self._rename_classes(dataset)
        self._check_size(dataset.size)
        return replace(
            dataset,
            positive=find_positive_indices(self.positive, dataset.classes),
            notes=(*filter(None, [self.note]), *dataset.notes),
        )

    def _rename_classes(self, dataset: Dataset) -> Dataset:
        class_names = {str(label): str(name) for label, name in self.classes.items()}
        for label in dataset.classes:
            if label not in class_names:
                raise self._build_corruption_error(f"it has the unknown label {label!r}")
        renamed = [class_names[label] for label in dataset.classes]
        classes = tuple(name for name in dict.fromkeys(class_names.values()) if name in renamed)
        class_indices = np.array([classes.index(name) for name in renamed])
        return replace(dataset, y=class_indices[dataset.y], classes=classes)

    def _check_size(self, actual: Mapping[str, int]) -> None:
        # The feature count depends on parameters that the user may override.
        mismatches = [
            f"{key} is {actual[key]:,}, expected {expected:,}"
            for key, expected in (self.size or {}).items()
            if key != "features" and actual[key] != expected
        ]
        if mismatches:
            raise self._build_corruption_error("; ".join(mismatches))

    def _build_corruption_error(self, cause: str) -> InputError:
        return InputError(
            f"The copy of {self.name} is corrupt or incomplete: {cause}. "
            f"Replace it with a copy from {self.origin}."
        )

    @contextmanager
    def _convert_parser_errors(self, path: Path) -> Iterator[None]:
        """Report any exception as corruption of `path`, because each parser has its own types."""
        try:
            yield
        except InputError, MemoryError:
            raise
        except Exception as error:
            raise self._build_corruption_error(f"{path} cannot be read ({error})") from error


def build_published_dataset(
    frame: pd.DataFrame, target: str, drop: Sequence[str] = (), categorical: Sequence[str] = ()
) -> Dataset:
    """Build a dataset whose features are all the columns of `frame` except `target` and `drop`."""
    # Keeping a column, the target included, exempts it from the heuristics for user files.
    keep = [name for name in frame.columns if name not in drop]
    dataset = build_dataset(
        frame, target, drop=drop, group=False, keep=keep, categorical=categorical
    )
    return replace(dataset, notes=(), times={}, line_numbers=None)
