"""The folder that a run writes to. It is never one that holds anything else, and only the team's leader touches it."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from tp2m_ros.errors import InputError
from tp2m_ros.files import write_whole
from tp2m_ros.training.loop import CHECKPOINT

# Holds the settings while a run is under way, and so tells an unfinished folder from a model.
_UNFINISHED = "unfinished.json"


def check_folder(folder: Path, settings: Mapping[str, Any], redrawn: Collection[str] = ()) -> None:
    """Accepts a new folder, one with only the files named in `redrawn`, or an unfinished run with these settings."""
    if (folder / _UNFINISHED).exists():
        begun = json.loads((folder / _UNFINISHED).read_bytes())
        if changed := [f"{name}={begun.get(name)!r}" for name, value in settings.items() if begun.get(name) != value]:
            raise InputError(
                f"{folder} holds a run begun with {', '.join(changed)}. "
                "Repeat that to resume it, or choose another folder."
            )
    elif folder.exists() and (not folder.is_dir() or _visible_names(folder) - set(redrawn)):
        raise InputError(f"{folder} is not empty, and training never overwrites. Choose another folder.")


def mark_begun(folder: Path, settings: Mapping[str, Any]) -> None:
    with write_whole(folder / _UNFINISHED) as draft:
        draft.write_text(json.dumps(settings))


def mark_finished(folder: Path) -> None:
    (folder / CHECKPOINT).unlink()
    (folder / _UNFINISHED).unlink()


def _visible_names(folder: Path) -> set[str]:
    """A kill leaves a hidden draft, and a file browser that shows the contact sheet a `.DS_Store`."""
    return {path.name for path in folder.iterdir() if not path.name.startswith(".")}
