"""The search for nearest points, which is most of the mesh loss's work."""

import numpy as np
import torch
from scipy.spatial import KDTree
from torch import Tensor


@torch.library.custom_op("tp2m::nearest", mutates_args=(), device_types="cpu")
def nearest(queries: Tensor, points: Tensor) -> Tensor:
    """(B, N) rows of the (B, M, 3) points that are nearest to (B, N, 3) queries."""
    pairs = zip(queries.detach().nan_to_num().numpy(), points.detach().nan_to_num().numpy(), strict=True)
    return torch.tensor(np.array([KDTree(among, balanced_tree=False).query(each)[1] for each, among in pairs]))


@nearest.register_kernel("cuda")
def _on_gpu(queries: Tensor, points: Tensor) -> Tensor:
    from tp2m_ros.training.nearest_triton import search  # Only torch's CUDA builds bring Triton.

    return search(queries, points)


@nearest.register_fake
def _unfilled(queries: Tensor, points: Tensor) -> Tensor:
    return queries.new_empty(queries.shape[:2], dtype=torch.int64)
