"""Tracks to a folder: results, meshes, a bag of the node's output topics and a video."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from tp2m_ros.files import write_whole
from tp2m_ros.io.bag_writer import BagWriter, write_bag
from tp2m_ros.io.mesh_files import file_stem, write_mesh
from tp2m_ros.io.messages import header
from tp2m_ros.io.messages_outputs import OUTPUT_TYPES, OutputEncoder
from tp2m_ros.io.overlay import draw_overlay
from tp2m_ros.io.results import ResultWriter, write_results
from tp2m_ros.io.shot import Shot
from tp2m_ros.io.video_writer import VideoWriter
from tp2m_ros.perception.objects import Frame
from tp2m_ros.perception.track import Track

BAG_FOLDER, MESH_FOLDER, VIDEO_FILE = "bag", "meshes", "overlay.mp4"
NODE_NAME = "/perception_node"


class Recorder:
    def __init__(
        self, folder: Path, mesh_format: str, results: ResultWriter, bag: BagWriter, video: VideoWriter | None
    ) -> None:
        self._folder = folder
        self._mesh_format = mesh_format
        self._results = results
        self._bag = bag
        self._video = video
        self._encoder = OutputEncoder()
        self._saved_versions: dict[str, int] = {}

    def add(self, shot: Shot, frame: Frame, tracks: Sequence[Track]) -> None:
        for track in tracks:
            self._results.add(shot, track.name, track.object, self._mesh_file(track))
        for topic, data in self._encoder.encode(header(shot.stamp_ns, shot.frame_id), tracks):
            self._bag.write(_resolved(topic), shot.stamp_ns, data)
        if self._video:
            self._video.write(draw_overlay(frame.rgb, frame.camera, {track.name: track.object for track in tracks}))

    def _mesh_file(self, track: Track) -> str | None:
        """Each version of a mesh is written once."""
        if track.object.mesh is None:
            return None
        name = f"{MESH_FOLDER}/{file_stem(track.name)}-{track.mesh_version}.{self._mesh_format}"
        if self._saved_versions.get(track.name) != track.mesh_version:
            write_mesh(self._folder / name, track.object.mesh)
            self._saved_versions[track.name] = track.mesh_version
        return name


@contextmanager
def record_tracks(folder: Path, mesh_format: str, video_rate_hz: float | None) -> Iterator[Recorder]:
    """With no rate there is no video."""
    types = {_resolved(topic): typename for topic, typename in OUTPUT_TYPES.items()}
    with ExitStack() as stack:
        results = stack.enter_context(write_results(folder))
        bag = stack.enter_context(write_bag(folder / BAG_FOLDER, types))
        video = None
        if video_rate_hz:
            draft = stack.enter_context(write_whole(folder / VIDEO_FILE))
            video = stack.enter_context(closing(VideoWriter(draft, video_rate_hz)))
        yield Recorder(folder, mesh_format, results, bag, video)


def _resolved(topic: str) -> str:
    return topic.replace("~", NODE_NAME)
