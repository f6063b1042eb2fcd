"""What is known about each kind of object before any training."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any

import yaml

from tp2m_ros.errors import InputError
from tp2m_ros.paths import DATA
from tp2m_ros.settings import refuse_unknown

MAX_OVERSIZE = 30
"""Times the usual size. A toy may be far smaller, but this is a length in another unit than metres."""
# A size that the user gives is taken to be this close to the truth.
_GIVEN_SIZE_SPREAD = (0.03, 0.03, 0.03)


@dataclass(frozen=True)
class Category:
    """One entry of `data/categories.yaml`, which explains the fields."""

    name: str
    size_m: tuple[float, ...]
    size_spread: tuple[float, ...]
    on_floor: bool
    labels: tuple[str, ...]
    keypoints: tuple[str, ...]
    edges: tuple[tuple[int, int], ...]

    @classmethod
    def from_row(cls, name: str, row: Mapping[str, Any]) -> "Category":
        return cls(
            name=name,
            size_m=tuple(row["size_m"]),
            size_spread=tuple(row["size_spread"]),
            on_floor=row["on_floor"],
            labels=tuple(row["labels"]),
            keypoints=tuple(row["keypoints"]),
            edges=tuple(edge for chain in row["edges"] for edge in pairwise(chain)),
        )


def with_sizes(usual: Iterable[Category], sizes_m: Mapping[str, tuple[float, ...]]) -> dict[str, Category]:
    """The categories by name, with the user's sizes in place of their priors."""
    categories = {category.name: category for category in usual}
    refuse_unknown(sizes_m, categories, "category in sizes")
    for name, size_m in sizes_m.items():
        if (times := math.hypot(*size_m) / math.hypot(*categories[name].size_m)) > MAX_OVERSIZE:
            raise InputError(f"The {name} in sizes is {times:.0f} times its usual size. Give the lengths in metres.")
        categories[name] = replace(categories[name], size_m=size_m, size_spread=_GIVEN_SIZE_SPREAD)
    return categories


@cache
def shipped_categories() -> Mapping[str, Category]:
    """The categories of the shipped model, by name, in the networks' order."""
    rows = yaml.safe_load((DATA / "categories.yaml").read_bytes())["categories"]
    return {name: Category.from_row(name, row) for name, row in rows.items()}
