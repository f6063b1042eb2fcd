import shutil
import signal
import subprocess
import sys

import pytest

from tp2m_ros.engines.cache import cached
from tp2m_ros.errors import BackendError

BUILDER = """
import sys
from tp2m_ros.engines.cache import cached

def build(folder):
    (folder / "plan").write_text("half")
    print("building", flush=True)
    sys.stdin.readline()
    (folder / "plan").write_text("whole")
    return "built"

print("asking", flush=True)
print(cached("net", {"gpu": "a"}, build, lambda folder: "loaded " + (folder / "plan").read_text()))
"""


@pytest.fixture(autouse=True)
def engines(tmp_path, monkeypatch):
    monkeypatch.setenv("TP2M_CACHE", str(tmp_path))
    return tmp_path / "engines"


def build(folder):
    (folder / "plan").write_text("whole")
    return "built"


def get(gpu="a", build=build, load=lambda folder: "loaded " + (folder / "plan").read_text()):
    return cached("net", {"gpu": gpu}, build, load)


def folders(engines):
    return [path for path in engines.iterdir() if path.is_dir()]


def refuse(folder):
    (folder / "plan").write_text("half")
    raise BackendError("refused")


def start_builder():
    process = subprocess.Popen(
        [sys.executable, "-c", BUILDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    assert process.stdout.readline() == "asking\n"
    return process


def test_an_engine_is_built_once_for_each_identity():
    assert [get("a"), get("b"), get("a"), get("b")] == ["built", "built", "loaded whole", "loaded whole"]


@pytest.mark.parametrize("name", ["plan", "manifest.json"])
@pytest.mark.parametrize("content", [None, b"", b"wholE", b"\xff\x00"])
def test_a_damaged_engine_is_rebuilt(engines, caplog, name, content):
    get()
    file = folders(engines)[0] / name
    file.unlink() if content is None else file.write_bytes(content)
    assert [get(), get()] == ["built", "loaded whole"]
    assert "damaged" in caplog.text


def test_another_machines_engine_is_rebuilt(engines):
    get("a")
    (ours,) = folders(engines)
    get("b")
    (theirs,) = set(folders(engines)) - {ours}
    shutil.copytree(theirs, ours, dirs_exist_ok=True)
    assert get("a") == "built"


def test_an_engine_that_its_library_refuses_is_rebuilt():
    def load(folder):
        raise BackendError("wrong version")

    get()
    assert get(load=load) == "built"


def test_a_failed_build_leaves_nothing(engines):
    with pytest.raises(BackendError, match="refused"):
        get(build=refuse)
    assert folders(engines) == []


def test_a_cache_that_cannot_be_written_names_the_setting(engines):
    engines.write_text("a file where the folder should be")
    with pytest.raises(BackendError, match="TP2M_CACHE"):
        get()


def test_two_processes_at_once_build_once():
    first = start_builder()
    assert first.stdout.readline() == "building\n"
    second = start_builder()
    assert first.communicate("\n")[0] == "built\n"
    second.stdin.close()
    assert second.stdout.read() == "loaded whole\n"
    assert second.wait() == 0


def test_a_kill_while_writing_leaves_no_entry_and_no_lock(engines):
    process = start_builder()
    assert process.stdout.readline() == "building\n"
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert [get(), get()] == ["built", "loaded whole"]
    assert len(folders(engines)) == 1
