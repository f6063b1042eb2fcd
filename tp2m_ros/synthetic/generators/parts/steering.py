"""The raked axis about which a bicycle's or motorbike's front end turns."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from transforms3d.axangles import axangle2mat

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder

_FORK_OFFSET_M = 0.04


@dataclass(frozen=True)
class Steering:
    axle: Array
    """The front wheel's centre when it points ahead."""
    rake: float
    """Radians from upright."""
    turn: float

    @classmethod
    def from_random_turn(cls, rng: np.random.Generator, axle: ArrayLike, rake_deg: float) -> "Steering":
        """Straight as when ridden, or fallen to one side as when parked."""
        turn_deg = rng.normal(0, 16 if rng.random() < 0.45 else 2)
        return cls(np.asarray(axle, float), np.radians(rake_deg), np.radians(np.clip(turn_deg, -38, 38)))

    def at_height(self, z: float, ahead: float = 0.0, y: float = 0.0) -> Array:
        """The point of the axis at height `z`, moved by `ahead` and `y`."""
        return np.array([self.axle[0] - _FORK_OFFSET_M - (z - self.axle[2]) * np.tan(self.rake) + ahead, y, z])

    def turned(self, points: ArrayLike) -> Array:
        pivot = self.at_height(0)
        rotation = axangle2mat(self.at_height(1) - pivot, self.turn)
        return np.asarray((points - pivot) @ rotation.T + pivot)

    def mount(self, front_end: Builder, frame: Builder) -> None:
        """Adds a front end, built pointing ahead, to the frame."""
        solid = front_end.solid()
        frame.include(replace(solid, vertices=self.turned(solid.vertices)))
