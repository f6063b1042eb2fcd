"""A track's mesh: made once, remade from a better view or for a new front, and kept at the filtered size."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.crop import CROP_SIZE
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.perception.objects import Frame, PerceivedObject
from tp2m_ros.perception.track_estimate import Estimate
from tp2m_ros.perception.track_front import QUARTER_TURNS, alike

_BETTER = 1.25  # how many times better a view must be to be worth a new mesh
_RESIZE = 0.02  # a mesh is large to send, so it follows the size in steps


class TrackMesh:
    def __init__(self, estimate: Estimate) -> None:
        self.mesh: Mesh | None = None
        """In the reported frame, in metres."""
        self.version = 0
        self._estimate = estimate
        self._unit: Mesh | None = None  # in the track's first frame, as shares of the extents
        self._ordered_side, self._ordered_quality = 0, 0.0
        self._fitted_side, self._fitted_size = 0, np.zeros(3)

    def gain(self) -> float:
        """How many times better the latest view is than the mesh's; 0 if it mistakes the front."""
        estimate = self._estimate
        if not estimate.view_agrees:
            return 0.0
        fronts = alike(estimate.front.side, estimate.view.match.symmetry)
        if not self._ordered_quality or not fronts[self._ordered_side]:
            return np.inf
        return _quality(estimate.view) / self._ordered_quality

    def order(self) -> tuple[PerceivedObject, int]:
        """The view to make the next mesh from, and its front."""
        view = self._estimate.view
        self._ordered_side, self._ordered_quality = self._estimate.view_side, _quality(view)
        return view, self._ordered_side

    def deliver(self, mesh: Mesh, view: PerceivedObject, side: int) -> None:
        self._unit = replace(mesh, vertices=mesh.vertices / view.size @ QUARTER_TURNS[side].T)
        self._fitted_size = np.zeros(3)

    def fit(self, versions: "count[int]") -> None:
        """Bring `mesh` to the track's present frame and size."""
        if self._unit is None:
            return
        side, size = self._estimate.side, self._estimate.size
        if side == self._fitted_side and _near(self._fitted_size, size):
            return
        vertices = self._unit.vertices @ QUARTER_TURNS[side] * size
        self.mesh, self.version = replace(self._unit, vertices=vertices.astype(np.float32)), next(versions)
        self._fitted_side, self._fitted_size = side, size


class MeshMaker:
    """Makes the meshes that are due: all at once, or in the background one at a time, so that no queue grows."""

    def __init__(self, reconstruct: Callable[[Frame, PerceivedObject], Mesh], background: bool) -> None:
        self._reconstruct = reconstruct
        self._worker = ThreadPoolExecutor(1, "tp2m_meshes") if background else None
        self._job: tuple[Future[Mesh], TrackMesh, PerceivedObject, int] | None = None

    def collect(self) -> None:
        """Deliver the background's mesh if it is done, or raise its error."""
        if self._job and self._job[0].done():
            (future, target, view, side), self._job = self._job, None
            target.deliver(future.result(), view, side)

    def make(self, frame: Frame, seen: Iterable[TrackMesh]) -> None:
        """`seen` are the meshes of the tracks whose latest view is from `frame`."""
        if self._job:
            return
        for target in sorted((each for each in seen if each.gain() > _BETTER), key=TrackMesh.gain, reverse=True):
            view, side = target.order()
            if self._worker:
                own_frame = replace(frame, rgb=frame.rgb.copy())  # camera drivers reuse their buffers
                self._job = self._worker.submit(self._reconstruct, own_frame, view), target, view, side
                return
            target.deliver(self._reconstruct(frame, view), view, side)

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown()
        self._worker = self._job = None


def _near(a: Array, b: Array) -> bool:
    return all(abs(x - y) <= _RESIZE * y for x, y in zip(a.tolist(), b.tolist(), strict=True))


def _quality(view: PerceivedObject) -> float:
    """A good view has a sure pose, little hidden, and as many pixels as the network takes."""
    x0, y0, x1, y1 = view.detection.box_xyxy
    silhouette = view.match.silhouette
    in_view = (silhouette.visible.sum() + 1) / (silhouette.whole.sum() + 1)
    return float(max(view.score, 0.01) * in_view * min(max(x1 - x0, y1 - y0, 1) / CROP_SIZE, 1))
