"""Points on the part of a shape's surface that can be seen from outside."""

from itertools import product

import numpy as np
import torch
from torch import Tensor

from tp2m_ros.geometry.rotations import from_viewpoint
from tp2m_ros.synthetic.raster import lookup, rasterize, turned

_SIZE = 128
_TOLERANCE = 0.008
_OVERSAMPLING = 3
_DIRECTIONS = [d for d in product((-1, 0, 1), repeat=3) if np.abs(d).sum() in (1, 3)]
_VIEWS = np.stack([from_viewpoint(np.arctan2(y, x), np.arctan2(z, np.hypot(x, y)), 0) for x, y, z in _DIRECTIONS])


def points_within(corners: Tensor) -> Tensor:
    """A uniformly random point in each of (..., 3, 3) triangles."""
    weights = torch.empty_like(corners[..., :1]).exponential_()
    return (corners * weights).sum(dim=-2) / weights.sum(dim=-2)


def area_vectors(corners: Tensor) -> Tensor:
    """Normals of (..., 3, 3) triangles, twice as long as their areas."""
    a, b, c = corners.unbind(-2)
    return torch.linalg.cross(b - a, c - a)


def outer_surface(corners: Tensor, owners: Tensor, shapes: int, count: int) -> tuple[Tensor, Tensor]:
    """(shapes, count, 3) points, uniform over what 14 views from all round can see, and their unsigned normals.

    `corners` is (T, 3, 3) in canonical space, sorted by `owners`, the (T,) shape that each belongs to.
    """
    device, tried = corners.device, count * _OVERSAMPLING
    vectors = area_vectors(corners)
    areas = vectors.norm(dim=1).double()
    totals = areas.new_zeros(shapes).index_add_(0, owners, areas)
    strata = (torch.arange(shapes * tried, device=device, dtype=torch.float64) + 0.5) / tried
    faces = torch.searchsorted((areas / totals[owners]).cumsum(0), strata).clamp(max=len(areas) - 1).view(shapes, tried)
    points = points_within(corners[faces])

    views = torch.as_tensor(_VIEWS * np.array([2, 2, -1])[:, None], dtype=torch.float32, device=device)[:, None, None]
    lift = corners.new_tensor([0, 0, 1])
    images = owners + shapes * torch.arange(len(views), device=device)[:, None]
    screen = (turned(views, corners) + lift).flatten(0, 1)
    nearest = rasterize(screen, images.flatten(), len(views) * shapes, _SIZE)[1]
    seen = (turned(views, points) + lift).flatten(0, 1)
    outer = (seen[..., 2] > lookup(nearest, seen[..., :2]) - _TOLERANCE).view(len(views), shapes, tried).any(dim=0)

    # Hidden points sort last; a shape with too few others repeats them.
    order = (torch.rand(shapes, tried, device=device) + ~outer).argsort(dim=1)
    chosen = order.gather(1, torch.arange(count, device=device) % outer.sum(dim=1, keepdim=True).clamp(min=1))
    normals = torch.nn.functional.normalize(vectors[faces.gather(1, chosen)], dim=-1)
    return points.take_along_dim(chosen[..., None], dim=1), normals
