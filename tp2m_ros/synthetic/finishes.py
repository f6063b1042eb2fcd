"""Random colours and textures for a scene's surfaces."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import grid_sample

from tp2m_ros.arrays import Array

_GAMMA = 2.2


def uniform(low: float, high: float, *shape: int, device: torch.device) -> Tensor:
    return low + (high - low) * torch.rand(shape, device=device)


class Textures:
    """Square pictures, stacked into one tall image in linear light."""

    def __init__(self, pictures: Array, device: torch.device) -> None:
        linear = (torch.as_tensor(pictures, device=device) / 255) ** _GAMMA
        self.count, self._size = linear.shape[:2]
        self.means = linear.mean(dim=(1, 2))
        self._atlas = linear.flatten(0, 1).permute(2, 0, 1)[None].contiguous()

    def sample(self, index: Tensor, uv: Tensor) -> Tensor:
        """(..., 3) colours of (...) pictures at (..., 2) points. A picture repeats, mirrored, beyond 0 to 1."""
        u, v = (((uv % 2 - 1).abs() * (self._size - 1) + 0.5) / self._size).unbind(-1)
        grid = torch.stack([u, (v + index) / self.count], dim=-1) * 2 - 1
        colours = grid_sample(self._atlas, grid.view(1, 1, -1, 2), align_corners=False)
        return colours[0, :, 0].T.reshape(*index.shape, 3)


@dataclass(frozen=True)
class Finishes:
    """One render's look for each of M materials."""

    colour: Tensor
    """(M, 3) in linear light."""
    gloss: Tensor
    glow: Tensor
    picture: Tensor
    frequency: Tensor
    """Repeats of the picture in a unit of length."""
    printed: Tensor
    """1 where the picture replaces the colour."""
    grain: Tensor
    """How strongly the picture's brightness modulates the colour."""
    patchwork: Tensor
    """1 where each repeat shows another picture, as the panels and posters of a wall do."""

    @classmethod
    def draw(cls, materials: Tensor, surroundings: int, textures: Textures) -> "Finishes":
        """For (M, 7) rows of `Material` fields, followed by that many floors and walls."""
        device, first = materials.device, len(materials)
        materials = torch.cat(
            [materials, materials.new_tensor([0.5, 0.5, 0.5, 0.1, 1, 0.75, 0]).expand(surroundings, 7)]
        )
        count = len(materials)

        def rand(low: float = 0, high: float = 1) -> Tensor:
            return uniform(low, high, count, device=device)

        gloss, recolour, texture, glow = materials[:, 3:].unbind(1)
        usual = (materials[:, :3] * rand(0.8, 1.2)[:, None] + 0.02 * torch.randn_like(materials[:, :3])).clamp(0.03, 1)
        colour = torch.where((rand() < recolour)[:, None], _everyday_colours(count, device), usual)
        textured = rand() < texture
        around = torch.arange(count, device=device) >= first
        return cls(
            colour=colour**_GAMMA,
            gloss=(gloss + rand(-0.2, 0.2)).clamp(0, 1),
            glow=glow * rand(0, 1.5),
            picture=torch.randint(textures.count, (count,), device=device),
            frequency=torch.where(around, rand(-1.2, 1.0), rand(0, 1.8)).exp(),
            printed=(textured & (rand() < 0.5)).float(),
            grain=torch.where(textured, rand(0.4, 1), rand(0, 0.3)),
            patchwork=(around & (rand() < 0.3)).long(),
        )

    def albedo(self, row: Tensor, position: Tensor, normal: Tensor, textures: Textures) -> Tensor:
        """(..., 3) colours of points with these (...) materials. Pictures are projected along the nearest axis."""
        axis = normal.abs().argmax(dim=-1)
        x, y, z = position.unbind(-1)
        uv = torch.stack([torch.where(axis == 0, y, x), torch.where(axis == 2, y, z)], dim=-1)
        uv = uv * self.frequency[row, None] + 0.37
        patch = (uv[..., 0].floor() * 7 + uv[..., 1].floor() * 13).long()
        picture = (self.picture[row] + self.patchwork[row] * patch) % textures.count
        texel = textures.sample(picture, uv)
        brightness = (texel.mean(dim=-1) / (textures.means.mean(dim=1)[picture] + 0.01)).clamp(max=2.5)
        grained = self.colour[row] * (1 + self.grain[row] * (brightness - 1))[..., None]
        return torch.lerp(grained, texel, self.printed[row, None])


def _everyday_colours(count: int, device: torch.device) -> Tensor:
    """sRGB. Most real things are grey, brown or muted."""
    kind, hue, saturation, value = torch.rand(4, count, 1, device=device)
    brown = (kind > 0.38) & (kind < 0.6)
    hue = torch.where(brown, 0.04 + 0.08 * hue, hue)
    saturation = torch.where(kind < 0.38, 0.1 * saturation, torch.where(brown, 0.15 + 0.6 * saturation, saturation))
    pure = (((hue * 6 + hue.new_tensor([0, 4, 2])) % 6 - 3).abs() - 1).clamp(0, 1)
    return (0.08 + 0.87 * value) * (1 - saturation * (1 - pure))
