import os
import subprocess
import sys

import pytest

from skewmetric.hashing import clear_source_cache, hash_source

KERNEL_MODULE = """
from callee import get_value
from skewmetric.learners.numerics.compilation import compile_kernel

@compile_kernel()
def run_kernel():
    return get_value()
"""
CALLEE_MODULE = """
from numba import njit

@njit(inline="always")
def get_value():
    return {}
"""


@pytest.mark.parametrize("module", ["skewmetric.runner.absent", "absent_package.module"])
def test_missing_root_module_raises(module):
    with pytest.raises(ModuleNotFoundError, match=module):
        hash_source(module)


def test_digest_follows_imports_declared_in_a_stub(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    package = tmp_path / "lazy_package"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "__init__.pyi").write_text("from .constants import VALUE\n")
    digests = []
    for source in ("VALUE = 1", "VALUE = 1  # comment", "VALUE = 2"):
        (package / "constants.py").write_text(source)
        clear_source_cache()
        digests.append(hash_source("lazy_package"))
    assert digests[0] == digests[1] != digests[2]


def test_kernel_is_recompiled_only_after_its_callee_changes(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL_MODULE)
    script = "from kernel import run_kernel as f; print(f(), len(f.stats.cache_hits))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    outputs = []
    for value in (1, 1, 2):
        (tmp_path / "callee.py").write_text(CALLEE_MODULE.format(value))
        command_line = [sys.executable, "-B", "-c", script]
        outputs.append(subprocess.check_output(command_line, cwd=tmp_path, env=environment))
    assert [output.split() for output in outputs] == [[b"1", b"0"], [b"1", b"1"], [b"2", b"0"]]
