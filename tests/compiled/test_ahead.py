import os
import subprocess
import sys

import pytest

KERNELS = """
import os
from fieldcut.compiled import kernel

@kernel
def first(number):
    return number + 1

@kernel
def later(number):
    return number * 2

def succeed():
    later(1)

def fail():
    os._exit(1)
"""
PROGRAM = """
import os, sys, kernels
from fieldcut.compiled.ahead import compiling_ahead
os.cpu_count = lambda: 2
with compiling_ahead(kernels.later, getattr(kernels, sys.argv[1])):
    print(kernels.later(kernels.first(20)), len(kernels.later.stats.cache_hits))
"""


@pytest.mark.parametrize(("other_process", "loaded"), [("succeed", 1), ("fail", 0)])
def test_a_kernel_comes_from_the_other_process_unless_that_fails(tmp_path, other_process, loaded):
    (tmp_path / "kernels.py").write_text(KERNELS)
    environment = {**os.environ, "PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, other_process], env=environment, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == (f"42 {loaded}\n", "")
