"""Gathers the shapes that a model learns from."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from tqdm import tqdm

from tp2m_ros.categories import shipped_categories
from tp2m_ros.synthetic.generators import generate
from tp2m_ros.synthetic.habitats import CLUTTER, habitat
from tp2m_ros.synthetic.shape import Shape

HELD_OUT_SEED = 10**9
"""Generated shapes from this seed on are never trained on."""


def generated_shapes(categories: Sequence[str], count: int, first_seed: int = 0) -> list[Shape]:
    """About `count` shapes of these categories and of clutter, in proportion to their share of the renders.

    A category that a user added has no generator, and gets none.
    """
    shares = {name: habitat(name).share for name in (*categories, CLUTTER) if name in (*shipped_categories(), CLUTTER)}
    orders = [
        (name, first_seed + index)
        for name, share in shares.items()
        for index in range(max(2, round(count * share / sum(shares.values()))))
    ]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        shapes = pool.map(generate, *zip(*orders, strict=True), chunksize=16)
        return list(tqdm(shapes, "Generating shapes", len(orders), mininterval=2))
