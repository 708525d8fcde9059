"""Build the sources of conf/dataset, and small files in their formats."""

import os
import tarfile
import zipfile
from importlib import import_module
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

CONFIG_DIRECTORY = Path(__file__).parents[2] / "conf" / "dataset"
DATASET_NAMES = sorted(
    name
    for path in CONFIG_DIRECTORY.rglob("*.yaml")
    if (name := path.relative_to(CONFIG_DIRECTORY).as_posix().removesuffix(".yaml"))
    not in ("file", "openml")
)


def make_source(name, **overrides):
    settings = yaml.safe_load((CONFIG_DIRECTORY / f"{name}.yaml").read_text()) | overrides
    module, _, class_name = settings.pop("_target_").rpartition(".")
    return getattr(import_module(module), class_name)(**settings)


def require_data_file(name):
    path = Path(os.environ.get("SKEWMETRIC_DATA", "absent"), name)
    if not path.is_file():
        pytest.skip(f"{name} is not in SKEWMETRIC_DATA")
    return path


def make_image_bytes(seed, image_format="PNG", size=(40, 48)):
    pixels = np.random.default_rng(seed).integers(256, size=size[::-1], dtype=np.uint8)
    return encode_image(Image.fromarray(pixels), image_format)


def encode_image(image, image_format="PNG", **options):
    file = BytesIO()
    image.save(file, image_format, **options)
    return file.getvalue()


def make_npz_bytes(**arrays):
    file = BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def make_zip_bytes(files):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def make_tar_bytes(files):
    """A member whose content is a str becomes a symlink to that path."""
    file = BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, BytesIO(content))
    return file.getvalue()


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
    return directory
