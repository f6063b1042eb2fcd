"""The kinds of motorbike, in metres."""

from dataclasses import dataclass
from enum import Enum, auto


class Build(Enum):
    MODERN = auto()
    """Cast wheels, a high pointed tail, one silencer."""
    CLASSIC = auto()
    """Wire wheels, chrome, deep mudguards, twin shock absorbers."""
    TRAIL = auto()
    """A flat narrow seat and a mudguard high over the front wheel."""
    STEP_THROUGH = auto()


@dataclass(frozen=True)
class Style:
    share: int
    """How common it is."""
    build: Build
    wheelbase: float
    wheel_radii: tuple[float, float]
    """Front, then back."""
    back_tyre: float
    rake_deg: float
    seat_z: float
    head_z: float
    grip: tuple[float, float, float]
    """From the top of the steering head."""
    tail_rise: float
    fairing: float = 0.0
    """This and the next two are chances."""
    screen: float = 0.0
    luggage: float = 0.08
    is_racer: bool = False
    """Without mirrors, indicators, tail lamp or plate."""


_STYLES = {
    "racer": Style(
        share=6,
        build=Build.MODERN,
        wheelbase=1.4,
        wheel_radii=(0.3, 0.32),
        back_tyre=0.19,
        rake_deg=23,
        seat_z=0.83,
        head_z=0.88,
        grip=(0.02, 0.27, -0.04),
        tail_rise=0.16,
        fairing=1,
        is_racer=True,
    ),
    "sport": Style(
        share=20,
        build=Build.MODERN,
        wheelbase=1.41,
        wheel_radii=(0.3, 0.315),
        back_tyre=0.18,
        rake_deg=24,
        seat_z=0.81,
        head_z=0.89,
        grip=(0, 0.29, -0.01),
        tail_rise=0.17,
        fairing=1,
        luggage=0.02,
    ),
    "naked": Style(
        share=12,
        build=Build.MODERN,
        wheelbase=1.43,
        wheel_radii=(0.3, 0.315),
        back_tyre=0.17,
        rake_deg=25,
        seat_z=0.79,
        head_z=0.93,
        grip=(-0.06, 0.33, 0.09),
        tail_rise=0.13,
        fairing=0.2,
    ),
    "tourer": Style(
        share=8,
        build=Build.MODERN,
        wheelbase=1.56,
        wheel_radii=(0.31, 0.32),
        back_tyre=0.17,
        rake_deg=27,
        seat_z=0.78,
        head_z=0.97,
        grip=(-0.14, 0.35, 0.1),
        tail_rise=0.1,
        fairing=1,
        screen=1,
        luggage=0.9,
    ),
    "standard": Style(
        share=14,
        build=Build.CLASSIC,
        wheelbase=1.39,
        wheel_radii=(0.32, 0.315),
        back_tyre=0.12,
        rake_deg=27,
        seat_z=0.78,
        head_z=0.92,
        grip=(-0.12, 0.33, 0.11),
        tail_rise=0.02,
        screen=0.08,
    ),
    "cruiser": Style(
        share=14,
        build=Build.CLASSIC,
        wheelbase=1.63,
        wheel_radii=(0.33, 0.32),
        back_tyre=0.17,
        rake_deg=32,
        seat_z=0.68,
        head_z=0.96,
        grip=(-0.2, 0.38, 0.13),
        tail_rise=0.1,
        screen=0.3,
        luggage=0.4,
    ),
    "chopper": Style(
        share=2,
        build=Build.CLASSIC,
        wheelbase=1.85,
        wheel_radii=(0.35, 0.32),
        back_tyre=0.21,
        rake_deg=40,
        seat_z=0.62,
        head_z=1.0,
        grip=(-0.15, 0.36, 0.25),
        tail_rise=0.12,
    ),
    "dirt": Style(
        share=9,
        build=Build.TRAIL,
        wheelbase=1.47,
        wheel_radii=(0.35, 0.335),
        back_tyre=0.12,
        rake_deg=27,
        seat_z=0.93,
        head_z=1.06,
        grip=(-0.03, 0.36, 0.1),
        tail_rise=0.03,
        is_racer=True,
    ),
    "adventure": Style(
        share=4,
        build=Build.TRAIL,
        wheelbase=1.53,
        wheel_radii=(0.34, 0.325),
        back_tyre=0.15,
        rake_deg=27,
        seat_z=0.86,
        head_z=1.04,
        grip=(-0.07, 0.38, 0.1),
        tail_rise=0.08,
        fairing=1,
        screen=0.7,
        luggage=0.6,
    ),
    "scooter": Style(
        share=15,
        build=Build.STEP_THROUGH,
        wheelbase=1.3,
        wheel_radii=(0.235, 0.235),
        back_tyre=0.12,
        rake_deg=26,
        seat_z=0.77,
        head_z=0.97,
        grip=(-0.04, 0.3, 0.04),
        tail_rise=0.05,
        screen=0.25,
        luggage=0.35,
    ),
    "moped": Style(
        share=5,
        build=Build.STEP_THROUGH,
        wheelbase=1.2,
        wheel_radii=(0.285, 0.285),
        back_tyre=0.075,
        rake_deg=26,
        seat_z=0.76,
        head_z=0.92,
        grip=(-0.07, 0.3, 0.07),
        tail_rise=0.02,
        screen=0.1,
        luggage=0.25,
    ),
}
SHARES = {style: style.share for style in _STYLES.values()}
