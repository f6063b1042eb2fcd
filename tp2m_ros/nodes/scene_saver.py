"""The `save_meshes` service."""

import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from std_srvs.srv import Trigger

from tp2m_ros.nodes.outputs import Scene

MESH_WAIT_S = 30.0


class SceneSaver:
    """Meshes are made only on demand, so a call waits for them, while the executor goes on with other work."""

    def __init__(self, node: Node, folder: Callable[[], str]) -> None:
        self._folder = folder
        self._calls: dict[Future, float] = {}  # with their deadlines
        node.create_service(Trigger, "~/save_meshes", self._serve, callback_group=ReentrantCallbackGroup())

    @property
    def waiting(self) -> bool:
        return bool(self._calls)

    def offer(self, scene: Scene | None) -> None:
        """Answer the waiting calls with this scene, once it has all its meshes or their time is up."""
        complete = scene is None or all(track.object.mesh is not None for track in scene.tracks)
        for call, deadline_s in list(self._calls.items()):
            if complete or time.monotonic() > deadline_s:
                del self._calls[call]
                call.set_result(scene)

    async def _serve(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        call = Future()
        self._calls[call] = time.monotonic() + MESH_WAIT_S
        scene = await call
        if scene is None or not scene.tracks:
            return Trigger.Response(success=False, message="No objects are in view.")
        try:
            folder = _save(scene, Path(self._folder()).expanduser())
        except (OSError, ValueError, RuntimeError) as error:
            return Trigger.Response(success=False, message=f"Cannot save in {self._folder()!r}: {error}")
        if missing := [track.name for track in scene.tracks if track.object.mesh is None]:
            return Trigger.Response(success=False, message=f"Saved {folder}, with no mesh for {', '.join(missing)}.")
        return Trigger.Response(success=True, message=str(folder))


def _save(scene: Scene, parent: Path) -> Path:
    """Into a new folder, so that no call overwrites another."""
    from tp2m_ros.io.mesh_files import file_stem, write_mesh, write_scene  # trimesh would delay every start

    parent.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        folder = parent.absolute() / f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{number}"
        with suppress(FileExistsError):
            folder.mkdir()
            break
    objects = {track.name: track.object for track in scene.tracks}
    write_scene(folder / "scene.glb", scene.frame, objects)
    for name, each in objects.items():
        if each.mesh is not None:
            write_mesh(folder / f"{file_stem(name)}.ply", each.mesh)
    return folder
