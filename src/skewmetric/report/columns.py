"""The columns that identify an evaluation: one pipeline on one split."""

from typing import NamedTuple

BASELINE = "euclidean"
NO_SAMPLER = "none"


class Pipeline(NamedTuple):
    """The display names of a pipeline's steps."""

    sampler: str
    learner: str
    evaluator: str

    def __str__(self) -> str:
        prefix = "" if self.sampler == NO_SAMPLER else f"{self.sampler} + "
        return f"{prefix}{self.learner} + {self.evaluator}"


PIPELINE_COLUMNS = list(Pipeline._fields)
DATASET_PROTOCOL_COLUMNS = ["dataset", "protocol"]
RESULT_KEY_COLUMNS = DATASET_PROTOCOL_COLUMNS + PIPELINE_COLUMNS
SPLIT_COLUMNS = ["repeat", "fold"]
OUTER_FOLD = -1
