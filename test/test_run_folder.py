import pytest

from tp2m_ros.errors import InputError
from tp2m_ros.training.run_folder import check_folder


def test_hidden_leftovers_do_not_spoil_a_folder_but_any_other_file_does(tmp_path):
    (tmp_path / ".draft-killed").mkdir()
    for name in ("sheet.png", ".DS_Store"):
        (tmp_path / name).touch()
    check_folder(tmp_path, {}, redrawn=["sheet.png"])
    with pytest.raises(InputError, match="not empty"):
        check_folder(tmp_path, {})
