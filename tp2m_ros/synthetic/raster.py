"""A scanline z-buffer for a batch of images, in plain torch so that it runs on a CPU or a GPU."""

import torch
from torch import Tensor

NEAR = 0.02


def runs(lengths: Tensor) -> tuple[Tensor, Tensor]:
    """For runs of these lengths laid end to end: each element's run, and its place within that run."""
    run = torch.repeat_interleave(lengths)
    return run, torch.arange(len(run), device=run.device) - (lengths.cumsum(0) - lengths)[run]


def turned(matrices: Tensor, points: Tensor) -> Tensor:
    """(..., 3, 3) matrices times (..., 3) points. On a GPU this beats millions of tiny matrix products."""
    x, y, z = matrices.unbind(-1)
    return torch.addcmul(torch.addcmul(x * points[..., :1], y, points[..., 1:2]), z, points[..., 2:])


def perspective(corners: Tensor, focal: Tensor) -> Tensor:
    """(T, 3, 3) corners in the optical frame as `rasterize` takes them, with 1 / z as nearness.

    A triangle that reaches behind the camera collapses, and so is not drawn.
    """
    nearness = 1 / corners[..., 2:].clamp(min=NEAR)
    screen = torch.cat([corners[..., :2] * nearness * focal[:, None, None], nearness], dim=-1)
    return screen * (corners[..., 2].amin(dim=1) > NEAR)[:, None, None]


def rasterize(corners: Tensor, images: Tensor, count: int, size: int) -> tuple[Tensor, Tensor]:
    """The nearest triangle at each pixel centre.

    Args:
        corners: (T, 3, 3) float32: x and y from -1 to 1 across the image, and a positive nearness
            that varies linearly over the image.
        images: (T,) the image that each triangle belongs to.

    Returns:
        (count, size, size) triangle indices, -1 where there is none, and their nearness, 0 there.
    """
    corners = torch.cat([(corners[..., :2] + 1) * (size / 2) - 0.5, corners[..., 2:]], dim=-1)
    first, last = (bound.ceil().clamp(0, size).long() for bound in torch.aminmax(corners[..., :2], dim=1))
    triangle, row = runs((last[:, 1] - first[:, 1]) * (last[:, 0] > first[:, 0]))
    row += first[triangle, 1]
    top, middle, bottom = (corner[triangle] for corner in _from_the_top(corners))

    def crossing(start: Tensor, end: Tensor) -> Tensor:
        return torch.lerp(start, end, ((row - start[:, 1]) / (end[:, 1] - start[:, 1]).clamp(min=1e-9))[:, None])

    one = crossing(top, bottom)
    other = torch.where((row < middle[:, 1])[:, None], crossing(top, middle), crossing(middle, bottom))
    swap = one[:, :1] > other[:, :1]
    left, right = torch.where(swap, other, one), torch.where(swap, one, other)
    begin, end = (side[:, 0].ceil().clamp(0, size).long() for side in (left, right))
    slope = (right[:, 2] - left[:, 2]) / (right[:, 0] - left[:, 0]).clamp(min=1e-6)

    span, step = runs(end - begin)
    nearness = (left[:, 2] + slope * (begin - left[:, 0]))[span] + slope[span] * step
    pixel = ((images[triangle] * size + row) * size + begin)[span] + step
    # Positive floats order as their bits do, so one maximum finds the depth and its triangle together.
    keys = nearness.view(torch.int32).long() << 32 | (triangle + 1)[span]
    buffer = keys.new_zeros(count * size * size).scatter_reduce_(0, pixel, keys, "amax").view(count, size, size)
    return (buffer & 0xFFFFFFFF) - 1, (buffer >> 32).int().view(torch.float32)


def _from_the_top(corners: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    def ordered(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
        swap = a[:, 1:2] > b[:, 1:2]
        return torch.where(swap, b, a), torch.where(swap, a, b)

    top, middle = ordered(corners[:, 0], corners[:, 1])
    middle, bottom = ordered(middle, corners[:, 2])
    return *ordered(top, middle), bottom


def lookup(maps: Tensor, xy: Tensor) -> Tensor:
    """The pixels of (B, S, S) maps under (B, N, 2) points that run from -1 to 1; 0 outside."""
    return torch.nn.functional.grid_sample(maps[:, None], xy[:, None], mode="nearest", align_corners=False)[:, 0, 0]
