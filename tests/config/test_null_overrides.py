"""`null` unsets an optional key whose other values are literal text."""

import pytest

from skewmetric.config.overrides import expand_overrides
from skewmetric.config.repository import ConfigRepository


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        *((key, "null", None) for key in ("output", "scheduler", "dataset.group", "dataset.time")),
        ("dataset.group", "'null'", "null"),
        ("dataset.target", "null", "null"),
    ],
)
def test_null_unsets_an_optional_key(key, text, expected):
    assert expand_overrides([f"{key}={text}"], False, ConfigRepository())[0] == [{key: expected}]
