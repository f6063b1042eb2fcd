"""How each category is staged in renders."""

from dataclasses import dataclass
from functools import cache

import yaml

from tp2m_ros.paths import DATA

CLUTTER = "clutter"


@dataclass(frozen=True)
class Habitat:
    """One entry of `data/habitats.yaml`, which explains the fields."""

    share: float
    outdoors: float
    grounded: float
    elevation_deg: list[float]
    roll_deg: float
    distance: list[float]
    frontal: float
    loaded: float
    faces: str | None


@cache
def habitat(category: str) -> Habitat:
    table = yaml.safe_load((DATA / "habitats.yaml").read_bytes())
    return Habitat(**table["default"] | table["categories"].get(category, {}))
