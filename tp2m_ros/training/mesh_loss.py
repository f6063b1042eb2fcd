"""Chamfer, normal, edge and Laplacian losses, at every stage. Lengths are in the unit ball's radius."""

from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

from tp2m_ros.geometry.ellipsoid import topology
from tp2m_ros.networks.mesh_blocks import NeighbourMean, take
from tp2m_ros.synthetic.surface import area_vectors, points_within

TRUTH_POINTS = 4096
_SAMPLES_BY_LEVEL = (1536, 2560, 4096, 4096)


@dataclass(frozen=True)
class MeshWeights:
    """Against a Chamfer-L1 of weight 1. Each is scaled by level so that it means the same at every stage."""

    vertex: float = 0.15
    """Vertices' own distance to the surface. A spike has little area, so sampled points miss it."""
    normal: float = 0.015
    edge: float = 0.03
    laplacian: float = 0.04
    fold: float = 0.008
    """Neighbouring faces turned against each other. A right angle costs a quarter of a crease."""


@cache
def _connections(level: int, device: torch.device) -> tuple[Tensor, Tensor, Tensor, NeighbourMean]:
    mesh = topology(level)
    faces, edges, edge_faces = (
        torch.tensor(index, device=device) for index in (mesh.faces, mesh.edges, mesh.edge_faces)
    )
    return faces, edges, edge_faces, NeighbourMean(level).to(device)


@torch.no_grad()
def _squared_distances(a: Tensor, b: Tensor) -> Tensor:
    """(B, N, M), as one matrix product."""
    ones = torch.ones_like
    left = torch.cat([a, a.square().sum(dim=2, keepdim=True), ones(a[..., :1])], dim=2)
    right = torch.cat([-2 * b, ones(b[..., :1]), b.square().sum(dim=2, keepdim=True)], dim=2)
    return left @ right.mT


def _rows(values: Tensor, index: Tensor) -> Tensor:
    return values.gather(1, index[..., None].expand(-1, -1, values.shape[2]))


def _length(vectors: Tensor) -> Tensor:
    return (vectors.square().sum(dim=-1) + 1e-8).sqrt()


def stage_losses(
    vertices: Tensor, level: int, points: Tensor, normals: Tensor, weights: MeshWeights
) -> dict[str, Tensor]:
    """Weighted terms for (B, V, 3) canonical vertices, against (B, N, 3) true points and unsigned normals."""
    faces, edges, edge_faces, neighbour_mean = _connections(level, vertices.device)
    count = _SAMPLES_BY_LEVEL[level]
    vertices, points, normals = 2 * vertices, 2 * points[: len(vertices), :count], normals[: len(vertices), :count]
    corners = take(vertices, faces)
    vectors = area_vectors(corners)
    # The floor under the length keeps slivers from sending back huge gradients.
    face_normals = vectors / (vectors.square().sum(dim=2, keepdim=True) + (1e-3 / 4**level) ** 2).sqrt()
    drawn = torch.multinomial(vectors.detach().norm(dim=2) + 1e-12, count, replacement=True)
    samples = points_within(_rows(corners.flatten(2), drawn).unflatten(2, (3, 3)))
    sample_normals = _rows(face_normals, drawn)

    distances = _squared_distances(samples, points)
    to_truth, from_truth = distances.argmin(dim=2), distances.argmin(dim=1)
    chamfer = _length(samples - _rows(points, to_truth)).mean() + _length(points - _rows(samples, from_truth)).mean()
    agreement = torch.cat(
        [
            (sample_normals * _rows(normals, to_truth)).sum(dim=2),
            (normals * _rows(sample_normals, from_truth)).sum(dim=2),
        ]
    )
    some = vertices[:, torch.randperm(vertices.shape[1], device=vertices.device)[:1024]]
    strays = _length(some - _rows(points, _squared_distances(some, points).argmin(dim=2)))

    ends, sides = take(vertices, edges), take(face_normals, edge_faces)
    return {
        "chamfer": chamfer / 2,
        "vertex": weights.vertex * strays.mean(),
        "normal": weights.normal * (1 - agreement.abs()).mean(),
        "edge": weights.edge * 4**level * (ends[:, :, 0] - ends[:, :, 1]).square().sum(dim=2).mean(),
        "laplacian": weights.laplacian * 2**level * _length(vertices - neighbour_mean(vertices)).mean(),
        "fold": weights.fold * 2**level * ((sides[:, :, 0] - sides[:, :, 1]).square().sum(dim=2) / 2).square().mean(),
    }
