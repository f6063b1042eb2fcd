"""Nearest points on a GPU, by trying every pair without ever storing their distances."""

import torch
import triton
import triton.language as tl
from torch import Tensor

_QUERIES_A_PROGRAM, _WARPS = 256, 2


def search(queries: Tensor, points: Tensor) -> Tensor:
    (batch, count, _), among = queries.shape, points.shape[1]
    rows = torch.empty((batch, count), dtype=torch.int64, device=queries.device)
    terms = torch.cat([-2 * points, points.square().sum(dim=2, keepdim=True)], dim=2).contiguous()
    _kernel[triton.cdiv(count, _QUERIES_A_PROGRAM), batch](
        queries.contiguous(),
        terms,
        rows,
        count,
        among,
        2 ** among.bit_length() - 1,
        _QUERIES_A_PROGRAM,
        num_warps=_WARPS,
    )
    return rows


@triton.jit
def _kernel(
    queries: tl.tensor,
    terms: tl.tensor,
    rows: tl.tensor,
    count: tl.constexpr,
    among: tl.constexpr,
    row_bits: tl.constexpr,
    block: tl.constexpr,
) -> None:
    own = tl.program_id(0) * block + tl.arange(0, block)
    places = tl.program_id(1) * count + tl.minimum(own, count - 1)
    x, y, z = tl.load(queries + 3 * places), tl.load(queries + 3 * places + 1), tl.load(queries + 3 * places + 2)
    square = x * x + y * y + z * z
    least = tl.full([block], 2**31 - 1, tl.int32)
    first = terms + 4 * among * tl.program_id(1)
    for row in tl.range(among, loop_unroll_factor=8):
        term = first + 4 * row
        distance = square + tl.load(term + 3) + x * tl.load(term) + y * tl.load(term + 1) + z * tl.load(term + 2)
        # Positive floats order as their bits do. With the row in the lowest bits, one minimum finds both.
        least = tl.minimum(least, distance.to(tl.int32, bitcast=True) & (-1 - row_bits) | row)
    tl.store(rows + places, tl.minimum(least & row_bits, among - 1), own < count)
