"""T-Pixel2Mesh's blocks, named as in the paper. Vertex features are (B, V, width), positions (B, V, 3) float32."""

import torch
from torch import Tensor, nn

from tp2m_ros.geometry.ellipsoid import topology
from tp2m_ros.networks.layers import FeedForward, SelfAttention, mlp

# Brings the distance between neighbouring vertices to about 1.
_NEIGHBOURHOOD_SCALE = 16.0


def take(values: Tensor, index: Tensor) -> Tensor:
    """`values[:, index]`, whose own gradient is several times slower on a GPU."""
    return values.index_select(1, index.flatten()).unflatten(1, index.shape)


class NeighbourMean(nn.Module):
    """The mean over each vertex's neighbours along the mesh's edges."""

    index: Tensor
    weights: Tensor

    def __init__(self, level: int) -> None:
        super().__init__()
        index, weights = topology(level).neighbours
        self.register_buffer("index", torch.tensor(index), persistent=False)
        self.register_buffer("weights", torch.tensor(weights)[..., None], persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        return (take(values, self.index) * self.weights.to(values.dtype)).sum(dim=2, dtype=values.dtype)


class GraphConvolution(nn.Module):
    """Equation 2, with the sum over neighbours divided by their number to keep its size steady."""

    def __init__(self, width: int, level: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, width)
        self.neighbours = nn.Linear(width, width, bias=False)
        self.mean = NeighbourMean(level)

    def forward(self, features: Tensor) -> Tensor:
        convolved: Tensor = self.own(features) + self.neighbours(self.mean(features))
        return convolved


class GraphResidualBlock(nn.Module):
    def __init__(self, width: int, level: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, width // 2),
            nn.SiLU(),
            GraphConvolution(width // 2, level),
            nn.SiLU(),
            nn.Linear(width // 2, width),
        )

    def forward(self, features: Tensor) -> Tensor:
        change: Tensor = self.layers(features)
        return features + change


class GlobalBlock(nn.Module):
    """Equation 1 over vertex and image tokens together, then the graph residual block, then an MLP."""

    def __init__(self, width: int, graph: nn.Module) -> None:
        super().__init__()
        self.attention = SelfAttention(width)
        self.graph = graph
        self.feed_forward = FeedForward(width, 3)

    def forward(self, features: Tensor, image_tokens: Tensor) -> tuple[Tensor, Tensor]:
        sizes = [features.shape[1], image_tokens.shape[1]]
        features, image_tokens = self.attention(torch.cat([features, image_tokens], dim=1)).split(sizes, dim=1)
        features, image_tokens = self.feed_forward(torch.cat([self.graph(features), image_tokens], dim=1)).split(
            sizes, dim=1
        )
        return features, image_tokens


def closeness(queries: Tensor, points: Tensor) -> Tensor:
    """(B, N, M) values that are highest for those of (B, M, 3) points that are nearest to (B, N, 3) queries."""
    # Not a matrix product, which a GPU would round to fewer bits than tell close neighbours apart.
    result = -0.5 * points.detach().square().sum(dim=2)[:, None]
    for query, point in zip(queries.detach().unbind(2), points.detach().unbind(2), strict=True):
        result = torch.addcmul(result, query[:, :, None], point[:, None])
    return result


def nearest_neighbours(positions: Tensor, count: int) -> Tensor:
    """(B, V, count) rows of the flattened (B * V) vertices that lie nearest to each, itself included."""
    first_rows = torch.arange(positions.shape[0], device=positions.device)[:, None, None] * positions.shape[1]
    return closeness(positions, positions).topk(count, dim=2).indices + first_rows


class VectorAttention(nn.Module):
    """Equation 3, with the values taken from the neighbours, as in the Point Transformer that it cites."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, inner)
        self.key_value = nn.Linear(width, 2 * inner, bias=False)
        self.theta = mlp(3, inner, inner)
        self.gamma = mlp(inner, inner, inner)
        self.out = nn.Linear(inner, width)

    def forward(self, features: Tensor, positions: Tensor, neighbours: Tensor) -> Tensor:
        def gathered(values: Tensor) -> Tensor:
            return take(values.flatten(0, 1)[None], neighbours)[0]

        normal = self.norm(features)
        key, value = self.key_value(normal).chunk(2, dim=2)
        delta = self.theta(((positions[:, :, None] - gathered(positions)) * _NEIGHBOURHOOD_SCALE).to(key.dtype))
        scores = self.gamma(self.query(normal)[:, :, None] - gathered(key) + delta)
        weights = scores.softmax(dim=2, dtype=scores.dtype)
        attended: Tensor = self.out((weights * (gathered(value) + delta)).sum(dim=2, dtype=scores.dtype))
        return features + attended


class LocalBlock(nn.Module):
    def __init__(self, width: int, inner: int, graph: nn.Module) -> None:
        super().__init__()
        self.attention = VectorAttention(width, inner)
        self.graph = graph
        self.feed_forward = FeedForward(width, 2)

    def forward(self, features: Tensor, positions: Tensor, neighbours: Tensor) -> Tensor:
        result: Tensor = self.feed_forward(self.graph(self.attention(features, positions, neighbours)))
        return result


class Unpool(nn.Module):
    """Adds a vertex at the middle of each edge of `level`."""

    edges: Tensor

    def __init__(self, level: int) -> None:
        super().__init__()
        self.register_buffer("edges", torch.tensor(topology(level).edges), persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        return torch.cat([values, take(values, self.edges).mean(dim=2)], dim=1)
