"""Small layers that both networks use. Tokens are (B, N, width), and the residual layers normalise first."""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

_HEAD_WIDTH = 32


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.SiLU(), nn.Linear(hidden, outputs))


def as_tokens(maps: Tensor) -> Tensor:
    """(B, h * w, C) from (B, C, h, w)."""
    return maps.flatten(2).mT


def as_map(tokens: Tensor) -> Tensor:
    """(B, C, n, n) from (B, n * n, C)."""
    side = round(int(tokens.shape[1]) ** 0.5)
    return tokens.mT.unflatten(2, (side, side))


def cell_grid(maps: Tensor) -> Tensor:
    """(n * n, 2) float32 crop coordinates of the cells of (B, C, n, n) maps."""
    side = maps.shape[-1]
    steps = (torch.arange(side, device=maps.device).float() + 0.5) * 2 / side - 1
    return torch.stack([steps.repeat(side), steps[:, None].expand(side, side).flatten()], dim=1)


def with_fixed_statistics(network: nn.Module) -> nn.Module:
    """For inference: batch normalisation's statistics become parameters, and so change precision with its weights."""
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm2d):
            for name in ("running_mean", "running_var"):
                setattr(layer, name, nn.Parameter(getattr(layer, name), requires_grad=False))
    return network


class Encoding(nn.Module):
    """A linear map of some float32 values of about unit size, and of their sines and cosines."""

    frequencies: Tensor

    def __init__(self, inputs: int, width: int, octaves: int = 4) -> None:
        super().__init__()
        self.register_buffer("frequencies", torch.pi * 2.0 ** torch.arange(octaves), persistent=False)
        self.linear = nn.Linear(inputs * (1 + 2 * octaves), width)

    def forward(self, values: Tensor) -> Tensor:
        phases = (values[..., None] * self.frequencies).flatten(-2)
        encoded: Tensor = self.linear(
            torch.cat([values, phases.sin(), phases.cos()], dim=-1).to(self.linear.weight.dtype)
        )
        return encoded


class SelfAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query_key_value = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)

    def forward(self, tokens: Tensor) -> Tensor:
        query, key, value = (
            self.query_key_value(self.norm(tokens)).unflatten(2, (3, -1, _HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
        )
        if tokens.is_cuda:
            mixed = scaled_dot_product_attention(query, key, value)
        else:  # With heads this narrow, a CPU trains twice as fast without the fused kernel.
            mixed = (query * _HEAD_WIDTH**-0.5 @ key.mT).softmax(dim=-1) @ value
        attended: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return tokens + attended


class FeedForward(nn.Module):
    def __init__(self, width: int, expansion: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.LayerNorm(width), *mlp(width, expansion * width, width))

    def forward(self, tokens: Tensor) -> Tensor:
        change: Tensor = self.layers(tokens)
        return tokens + change


class Upsample(nn.Module):
    """16 x 16 tokens to a (B, channels, 64, 64) map, sharpened by a shallow look at the image itself."""

    def __init__(self, width: int, channels: int) -> None:
        super().__init__()
        self.expand = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 16 * channels))
        self.edges = nn.Sequential(
            nn.Conv2d(3, channels, 4, stride=4), nn.SiLU(), nn.Conv2d(channels, channels, 3, padding=1)
        )
        self.merge = nn.Sequential(
            nn.SiLU(),
            nn.Conv2d(channels, channels, 3, padding=1),
            nn.SiLU(),
            nn.Conv2d(channels, channels, 3, padding=1),
        )

    def forward(self, tokens: Tensor, image: Tensor) -> Tensor:
        coarse = nn.functional.pixel_shuffle(as_map(self.expand(tokens)), 4)
        fine = self.edges(nn.functional.interpolate(image, 4 * coarse.shape[-1], mode="bilinear").to(tokens.dtype))
        merged: Tensor = self.merge(coarse + fine)
        return coarse + merged
