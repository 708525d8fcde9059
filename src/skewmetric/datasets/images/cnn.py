"""Features from the penultimate layer of a pretrained image classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from skewmetric.environment import is_offline
from skewmetric.errors import DatasetUnavailableError, InputError, format_parameter
from skewmetric.hashing import hash_file

# Weights in other formats are pickles.
_FILE_PATTERNS = ("*.json", "*.safetensors")
_MAX_ASPECT_RATIO = 8


@dataclass(frozen=True)
class CNN:
    """The input of the last linear layer of `model`, a Hugging Face name or a directory."""

    model: str

    def get_versions(self) -> list[str]:
        versions = [version("torch"), version("transformers")]
        paths = sorted(path for pattern in _FILE_PATTERNS for path in self._directory.glob(pattern))
        return [*versions, *map(hash_file, paths)]

    def preprocess_image(self, image: Image.Image) -> Any:
        # The processor scales by the short side, so an extreme aspect ratio would exhaust memory.
        width, height = (min(length, _MAX_ASPECT_RATIO * min(image.size)) for length in image.size)
        processor, _ = self._processor_and_network
        image = image.convert("RGB").resize((width, height))
        return processor(image, return_tensors="pt")["pixel_values"]

    def compute_features(self, batch: Sequence[Any]) -> np.ndarray:
        import torch

        _, network = self._processor_and_network
        head = [layer for layer in network.modules() if isinstance(layer, torch.nn.Linear)][-1]
        activations = []
        hook = head.register_forward_pre_hook(lambda _, inputs: activations.append(inputs[0]))
        with hook, torch.inference_mode():
            network(pixel_values=torch.cat(list(batch)))
        return activations[0].flatten(1).numpy()

    @cached_property
    def _directory(self) -> Path:
        if (directory := Path(self.model).expanduser()).is_dir():
            return directory
        from huggingface_hub import snapshot_download

        try:
            return Path(
                snapshot_download(
                    self.model, allow_patterns=list(_FILE_PATTERNS), local_files_only=is_offline()
                )
            )
        except (OSError, ValueError) as error:
            cause = "SKEWMETRIC_OFFLINE is set" if is_offline() else type(error).__name__
            raise DatasetUnavailableError(
                f"The model {self.model!r} is not on this machine and was not downloaded "
                f"({cause}). Set {format_parameter('model')} to a Hugging Face name, or to the "
                "directory of a saved model."
            ) from error

    @cached_property
    def _processor_and_network(self) -> tuple[Any, Any]:
        from transformers import AutoImageProcessor, AutoModelForImageClassification

        directory = self._directory
        try:
            processor = AutoImageProcessor.from_pretrained(directory, trust_remote_code=False)
            network = AutoModelForImageClassification.from_pretrained(
                directory, use_safetensors=True, trust_remote_code=False
            )
        except (OSError, ValueError, ImportError) as error:
            raise InputError(
                f"{format_parameter('model')}={self.model} is not an image classifier with "
                f"safetensors weights, such as microsoft/resnet-50: {error}"
            ) from error
        return processor, network.float().eval()
