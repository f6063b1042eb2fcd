"""Built engines on disk. An entry is a folder that appears whole or not at all, and is verified at each use."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from tp2m_ros.digest import digest
from tp2m_ros.errors import BackendError
from tp2m_ros.paths import cache_folder

FORMAT_VERSION = 1
MANIFEST_FILE = "manifest.json"
KEY_LENGTH = 16

logger = logging.getLogger(__name__)
Loaded = TypeVar("Loaded")


def cached(
    name: str, identity: Mapping[str, str], build: Callable[[Path], Loaded], load: Callable[[Path], Loaded]
) -> Loaded:
    """Loads the entry that was built for exactly this identity, or else builds it.

    `build` fills an empty folder and returns what `load` would; if it raises, nothing is kept.
    An entry that is damaged, or that `load` refuses with a BackendError, is built again.
    """
    key = hashlib.sha256(json.dumps([FORMAT_VERSION, identity], sort_keys=True).encode()).hexdigest()[:KEY_LENGTH]
    entry = cache_folder() / "engines" / f"{name}-{key}"
    # Reading takes no lock, so that a prepared cache may be read-only.
    if (loaded := _load(entry, identity, load)) is not None:
        return loaded
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{entry}.lock"):
            # Another process may have built it while this one waited.
            if (loaded := _load(entry, identity, load)) is not None:
                return loaded
            if entry.exists():
                logger.warning("The cached engine %s is damaged or from another machine: building it again.", entry)
            return _build(entry, identity, build)
    except OSError as error:
        raise BackendError(f"cannot write to {entry.parent} ({error}); TP2M_CACHE names another folder") from error


def _load(entry: Path, identity: Mapping[str, str], load: Callable[[Path], Loaded]) -> Loaded | None:
    try:
        if (entry / MANIFEST_FILE).read_bytes() == _manifest(entry, identity):
            return load(entry)
    except (OSError, BackendError) as error:
        logger.debug("No usable engine in %s: %s", entry, error)
    return None


def _build(entry: Path, identity: Mapping[str, str], build: Callable[[Path], Loaded]) -> Loaded:
    # The lock makes one name safe, and with one name the next build clears what a killed one left.
    draft = Path(f"{entry}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        loaded = build(draft)
        (draft / MANIFEST_FILE).write_bytes(_manifest(draft, identity))
        shutil.rmtree(entry, ignore_errors=True)
        draft.rename(entry)
        return loaded
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _manifest(folder: Path, identity: Mapping[str, str]) -> bytes:
    files = {file.name: digest(file) for file in folder.iterdir() if file.name != MANIFEST_FILE}
    return json.dumps(
        {"version": FORMAT_VERSION, "identity": identity, "sha256": files}, indent=2, sort_keys=True
    ).encode()
