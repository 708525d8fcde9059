"""Load a dataset by its config name."""

from functools import cache
from pathlib import Path

from hydra.utils import instantiate
from omegaconf import OmegaConf

_CONFIGS = Path(__file__).parents[1] / "conf" / "dataset"


@cache
def load_named_dataset(name):
    """Return X and y. Categorical columns hold integer codes."""
    dataset = instantiate(OmegaConf.load(_CONFIGS / f"{name}.yaml")).load()
    return dataset.X, dataset.y
