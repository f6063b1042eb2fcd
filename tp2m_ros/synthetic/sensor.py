"""Turns light into what a cheap camera would record."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, interpolate

from tp2m_ros.synthetic.finishes import uniform

# Small objects reach the networks enlarged, so some crops get only this share of their resolution.
_RESOLUTIONS = (0.2, 0.3, 0.45, 0.65, 0.8, 1.0, 1.0, 1.0)


def record(light: Tensor, size: int) -> Tensor:
    """(B, size, size, 3) uint8 from (B, S, S, 3) linear light."""
    count, device = len(light), light.device

    def rand(low: float, high: float, channels: int = 1) -> Tensor:
        return uniform(low, high, count, channels, 1, 1, device=device)

    image = interpolate(light.permute(0, 3, 1, 2).contiguous(), size, mode="bilinear", antialias=True)
    exposure = (0.2 / (image.mean(dim=(1, 2, 3), keepdim=True) + 0.005)) ** 0.7 * rand(-0.8, 0.6).exp()
    blotches = interpolate(torch.randn(count, 1, 4, 4, device=device), size, mode="bicubic")
    image = image * exposure * rand(0.85, 1.15, 3) * (blotches * rand(0, 0.35)).exp()
    image = image.clamp(0, 1) ** (1 / rand(1.6, 2.5))
    image = torch.lerp(image.mean(dim=1, keepdim=True), image, rand(0.6, 1.3) * (rand(0, 1) > 0.05))

    noise = rand(0, 1) ** 2 * 0.035
    group = torch.randperm(max(count, len(_RESOLUTIONS)), device=device)[:count] % len(_RESOLUTIONS)
    for index, share in enumerate(_RESOLUTIONS):
        rows = (group == index).nonzero()[:, 0]
        if len(rows):
            small = interpolate(image[rows], round(size * share), mode="bilinear", antialias=True)
            small = small + (small - avg_pool2d(small, 3, 1, 1, count_include_pad=False)) * rand(-0.5, 1)[rows]
            image[rows] = interpolate(small + torch.randn_like(small) * noise[rows], size, mode="bilinear")
    return (image.clamp(0, 1) * 255).round().byte().permute(0, 2, 3, 1).contiguous()
