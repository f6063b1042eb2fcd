"""What is known about each kind of object before any training."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import yaml

from tp2m_ros.paths import DATA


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


@cache
def shipped_categories() -> Mapping[str, Category]:
    """The categories of the shipped model, by name, in the networks' order."""
    rows = yaml.safe_load((DATA / "categories.yaml").read_bytes())["categories"]
    return {name: Category.from_row(name, row) for name, row in rows.items()}
