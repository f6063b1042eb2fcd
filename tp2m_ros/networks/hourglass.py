"""The wireframe paper's keypoint network: stacked hourglasses that give a heatmap and three coordinate maps."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, max_pool2d

from tp2m_ros.networks import layouts
from tp2m_ros.networks.architectures import HourglassSpec
from tp2m_ros.networks.backbone import normalised
from tp2m_ros.networks.keypoints import KeypointOutput
from tp2m_ros.networks.layers import cell_grid

MAPS = 4
_HALVINGS = 4
# The spread channel's value for an error of a twentieth of the diagonal.
_SPREAD = -1.4
_SURE = 8.0


def _activated(inputs: int, outputs: int, size: int) -> nn.Sequential:
    return nn.Sequential(nn.BatchNorm2d(inputs), nn.ReLU(), nn.Conv2d(inputs, outputs, size, padding=size // 2))


class Residual(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        half = width // 2
        self.layers = nn.Sequential(_activated(inputs, half, 1), _activated(half, half, 3), _activated(half, width, 1))
        self.skip = nn.Conv2d(inputs, width, 1) if inputs != width else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        result: Tensor = self.skip(features) + self.layers(features)
        return result


class Hourglass(nn.Module):
    def __init__(self, width: int, halvings: int) -> None:
        super().__init__()
        self.across = Residual(width, width)
        waist = Hourglass(width, halvings - 1) if halvings > 1 else Residual(width, width)
        self.below = nn.Sequential(Residual(width, width), waist, Residual(width, width))

    def forward(self, features: Tensor) -> Tensor:
        result: Tensor = self.across(features) + interpolate(self.below(max_pool2d(features, 2)), scale_factor=2.0)
        return result


class HourglassNetwork(nn.Module):
    def __init__(self, spec: HourglassSpec, categories: int) -> None:
        super().__init__()
        width, self._categories = spec.width, categories
        self.stem = nn.Sequential(
            nn.Conv2d(3, width // 4, 7, stride=2, padding=3),
            Residual(width // 4, width // 2),
            nn.MaxPool2d(2),
            Residual(width // 2, width // 2),
            Residual(width // 2, width),
        )
        self.stacks = nn.ModuleList(
            nn.Sequential(Hourglass(width, _HALVINGS), Residual(width, width), _activated(width, width, 1))
            for _ in range(spec.stacks)
        )
        self.maps = nn.ModuleList(_activated(width, MAPS, 1) for _ in range(spec.stacks))
        self.onwards = nn.ModuleList(nn.Conv2d(width + MAPS, width, 1) for _ in range(spec.stacks - 1))

    @property
    def trained(self) -> nn.Module:
        return self

    def stacked_maps(self, images: Tensor) -> list[Tensor]:
        """Each stack's (B, 4, 64, 64) maps: the heat, from 0 to 1, and coordinates in `layouts.COORDINATE_UNIT`."""
        enlarged = interpolate(normalised(images), 4 * layouts.MAP_SIZE, mode="bilinear")
        features, results = self.stem(enlarged.to(next(self.parameters()).dtype)), []
        for index, (stack, to_maps) in enumerate(zip(self.stacks, self.maps, strict=True)):
            refined = stack(features)
            maps = to_maps(refined)
            results.append(maps.float())
            if index < len(self.onwards):
                features = features + self.onwards[index](torch.cat([refined, maps], dim=1))
        return results

    def forward(self, images: Tensor, half_box: Tensor, hint: Tensor) -> tuple[Tensor, ...]:
        """A `KeypointOutput`. The box stands in for the masks, and whatever else the paper lacks says nothing."""
        heat, coordinates = self.stacked_maps(images)[-1].split([1, 3], dim=1)
        inside = (cell_grid(heat).abs() < half_box[:, None]).all(dim=2).view_as(heat)
        mask = _SURE * (2 * inside.float() - 1)
        heat = heat.clamp(0.01, 0.99)
        maps = torch.cat([(heat / (1 - heat)).log(), coordinates, mask, mask, torch.full_like(mask, _SPREAD)], dim=1)

        def blank(count: int) -> Tensor:
            return half_box.new_zeros(half_box.shape[0], count)

        viewpoint = blank(sum(bins.count for bins in layouts.VIEWPOINT_BINS))
        category = torch.cat([_SURE * hint, blank(1)], dim=1)
        box = torch.cat([blank(5), (2 * half_box).square().sum(dim=1, keepdim=True).log() / 2], dim=1)
        return tuple(KeypointOutput(maps, viewpoint, category, blank(len(layouts.SYMMETRIES)), box))
