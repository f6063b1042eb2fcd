"""What the keypoint network is asked to get right."""

from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tp2m_ros.networks import layouts
from tp2m_ros.networks.keypoints import KeypointOutput
from tp2m_ros.synthetic.renderer import Renders
from tp2m_ros.synthetic.scene import pixel_grid, tensor

_PEAK_WIDTH = 1.3 * 2 / layouts.MAP_SIZE
_BIN_SMOOTHING = 0.8
_HIDDEN_WEIGHT = 0.3
# Wrong proportions are much of the error in a position, and in a mesh.
_EXTENTS_WEIGHT = 2.5


def keypoint_losses(output: KeypointOutput, truth: Renders, viewpoints: Tensor) -> dict[str, Tensor]:
    """Weighted terms, given the (B, 3) true viewpoints. A thing of no known category teaches only that it is one."""
    known = (truth.category < output.category.shape[1] - 1).float()
    symmetry = (truth.symmetry[:, None] == _constant(layouts.SYMMETRIES, known.device)).float()
    turns = _allowed_quarter_turns(truth.symmetry)
    each = {
        "heat": 60 * _bce(output.maps[:, layouts.HEAT], _peaks(truth).amax(dim=1)),
        "masks": 2
        * (_bce(output.maps[:, layouts.VISIBLE], truth.visible) + _bce(output.maps[:, layouts.WHOLE], truth.whole)),
        "coordinates": _coordinate_loss(output.maps, truth, turns),
        "viewpoint": 0.6 * _viewpoint_loss(output.viewpoint, viewpoints, turns),
        "symmetry": 0.2 * cross_entropy(output.symmetry, symmetry, reduction="none"),
        "box": _box_loss(output.box, truth),
    }
    category = 0.5 * cross_entropy(output.category, truth.category, label_smoothing=0.02)
    return {name: (loss * known).mean() for name, loss in each.items()} | {"category": category}


def hourglass_losses(stacks: list[Tensor], truth: Renders) -> dict[str, Tensor]:
    """The paper's L2 distance on each stack's four maps. Coordinates are known only near a keypoint."""
    heat, nearest = _peaks(truth).max(dim=1)
    coordinates = truth.keypoints.nan_to_num().mT.take_along_dim(nearest.flatten(1)[:, None], dim=2)
    targets = _quarter_turned(coordinates.unflatten(2, heat.shape[1:]) / layouts.COORDINATE_UNIT)
    maps, allowed = torch.stack(stacks), _allowed_quarter_turns(truth.symmetry)
    errors = ((maps[:, :, None, layouts.COORDINATES] - targets).square().mean(dim=3) * heat[:, None]).mean(dim=(3, 4))
    return {
        "heat": (maps[:, :, layouts.HEAT] - heat).square().mean(),
        "coordinates": errors.masked_fill(~allowed, torch.inf).amin(dim=2).mean(),
    }


@cache
def _constant(values: tuple[float, ...], device: torch.device) -> Tensor:
    """Uploaded once, since a CUDA graph cannot read the host's memory."""
    return tensor(values, device)


def _quarter_turned(coordinates: Tensor) -> Tensor:
    """(B, 4, 3, h, w) from (B, 3, h, w): after each number of quarter turns about z."""
    x, y, z = coordinates.unbind(1)
    return torch.stack([torch.stack(t, dim=1) for t in ((x, y, z), (-y, x, z), (-x, -y, z), (y, -x, z))], dim=1)


def _bce(logits: Tensor, target: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, target, reduction="none").mean(dim=(1, 2))


def _allowed_quarter_turns(symmetry: Tensor) -> Tensor:
    """(B, 4) bool. A round shape's front is defined by the camera, so it allows none."""
    return torch.arange(4, device=symmetry.device) * symmetry.clamp(min=1)[:, None] % 4 == 0


def _peaks(truth: Renders) -> Tensor:
    """(B, K, 64, 64): a Gaussian at every keypoint that can be seen."""
    uv = truth.view.project(truth.keypoints.nan_to_num())
    distances = (pixel_grid(layouts.MAP_SIZE, uv.device) - uv[:, :, None, None]).square().sum(dim=-1)
    return (-distances / (2 * _PEAK_WIDTH**2)).exp() * truth.keypoints_seen[..., None, None]


def _coordinate_loss(maps: Tensor, truth: Renders, turns: Tensor) -> Tensor:
    """Laplace likelihood over the whole outline, under the one symmetry that suits the whole object best."""
    targets = _quarter_turned(truth.coordinates)
    weights = torch.lerp(truth.visible, truth.whole, _HIDDEN_WEIGHT) * (truth.whole > 0)
    weights = weights / weights.sum(dim=(1, 2), keepdim=True).clamp(min=1)
    errors = (layouts.COORDINATE_UNIT * maps[:, None, layouts.COORDINATES] - targets).abs().mean(dim=2)
    best = (errors * weights[:, None]).sum(dim=(2, 3)).masked_fill(~turns, torch.inf).argmin(dim=1)
    error = errors.take_along_dim(best[:, None, None, None], dim=1)[:, 0]
    spread = layouts.LEAST_SPREAD + layouts.COORDINATE_UNIT * maps[:, layouts.SPREAD].clamp(max=2).exp()
    return ((error / spread + spread.log() + 5 * error) * weights).sum(dim=(1, 2))


def _viewpoint_loss(scores: Tensor, angles: Tensor, turns: Tensor) -> Tensor:
    """Cross-entropy with soft bins. Every azimuth that a symmetry allows is equally right."""
    device = scores.device
    loss = torch.zeros(len(scores), device=device)
    parts = scores.split([bins.count for bins in layouts.VIEWPOINT_BINS], dim=1)
    for bins, part, angle in zip(layouts.VIEWPOINT_BINS, parts, angles.unbind(1), strict=True):
        centres = _constant(tuple(bins.centres), device)
        copies = torch.arange(4, device=device) * (torch.pi / 2 if bins is layouts.AZIMUTH else 0)
        offsets = (centres - (angle[:, None] + copies)[..., None] + torch.pi) % (2 * torch.pi) - torch.pi
        soft = (-0.5 * (offsets.rad2deg() / (bins.step_deg * _BIN_SMOOTHING)).square()).softmax(dim=2)
        loss += cross_entropy(
            part, (soft * turns[..., None]).sum(dim=1) / turns.sum(dim=1, keepdim=True), reduction="none"
        )
    return loss


def _box_loss(box: Tensor, truth: Renders) -> Tensor:
    centre = truth.view.seen(torch.zeros_like(truth.extents[:, None]))[:, 0]
    scale = truth.view.focal[:, None] / centre[:, 2:]
    errors = (box - torch.cat([truth.extents.log(), centre[:, :2] * scale, scale.log()], dim=1)).abs()
    return _EXTENTS_WEIGHT * errors[:, :3].sum(dim=1) + errors[:, 3:].sum(dim=1)
