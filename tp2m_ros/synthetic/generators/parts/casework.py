"""Drawers, doors and handles, for cabinets and desks. All of them face +x."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import FACING_FRONT
from tp2m_ros.synthetic.generators.parts.chance import weighted
from tp2m_ros.synthetic.generators.parts.joinery import centres
from tp2m_ros.synthetic.shape import Material

_BOARD = 0.016


@dataclass(frozen=True)
class Opening:
    """A rectangle of a carcass's front."""

    x: float
    y: float
    z: float
    width: float
    height: float

    def columns(self, count: int) -> list["Opening"]:
        return [
            Opening(self.x, self.y + y, self.z, self.width / count, self.height) for y in centres(self.width, count)
        ]

    def rows(self, *shares: float) -> list["Opening"]:
        """From the top down."""
        heights = np.array(shares) / sum(shares) * self.height
        middles = self.z + self.height / 2 - np.cumsum(heights) + heights / 2
        return [Opening(self.x, self.y, z, self.width, height) for z, height in zip(middles, heights, strict=True)]


@dataclass(frozen=True)
class Fronts:
    """A pattern of drawer and door, so that all of one piece's match."""

    face: Material
    hardware: Material
    handle: str
    handle_length: float
    gap: float
    panelled: bool

    @classmethod
    def sample(cls, rng: np.random.Generator, face: Material, plain: bool = False) -> "Fronts":
        handle = weighted(rng, {"knob": 1 if plain else 4, "bar": 4, "recess": 1.5, "none": 0.6})
        hardware = palette.metal(rng) if rng.random() < 0.8 else palette.wood(rng)
        panelled = not plain and rng.random() < 0.4
        return cls(face, hardware, handle, rng.uniform(0.08, 0.17), rng.uniform(0.005, 0.014), panelled)

    def drawer(self, builder: Builder, opening: Opening) -> None:
        self._board(builder, opening, self.face)
        for y in centres(opening.width * 1.1, 2) if opening.width > 0.62 else [0.0]:
            with builder.placed((opening.x + _BOARD, opening.y + y, opening.z + opening.height * 0.1)):
                self._handle(builder)

    def door(self, builder: Builder, opening: Opening, side: float, glazed: bool = False) -> None:
        """`side` is the sign of y at which the handle is."""
        self._board(builder, opening, palette.GLASS if glazed else self.face)
        within_reach = np.clip(1.0, opening.z - opening.height * 0.25, opening.z + opening.height * 0.25)
        with builder.placed(
            (opening.x + _BOARD, opening.y + side * (opening.width / 2 - 0.04), within_reach), (np.pi / 2, 0, 0)
        ):
            self._handle(builder)

    def doors(self, builder: Builder, opening: Opening, glazed: bool = False) -> None:
        """As many as fill the opening."""
        for index, leaf in enumerate(opening.columns(max(1, round(opening.width / 0.45)))):
            self.door(builder, leaf, (-1) ** index, glazed)

    def _board(self, builder: Builder, opening: Opening, panel: Material) -> None:
        # Renders have no shadows in narrow gaps, so the gap is painted dark.
        builder.box(
            (opening.x + _BOARD / 2 - 0.003, opening.y, opening.z),
            (_BOARD - 0.004, opening.width, opening.height),
            palette.SHADOW_GAP,
        )
        width, height = opening.width - self.gap, opening.height - self.gap
        builder.box((opening.x + _BOARD / 2, opening.y, opening.z), (_BOARD - 0.003, width, height), panel)
        if (self.panelled and height > 0.15) or panel != self.face:
            stile = min(0.055, height * 0.16)
            with builder.placed((opening.x + _BOARD, opening.y, opening.z)), builder.mirrored(1), builder.mirrored(2):
                builder.box((0, (width - stile) / 2, height / 4), (0.016, stile, height / 2), self.face)
                builder.box((0, width / 4, (height - stile) / 2), (0.016, width / 2, stile), self.face)

    def _handle(self, builder: Builder) -> None:
        length = self.handle_length
        if self.handle == "knob":
            with builder.placed(rpy=FACING_FRONT):
                builder.lathe([(0.008, 0), (0.018, 0.022), (0, 0.034)], self.hardware, 6)
        elif self.handle == "bar":
            builder.box((0.028, 0, 0), (0.01, length, 0.014), self.hardware)
            with builder.mirrored():
                builder.box((0.012, length * 0.42, 0), (0.028, 0.01, 0.01), self.hardware)
        elif self.handle == "recess":
            builder.box((0, 0, 0), (0.018, length, 0.028), self.hardware)
