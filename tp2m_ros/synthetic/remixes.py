"""New shapes from artists' few, so that a network learns their kinds and cannot learn them by heart."""

from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from tp2m_ros.synthetic.halves import Halves, halved
from tp2m_ros.synthetic.shape import Shape
from tp2m_ros.synthetic.warps import warped

_CROSSED_SHARE = 0.55
_BASES_TRIED = 8


def remixed_shapes(shapes: Sequence[Shape], count: int, seed: int) -> list[Shape]:
    """`count` warped shapes, equally many from each that has a category. Some furniture gets another's base."""
    rng = np.random.default_rng(seed)
    sources = [(shape, halved(shape)) for shape in shapes if shape.category is not None]
    bases: dict[str | None, list[Halves]] = {}
    for shape, halves in sources:
        if halves is not None and halves.joint is not None:
            bases.setdefault(shape.category, []).append(halves)
    return [
        warped(shape, rng)
        if halves is None
        else warped(_crossed(halves, bases.get(shape.category, []), rng), rng, halves.waist_z)
        for shape, halves in islice(cycle(sources), count)
    ]


def _crossed(halves: Halves, bases: Sequence[Halves], rng: np.random.Generator) -> Shape:
    """Often on another base, if one of a few fits; else on its own."""
    if rng.random() < _CROSSED_SHARE:
        for index in rng.permutation(len(bases))[:_BASES_TRIED]:
            if bases[index] is not halves and (shape := halves.standing_on(bases[index])):
                return shape
    return halves.whole()
