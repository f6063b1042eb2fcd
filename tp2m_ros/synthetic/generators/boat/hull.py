"""A vessel's hull above the waterline, z = 0, from the stern at x = 0 to the bow."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y, left_and_right
from tp2m_ros.synthetic.generators.parts.cabin import Cabin
from tp2m_ros.synthetic.generators.parts.outdoor_materials import GLASS
from tp2m_ros.synthetic.generators.parts.skins import cover, patches, points, rod, row
from tp2m_ros.synthetic.shape import Material

_STATIONS = np.array([0, 0.03, 0.1, 0.22, 0.4, 0.55, 0.66, 0.76, 0.84, 0.91, 0.96, 1])
_SHOULDER = 0.68
"""Where PASCAL3D+ puts `head_left` and `head_right`, as a share of the length."""


@dataclass(frozen=True)
class Hull:
    length: float
    beam: float
    freeboard: float
    sheer: float
    """How much higher the bow is than the waist, as a share of the freeboard."""
    rake: float
    """The bow's overhang, as a share of its height."""
    transom: float
    """The stern's width, as a share of the beam."""
    entry: float = 0.55
    """The share of the length over which the bow narrows."""
    bilge: float = 0.15
    """How much narrower the waterline is than the deck."""
    counter: float = 0.2
    """The stern's overhang, as a share of the freeboard."""

    def at(self, forward: ArrayLike, up: ArrayLike, lift: float = 0.0) -> Array:
        """The port side. `forward` is 0 at the stern and 1 at the bow; `up` 0 at the water and 1 at the gunwale."""
        t, up = np.asarray(forward), np.asarray(up)
        below = np.maximum(1 - up, 0)
        bow, stern = np.maximum(1 - (1 - t) / self.entry, 0), np.maximum(1 - t / min(self.entry, 0.45), 0)
        breadth = (
            (1 - bow**2.4)
            * (1 - (1 - self.transom) * stern**2.4)
            * (1 - self.bilge * below**2 - 0.4 * bow * below * (1 - self.bilge))
        )
        rise = np.where(t > 0.3, ((t - 0.3) / 0.7) ** 2, 0.25 * (1 - t / 0.3) ** 2)
        overhang = self.rake * (1 + self.sheer) * t**3 - self.counter * (1 - t) ** 3
        x = t * self.length - self.freeboard * overhang * below
        return points(x, self.beam * (breadth / 2 + lift), up * self.freeboard * (1 + self.sheer * rise))

    def centre(self, forward: float, up: float = 1.0, above: float = 0.0) -> Array:
        """A point on the centre line."""
        return np.asarray(self.at(forward, up) * [1, 0, 1] + [0, 0, above])

    def keypoints(self) -> Array:
        shoulder, quarter = self.at(_SHOULDER, 1.0), self.at(0.0, 1.0)
        return np.array([self.centre(1), self.centre(1, 0), *left_and_right(shoulder, quarter), self.centre(0, 0)])

    def build(self, builder: Builder, bands: Sequence[tuple[float, Material]], inside: Material, floor: float) -> None:
        """Strakes of (top, material) from the water up, and a deck or floor at height `floor`."""
        low = 0.0
        for high, material in bands:
            ups = np.linspace(low, high, 2 + int((high - low) * 4))
            with builder.mirrored():
                cover(builder, self.at, _STATIONS, ups, material)
            self.span(builder, self.at(0.0, ups), material)
            low = high
        self.span(builder, self.at(_STATIONS, 0.0), bands[0][1])
        self.span(builder, self.at(_STATIONS, floor), inside)
        if floor < 0.7:
            with builder.mirrored():
                cover(
                    builder,
                    lambda t, up: self.at(t, up) * [1, 0.94, 1],
                    _STATIONS[:-1],
                    np.linspace(floor, 1, 4),
                    inside,
                )

    @staticmethod
    def span(builder: Builder, port_edge: Array, material: Material) -> None:
        """A sheet across the hull."""
        builder.sheet(np.stack([port_edge, port_edge * MIRROR_Y]), material)

    def mark(self, builder: Builder, rectangles: ArrayLike, material: Material) -> None:
        with builder.mirrored():
            patches(builder, partial(self.at, lift=0.008), rectangles, material)

    def gunwale(self, builder: Builder, radius: float, material: Material, up: float = 1.0) -> None:
        with builder.mirrored():
            builder.tube(self.at(_STATIONS, up), radius, material, sides=4)

    def railing(self, builder: Builder, start: float, height: float, material: Material) -> None:
        feet = self.at(np.linspace(start, 1, 8), 1.0)
        tops = feet + np.array([0, 0, height])
        radius = 0.008 + 0.0007 * self.length
        with builder.mirrored():
            for ends in [*zip(feet, tops, strict=True), *pairwise(tops)]:
                rod(builder, *ends, radius, material)

    def fenders(self, builder: Builder, count: int, size: float, material: Material) -> None:
        with builder.mirrored():
            for centre in self.at(np.linspace(0.15, 0.75, count), 0.6, 0.02):
                builder.tube(
                    centre + np.outer([-0.6, -0.4, 0.4, 0.6], [0, 0, size]),
                    np.multiply([0.08, 0.22, 0.22, 0.08], size),
                    material,
                    6,
                )

    def deckhouse(
        self, builder: Builder, extent: tuple[float, float], z: float, height: float, width: float, rake: float,
        finish: tuple[Material, Material], pane: float, fill: float = 0.7,
    ) -> float:  # fmt: skip
        """One storey between two shares of the length, with windows `pane` apart. Returns the roof's height.

        `width` is a share of the hull's there, `rake` of the height; `finish` is the walls' and the roof's.
        """
        rear, front = np.multiply(extent, self.length)
        half = width * float(self.at(np.array(extent) + np.array([0.05, -0.05]), 1.0)[:, 1].min())
        rounding = min(half * (0.12 + 0.4 * rake), 0.25 * (front - rear))
        setback = min(rake * height, 0.4 * (front - rear))
        # The lowest storey reaches down to a sunken deck; on the others that would hide the windows beneath.
        skirt = 0.3 * self.freeboard if z <= self.freeboard else 0.1 * height
        levels = [[z - skirt, rear, front, half], [z, rear, front, half]]
        cabin = Cabin(
            np.array([*levels, [z + height, rear + 0.1 * setback, front - setback, half * (1 - 0.08 * rake)]]),
            (0.0, rounding),
        )
        cabin.build(builder, [(z + height, finish[0])])
        eaves = cabin.levels[-1] + np.array([0, -0.25, 0.08, 0.05]) * height
        Cabin(np.array([eaves, eaves + np.array([0.07 * height, 0, 0, 0])]), cabin.rounding).build(
            builder, [(np.inf, finish[1])]
        )
        sill, lintel, lift = z + 0.45 * height, z + 0.85 * height, 0.004 * self.beam + 0.01
        run = rear + 0.2 * height, front - rounding - 0.65 * setback
        cabin.on_sides(builder, row(*run, sill, lintel, min(int((run[1] - run[0]) / pane), 36), fill), GLASS, lift)
        across = row(-0.92, 0.92, sill, lintel, int(np.clip(2 * half / pane, 2, 9)), max(fill, 0.75))
        cabin.on_end(builder, across, GLASS, 2 * lift)
        cabin.on_end(builder, across[::2], GLASS, lift, facing=-1)
        return z + 1.07 * height
