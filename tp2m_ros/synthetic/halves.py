"""Cuts furniture at its waist, so that one piece's top can stand on another's base."""

from dataclasses import dataclass, replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.shape import Shape, Solid, Symmetry

# Which keypoints lie round the seat, top or shade, and which on the floor.
_RIM_AND_FEET = {
    "bench": (slice(2, 6), slice(6, 10)),
    "chair": (slice(2, 6), slice(6, 10)),
    "lamp": (slice(1, 5), slice(6, 9)),
    "sofa": (slice(2, 6), slice(6, 10)),
    "table": (slice(0, 8), slice(8, 12)),
}
_SAMPLES = 20_000
_SLICES = 80
_DEEPEST_WAIST = 0.6
"""As a share of the rim's height."""
_LEGS_GIRTH = 0.55
"""A slice whose outlines are shorter than this share of the rim's holds only legs."""
_COLUMN_SPAN = 0.45
"""Legs that span less than this share of the rim are one column."""
_MOST_RESCALING = 1.55


@dataclass(frozen=True)
class Halves:
    shape: Shape
    base: Solid
    top: Solid
    waist_z: float
    rim: Array
    """(2, 2) the lowest and highest x and y of the seat, top or shade."""
    joint: Array | None
    """The same of the legs at the waist; None if the halves do not part cleanly, as an armchair's."""

    @property
    def has_column(self) -> bool:
        return self.joint is not None and bool((_span(self.joint) < _COLUMN_SPAN * _span(self.rim)).all())

    def whole(self) -> Shape:
        """The shape again, with no triangle across its waist."""
        return replace(self.shape, solid=_joined(self.base, self.top))

    def standing_on(self, other: "Halves") -> Shape | None:
        """This top on the other's base, which is scaled to take the place of its own. None if it would not fit."""
        mine, theirs = self.shape, other.shape
        alike = (mine.category, mine.symmetry, self.has_column) == (theirs.category, theirs.symmetry, other.has_column)
        if self.joint is None or other.joint is None or not alike:
            return None
        if self.has_column or mine.symmetry is Symmetry.ROUND:
            plan = np.full(2, _span(self.rim).mean() / _span(other.rim).mean())
        else:
            plan = _span(self.joint) / _span(other.joint)
        if mine.symmetry is Symmetry.QUARTER_TURN:
            plan[:] = plan.mean()
        scale = np.append(plan, self._base_height() / other._base_height())
        if np.abs(np.log(scale)).max() > np.log(_MOST_RESCALING):
            return None
        shift = np.append(self.joint.mean(axis=0), self.waist_z)
        shift -= scale * np.append(other.joint.mean(axis=0), other.waist_z)
        feet, keypoints = _RIM_AND_FEET[str(mine.category)][1], mine.keypoints.copy()
        keypoints[feet] = theirs.keypoints[feet] * scale + shift
        base = replace(other.base, vertices=(other.base.vertices * scale + shift).astype(np.float32))
        return replace(mine, solid=_joined(base, self.top), keypoints=keypoints, name=f"{mine.name} on {theirs.name}")

    def _base_height(self) -> float:
        return self.waist_z - float(self.base.vertices[:, 2].min())


def halved(shape: Shape) -> Halves | None:
    """Cut just under the seat, top or shade. None for a shape that has no such thing above a base."""
    if shape.category not in _RIM_AND_FEET:
        return None
    rim = shape.keypoints[_RIM_AND_FEET[shape.category][0]]
    floor, rim_z = shape.solid.vertices[:, 2].min(), rim[:, 2].min()
    if not floor < rim_z or (shape.category == "lamp" and shape.symmetry is Symmetry.NONE):
        return None
    legs_z = _top_of_legs(shape.solid, floor, rim_z, girth=2 * _span(rim[:, :2]).sum())
    waist_z = float(floor + (rim_z - floor) * (1 - 1 / _SLICES) if legs_z is None else legs_z)
    (base, section), (top, _) = (_clipped(shape.solid, waist_z, side) for side in (-1, 1))
    if not (len(base.faces) and len(top.faces)):
        return None
    joint = _bounds(section[:, :2]) if legs_z is not None and len(section) else None
    return Halves(shape, base, top, waist_z, _bounds(rim[:, :2]), joint)


def _bounds(points: Array) -> Array:
    return np.array([points.min(axis=0), points.max(axis=0)], float)


def _span(points: Array) -> Array:
    return np.asarray(np.ptp(points, axis=0))


def _top_of_legs(solid: Solid, floor: float, rim_z: float, girth: float) -> float | None:
    """The height, under the bulk of the seat, from which only legs go on down."""
    corners = solid.vertices[solid.faces].astype(float)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    chosen = np.searchsorted(np.cumsum(areas), (np.arange(_SAMPLES) + 0.5) / _SAMPLES * areas.sum())
    heights = (corners[chosen, :, 2] * np.random.default_rng(0).dirichlet(np.ones(3), _SAMPLES)).sum(axis=1)
    step = (rim_z - floor) / _SLICES
    # The rim's keypoints may lie a little under the seat, so the slices start above them.
    edges = floor + step * np.arange(round(_DEEPEST_WAIST * _SLICES), _SLICES + 4)
    outlines = np.histogram(heights, edges)[0] * areas.sum() / _SAMPLES / step
    thin = np.flatnonzero((outlines < _LEGS_GIRTH * girth)[: outlines.argmax()])
    thin = thin[edges[thin + 1] <= rim_z]
    return float(edges[thin[-1]] + step / 2) if len(thin) else None


def _clipped(solid: Solid, z: float, side: int) -> tuple[Solid, Array]:
    """What lies above (1) or below (-1) a height, and the (N, 3) new vertices on the cut."""
    clearance = side * (solid.vertices[:, 2].astype(float) - z)
    kept = (clearance > 0)[solid.faces]
    counts = kept.sum(axis=1)
    cut = np.flatnonzero((counts == 1) | (counts == 2))
    is_tip = counts[cut] == 1
    # Each cut triangle is turned until the corner that is alone on its side comes first.
    alone = (kept[cut] == is_tip[:, None]).argmax(axis=1)
    a, b, c = np.take_along_axis(solid.faces[cut], (alone[:, None] + np.arange(3)) % 3, axis=1).T
    edges, numbers = np.unique(np.sort([np.tile(a, 2), np.append(b, c)], axis=0), axis=1, return_inverse=True)
    start, end = solid.vertices[edges]
    section = start + (end - start) * (clearance[edges[0]] / (clearance[edges[0]] - clearance[edges[1]]))[:, None]
    ab, ac = numbers.reshape(2, len(cut)) + len(solid.vertices)
    pieces = np.array([[a, ab, ac], [ab, b, c], [ab, c, ac]]).transpose(0, 2, 1)
    wanted = np.array([is_tip, ~is_tip, ~is_tip])
    used, faces = np.unique(np.vstack([solid.faces[counts == 3], pieces[wanted]]), return_inverse=True)
    sources = np.append(np.flatnonzero(counts == 3), np.tile(cut, (3, 1))[wanted])
    vertices = np.vstack([solid.vertices, section])[used].astype(np.float32)
    part = Solid(vertices, faces.reshape(-1, 3).astype(np.int32), solid.face_materials[sources], solid.materials)
    return part, section


def _joined(base: Solid, top: Solid) -> Solid:
    # The halves of one shape share its materials, and so are recoloured together.
    own = () if base.materials is top.materials else base.materials
    return Solid(
        vertices=np.vstack([base.vertices, top.vertices]),
        faces=np.vstack([base.faces, top.faces + len(base.vertices)]),
        face_materials=np.append(base.face_materials, top.face_materials + len(own)),
        materials=(*own, *top.materials),
    )
