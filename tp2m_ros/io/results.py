"""`objects.jsonl`: one line for each object in each image. `docs/command-line.md` describes the fields."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from transforms3d.quaternions import mat2quat

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.io.shot import Shot
from tp2m_ros.perception.objects import PerceivedObject

FORMAT_VERSION = 1
RESULTS_FILE = "objects.jsonl"

Row = dict[str, Any]

_SIGNIFICANT_DIGITS = 7


def named(objects: Iterable[PerceivedObject]) -> dict[str, PerceivedObject]:
    """The objects of one image as `chair_0`, `chair_1`, `table_0`."""
    counts: Counter[str] = Counter()
    by_name = {}
    for each in objects:
        by_name[f"{each.category}_{counts[each.category]}"] = each
        counts[each.category] += 1
    return by_name


class ResultWriter:
    def __init__(self, file: TextIO) -> None:
        self._file = file

    def add(self, shot: Shot, name: str, perceived: PerceivedObject, mesh_file: str | None) -> None:
        """`mesh_file` is relative to the results' folder."""
        pose, wireframe = perceived.camera_from_object, perceived.wireframe
        row = {
            "version": FORMAT_VERSION,
            "image": shot.name,
            "stamp_ns": shot.stamp_ns,
            "frame_id": shot.frame_id,
            "id": name,
            "category": perceived.category,
            "score": _rounded(perceived.score),
            "box_xyxy": _rounded(perceived.detection.box_xyxy),
            "position": _rounded(pose[:3, 3]),
            "quaternion_xyzw": _rounded(np.roll(mat2quat(pose[:3, :3]), -1)),
            "size": _rounded(perceived.size),
            "scale_source": perceived.scale_source,
            "covariance": _rounded(perceived.covariance),
            "wireframe": {
                "names": list(wireframe.names),
                "points": _rounded(wireframe.points),
                "visible": wireframe.visible.tolist(),
                "edges": wireframe.edges.tolist(),
            },
            "mesh": mesh_file,
        }
        print(json.dumps(row, allow_nan=False), file=self._file, flush=True)


@contextmanager
def write_results(folder: Path) -> Iterator[ResultWriter]:
    """A run that fails keeps the earlier results, and leaves any lines of its own in `objects.jsonl.partial`."""
    _check_replaceable(folder / RESULTS_FILE)
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{RESULTS_FILE}.partial"
    try:
        with partial.open("w", encoding="utf-8") as file:
            yield ResultWriter(file)
        partial.replace(folder / RESULTS_FILE)
    finally:
        if partial.is_file() and not partial.stat().st_size:
            partial.unlink()


def read_results(path: Path) -> list[Row]:
    """The rows of a results file, or of the one in a folder."""
    path = results_file(path)
    try:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    return [_parsed(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]


def results_file(path: Path) -> Path:
    return path / RESULTS_FILE if path.is_dir() else path


def _check_replaceable(path: Path) -> None:
    """The labels that `tp2m evaluate` reads are in a file of the same name."""
    if not path.is_file():
        return
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        first = next(filter(str.strip, file), None)
    try:
        if first:
            _parsed(first, "Its first line")
    except InputError as error:
        raise InputError(f"{path} is not from an earlier run. Move it, or write elsewhere. {error}") from error


def _parsed(line: str, place: str) -> Row:
    try:
        row = json.loads(line)
        if row["version"] != FORMAT_VERSION:
            raise InputError(f"it has format version {row['version']}, and this release reads {FORMAT_VERSION}")
        for key in ("image", "id", "category"):
            row[key] = str(row[key])
        for key, length in (("position", 3), ("quaternion_xyzw", 4), ("size", 3)):
            row[key] = np.array(row[key], float)
            if row[key].shape != (length,) or not np.isfinite(row[key]).all() or not row[key].any():
                raise InputError(f"its {key} is not {length} finite numbers, or is all zeros")
    except KeyError as error:
        raise InputError(f"{place} is not a result: it has no {error}.") from error
    except (TypeError, ValueError) as error:
        raise InputError(f"{place} is not a result: {error}.") from error
    return dict(row)


def _rounded(values: float | Iterable[float] | Array) -> Any:
    """Plain numbers or nested lists, without the digits that float32 never had."""
    array = np.asarray(values, float)
    return np.reshape([float(f"{value:.{_SIGNIFICANT_DIGITS}g}") for value in array.flat], array.shape).tolist()
