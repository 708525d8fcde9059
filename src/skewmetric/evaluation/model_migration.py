"""Migrate model format 1, which holds other libraries' estimators, to format 2.

Their classes may no longer be importable, so their attributes are decoded as data.
"""

import json
from io import BytesIO
from types import SimpleNamespace
from typing import Any
from zipfile import ZipFile

import numpy as np

from skewmetric.evaluation.conversion import get_converter

SCHEMA_NAME = "schema.json"
_NONE_NODE = {
    "__class__": "str",
    "__module__": "builtins",
    "__loader__": "JsonNode",
    "content": "null",
    "is_json": True,
}


def migrate_format_1(archive: ZipFile) -> tuple[bytes, dict[str, Any]]:
    """Convert the learner and the classifier of a format 1 archive, where a converter exists.

    Parameters
    ----------
    archive : ZipFile

    Returns
    -------
    content : bytes
        A skops archive in which the converted fields are None.
    predictors : dict
        The converted fields, by name.
    """
    schema = json.loads(archive.read(SCHEMA_NAME))
    predictors = {}
    for name in ("learner", "classifier"):
        node = schema["content"][name]
        converter = get_converter(node["__module__"], node["__class__"])
        if converter and (predictor := converter(_decode_node(node, archive))):
            predictors[name], schema["content"][name] = predictor, _NONE_NODE
    buffer = BytesIO()
    with ZipFile(buffer, "w") as migrated:
        for name in archive.namelist():
            migrated.writestr(
                name, json.dumps(schema) if name == SCHEMA_NAME else archive.read(name)
            )
    return buffer.getvalue(), predictors


def _decode_node(node: dict[str, Any], archive: ZipFile) -> Any:
    """Decode a skops node without importing its class. Nodes that no converter reads give None."""
    match node:
        case {"__loader__": "JsonNode", "content": text}:
            return json.loads(text)
        case {"__loader__": "NdArrayNode", "file": name}:
            return np.load(BytesIO(archive.read(name)), allow_pickle=False)
        case {"__loader__": "ListNode", "content": items}:
            return [_decode_node(item, archive) for item in items]
        case {"__loader__": "ObjectNode", "content": {"content": dict(attributes)}}:
            return SimpleNamespace({k: _decode_node(v, archive) for k, v in attributes.items()})
    return None
