import socket

import huggingface_hub
import pytest

from tp2m_ros.errors import InputError
from tp2m_ros.hub import DEFAULT_BACKBONE, MODEL_FILES, PINNED_REVISIONS, model_folder


def test_a_cached_model_is_the_pinned_one_and_needs_no_network(monkeypatch):
    folder = model_folder(DEFAULT_BACKBONE)
    monkeypatch.setattr(socket, "socket", lambda *args, **kwargs: pytest.fail("a socket was opened"))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *args, **kwargs: pytest.fail("the hub was asked"))
    assert model_folder(DEFAULT_BACKBONE) == folder
    assert folder.name == PINNED_REVISIONS[DEFAULT_BACKBONE]


def test_a_folder_is_used_as_it_is(tmp_path):
    for name in MODEL_FILES:
        (tmp_path / name).touch()
    assert model_folder(str(tmp_path)) == tmp_path


def test_pickled_weights_do_not_count(tmp_path):
    for name in ("config.json", "preprocessor_config.json", "pytorch_model.bin"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=r"no model\.safetensors"):
        model_folder(tmp_path)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere.* is not a folder"):
        model_folder(tmp_path / "nowhere")


def test_a_failed_download_gives_its_cause(monkeypatch):
    def fail(*args, **kwargs):
        raise ConnectionError("no route")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", fail)
    with pytest.raises(InputError, match=r"someone/something.*no route"):
        model_folder("someone/something")
