"""Serializable specifications of pipelines and of the splits to evaluate them on."""

import pickle
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Self

import cloudpickle

from skewmetric.datasets.dataset import Dataset
from skewmetric.evaluation.protocols import Split
from skewmetric.evaluation.steps import PreprocessingConfig, set_random_states
from skewmetric.hashing import hash_source, list_user_modules
from skewmetric.store.keys import compute_cache_key, get_library_versions


@dataclass(frozen=True)
class EstimatorSpec:
    """An unfitted sampler, learner or classifier, in a form that any worker can rebuild."""

    key: str
    class_name: str
    serialized_estimator: bytes
    has_user_code: bool

    @classmethod
    def from_estimator(cls, estimator: Any) -> Self:
        """Serialize `estimator`, which is None for an identity step."""
        module = type(estimator).__module__
        user_modules = [] if module == "__main__" else list_user_modules(module)
        # Workers on other machines cannot import the user's modules, so those go by value.
        unregistered = set(user_modules) - cloudpickle.list_registry_pickle_by_value()
        for name in unregistered:
            cloudpickle.register_pickle_by_value(sys.modules[name])
        try:
            serialized_estimator = cloudpickle.dumps(estimator)
        finally:
            for name in unregistered:
                cloudpickle.unregister_pickle_by_value(sys.modules[name])
        class_name = f"{module}.{type(estimator).__qualname__}"
        has_user_code = module == "__main__" or bool(user_modules)
        return cls(compute_cache_key(estimator), class_name, serialized_estimator, has_user_code)

    def build_estimator(self, seed: int) -> Any:
        """Return a new instance, with `seed` in every `random_state` that is None."""
        if b"metric_learn" in self.serialized_estimator:
            import_module("skewmetric.metric_learn_adapter")
        return set_random_states(pickle.loads(self.serialized_estimator), seed)


@dataclass(frozen=True)
class Pipeline:
    """A sampler, a learner and a classifier. One pipeline on one split is an evaluation."""

    sampler: EstimatorSpec
    learner: EstimatorSpec
    evaluator: EstimatorSpec

    @property
    def steps(self) -> tuple[EstimatorSpec, EstimatorSpec, EstimatorSpec]:
        """The three specs, in the order in which they are fitted."""
        return self.sampler, self.learner, self.evaluator

    @cached_property
    def key(self) -> str:
        """The key of this pipeline among the records of a split."""
        return compute_cache_key(*(step.key for step in self.steps))


@dataclass(frozen=True, eq=False)
class SplitTask:
    """Pipelines that share a split and its preprocessing.

    A `timed` task shares no other work and warms each learner up, so its fit times are comparable.
    Class scores are large, so records have them only if `stores_scores`.
    """

    key: str
    dataset_fingerprint: str
    split: Split
    preprocessing: PreprocessingConfig
    timed: bool
    stores_scores: bool
    pipelines: tuple[Pipeline, ...] = ()

    @classmethod
    def from_split(
        cls,
        dataset: Dataset,
        split: Split,
        preprocessing: PreprocessingConfig,
        timed: bool = False,
        stores_scores: bool = True,
    ) -> Self:
        """Return a task without pipelines."""
        settings = vars(split), vars(preprocessing), timed, stores_scores
        key = compute_cache_key(dataset.fingerprint, settings, _compute_harness_key())
        return cls(key, dataset.fingerprint, split, preprocessing, timed, stores_scores)

    def replace_pipelines(self, pipelines: Iterable[Pipeline]) -> Self:
        """Return a copy of this task with `pipelines`."""
        return replace(self, pipelines=tuple(pipelines))


@cache
def _compute_harness_key() -> str:
    """Hash the code and the library versions that every evaluation depends on."""
    return compute_cache_key(hash_source("skewmetric.runner.fitting"), get_library_versions())
