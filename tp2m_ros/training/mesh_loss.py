"""Chamfer, normal, edge and Laplacian losses, at every stage. Lengths are in the unit ball's radius."""

from dataclasses import dataclass
from itertools import product

import torch
from torch import Tensor, nn

from tp2m_ros.geometry.ellipsoid import topology
from tp2m_ros.networks.mesh_blocks import NeighbourMean, take
from tp2m_ros.synthetic.surface import area_vectors, points_within
from tp2m_ros.training.nearest import nearest

TRUTH_POINTS = 4096
_SAMPLES_BY_LEVEL = (1152, 2304, 4096, 4096)

# Towards a box's corners, edges and sides; and steeply down and up, where wheels and feet lie short of the corners.
_TIP_DIRECTIONS = [
    *(direction for direction in product((-1.0, 0.0, 1.0), repeat=3) if any(direction)),
    *product((-0.08, 0.08, -0.16, 0.16), (-0.3, 0.3), (-1.0,)),
    *product((-0.15, 0.15), (-0.3, 0.3), (1.0,)),
]
# With one point for each, a spike would do for a foot.
_POINTS_OF_A_TIP = 8


@dataclass(frozen=True)
class MeshWeights:
    """Against a Chamfer-L1 of weight 1. Each is scaled by level so that it means the same at every stage."""

    plane: float = 0.6
    """Distance along the true normal. The gaps between samples do not blur it, so it flattens faces."""
    coverage: float = 1.5
    """Squared distance from the truth. Without it, leaving out a thin arm costs less than reaching for it."""
    vertex: float = 0.15
    """Vertices' own distance to the surface. A spike has little area, so sampled points miss it."""
    tips: float = 0.2
    """From the shape's outermost points to a vertex. Corners, feet and handlebars have little area too."""
    normal: float = 0.03
    edge: float = 0.03
    laplacian: float = 0.03
    fold: float = 0.008
    """Neighbouring faces turned against each other. A right angle costs a quarter of a crease."""


def _rows(values: Tensor, index: Tensor) -> Tensor:
    return values.gather(1, index[..., None].expand(-1, -1, values.shape[2]))


def _length(vectors: Tensor) -> Tensor:
    return (vectors.square().sum(dim=-1) + 1e-8).sqrt()


def _nearest(queries: Tensor, points: Tensor) -> Tensor:
    rows: Tensor = nearest(queries.detach(), points.detach())
    return rows


def _drawn_by_area(areas: Tensor, count: int) -> Tensor:
    """(B, count) of (B, F) faces, one from each equal share of the whole area."""
    running = (areas.nan_to_num(0, 0) + 1e-12).cumsum(dim=1)
    shares = (torch.arange(count, device=areas.device) + torch.rand_like(running[:, :1])) / count
    return torch.searchsorted(running, shares * running[:, -1:]).clamp(max=areas.shape[1] - 1)


def _distances(queries: Tensor, points: Tensor) -> Tensor:
    """(B, N) from each query to the nearest of the (B, M, 3) points."""
    return _length(queries - _rows(points, _nearest(queries, points)))


class StageLoss(nn.Module):
    """The loss of a mesh at one level."""

    faces: Tensor
    edges: Tensor
    edge_faces: Tensor
    directions: Tensor

    def __init__(self, level: int, weights: MeshWeights) -> None:
        super().__init__()
        self.level, self.weights = level, weights
        self.neighbour_mean = NeighbourMean(level)
        self.register_buffer("directions", torch.tensor(_TIP_DIRECTIONS))
        for name in ("faces", "edges", "edge_faces"):
            self.register_buffer(name, torch.tensor(getattr(topology(level), name)))

    def forward(self, vertices: Tensor, points: Tensor, normals: Tensor) -> dict[str, Tensor]:
        """Weighted terms for (B, V, 3) canonical vertices, against (B, N, 3) true points and unsigned normals."""
        level, weights, count = self.level, self.weights, _SAMPLES_BY_LEVEL[self.level]
        if not vertices.is_cuda:
            count = count * 2 // 3
        outermost = (self.directions @ points.mT).topk(_POINTS_OF_A_TIP, dim=2).indices
        tips = 2 * _rows(points, outermost.flatten(1))
        vertices, points, normals = 2 * vertices, 2 * points[:, :count], normals[:, :count]
        corners = take(vertices, self.faces)
        vectors = area_vectors(corners)
        # The floor under the length keeps slivers from sending back huge gradients.
        face_normals = vectors / (vectors.square().sum(dim=2, keepdim=True) + (2e-3 / 4**level) ** 2).sqrt()
        drawn = _drawn_by_area(vectors.detach().norm(dim=2), count)
        samples = points_within(_rows(corners.flatten(2), drawn).unflatten(2, (3, 3)))
        sample_normals = _rows(face_normals, drawn)

        to_truth, from_truth = _nearest(samples, points), _nearest(points, samples)
        offsets = torch.cat([samples - _rows(points, to_truth), points - _rows(samples, from_truth)])
        true_normals = torch.cat([_rows(normals, to_truth), normals])
        agreement = true_normals * torch.cat([sample_normals, _rows(sample_normals, from_truth)])
        ends, sides = take(vertices, self.edges), take(face_normals, self.edge_faces)
        bends = (sides[:, :, 0] - sides[:, :, 1]).square().sum(dim=2) / 2
        return {
            "chamfer": _length(offsets).mean(),
            "plane": weights.plane * (offsets * true_normals).sum(dim=2).abs().mean(),
            "coverage": weights.coverage * offsets[len(points) :].square().sum(dim=2).mean(),
            "vertex": weights.vertex * _distances(vertices, points).mean(),
            "tips": weights.tips * _distances(tips, vertices).mean(),
            "normal": weights.normal * (1 - agreement.sum(dim=2).abs()).mean(),
            "edge": weights.edge * 4**level * (ends[:, :, 0] - ends[:, :, 1]).square().sum(dim=2).mean(),
            "laplacian": weights.laplacian * 2**level * _length(vertices - self.neighbour_mean(vertices)).mean(),
            "fold": weights.fold * 2**level * bends.square().mean(),
        }
