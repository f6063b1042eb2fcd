"""A ROS 2 bag of serialised messages, written without ROS."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from rosbags.rosbag2 import Writer

from tp2m_ros.errors import InputError
from tp2m_ros.io.messages_cdr import typestore

# From version 9 on, metadata.yaml has a form that Humble cannot read.
_BAG_VERSION: Final = 8
_MARK = "tp2m_ros_writer"


class BagWriter:
    def __init__(self, writer: Writer, types: Mapping[str, str]) -> None:
        self._writer = writer
        self._connections = {
            topic: writer.add_connection(topic, typename, typestore=typestore()) for topic, typename in types.items()
        }

    def write(self, topic: str, recorded_ns: int, data: bytes) -> None:
        self._writer.write(self._connections[topic], recorded_ns, data)


@contextmanager
def write_bag(folder: Path, types: Mapping[str, str]) -> Iterator[BagWriter]:
    """A db3 bag with a topic of each type. It takes the place of an earlier one only once it is whole."""
    if folder.exists() and not _is_own(folder):
        raise InputError(f"{folder} holds something other than an earlier run's bag. Move it, or write elsewhere.")
    with TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as drafts:
        draft = Path(drafts) / folder.name
        with Writer(draft, version=_BAG_VERSION) as writer:
            writer.set_custom_data(_MARK, "tp2m replay")
            yield BagWriter(writer, types)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)


def _is_own(folder: Path) -> bool:
    """Whether `write_bag` made it and nothing has been added."""
    metadata = folder / "metadata.yaml"
    if not metadata.is_file() or _MARK.encode() not in metadata.read_bytes():
        return False
    return {each.name for each in folder.iterdir()} <= {metadata.name, f"{folder.name}.db3"}
