"""The cache of compiled code, on a small package that has a copy of `compiled.py`."""

import os
import shutil
import subprocess
import sys

import pytest

from tp2m_ros import arrays, compiled

SOURCES = {
    "__init__": "",
    "constants": "GAIN = 2\n",
    "inner": "from tp2m_ros import constants\nfrom tp2m_ros.compiled import kernel\n"
    "@kernel\ndef scaled(x: int):\n    return constants.GAIN * x\n",
    "outer": "from tp2m_ros.compiled import compiled\nfrom tp2m_ros.inner import scaled\n"
    "@compiled\ndef answer():\n    return scaled(10)\n",
}
ANSWER = "from tp2m_ros.outer import answer; print(answer(), len(answer.stats.cache_hits))"
LOAD_IN_THREADS = """
from concurrent.futures import ThreadPoolExecutor
from tp2m_ros import compiled, inner
list(ThreadPoolExecutor(4).map(lambda _: compiled.load_kernels(), range(4)))
print(inner.scaled(True), len(inner.scaled.signatures))
"""


@pytest.fixture
def package(tmp_path):
    (folder := tmp_path / "tp2m_ros").mkdir()
    for module in (arrays, compiled):
        shutil.copy(module.__file__, folder)
    for name, source in SOURCES.items():
        (folder / f"{name}.py").write_text(source)
    return folder


def run(package, code):
    environment = os.environ | {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(package.parent / "cache")}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True, check=True)


def test_the_cache_serves_until_an_imported_file_changes(package):
    assert run(package, ANSWER).stdout == "20 0\n"
    (package / "unrelated.py").write_text("GAIN = 3\n")
    assert run(package, ANSWER).stdout == "20 1\n"
    (package / "constants.py").write_text("GAIN = 30\n")
    assert run(package, ANSWER).stdout == "300 0\n"


def test_with_nowhere_to_write_it_warns_once_and_runs(package):
    # Files where the folders would be, since permissions do not stop root.
    (package / "__pycache__").touch()
    (package.parent / "cache").touch()
    result = run(package, ANSWER)
    assert result.stdout == "20 0\n" and result.stderr.count("NUMBA_CACHE_DIR") == 1


def test_threads_may_load_the_kernels_at_once(package):
    assert run(package, LOAD_IN_THREADS).stdout == "2 1\n"
