"""The kinds of bicycle, in metres."""

from dataclasses import dataclass

# The +y half of each handlebar, from the stem to the end of the grip.
DROP_BAR = (
    (0, 0, 0), (0, 0.16, 0), (0.04, 0.2, 0), (0.1, 0.205, -0.025), (0.115, 0.21, -0.08), (0.07, 0.21, -0.135),
    (-0.04, 0.21, -0.15),
)  # fmt: skip
_FLAT_BAR = ((0, 0, 0), (0, 0.07, 0), (-0.005, 0.13, 0.02), (-0.02, 0.2, 0.025), (-0.04, 0.31, 0.03))
SWEPT_BAR = ((0, 0, 0), (0.02, 0.09, 0.01), (0.01, 0.18, 0.055), (-0.06, 0.25, 0.07), (-0.18, 0.29, 0.055))
HIGH_BAR = ((0, 0, 0), (0, 0.07, 0.01), (0, 0.12, 0.18), (-0.01, 0.19, 0.2), (-0.03, 0.31, 0.21))


@dataclass(frozen=True)
class Style:
    share: int
    """How common it is."""
    wheel_radius: float
    tyre: float
    wheelbase: float
    saddle_z: float
    head_z: float
    """The top of the head tube."""
    stem: tuple[float, float]
    """Its reach and its rise."""
    bars: tuple[tuple[tuple[float, float, float], ...], ...]
    tube_radius: float
    top_tube_slopes: tuple[float, float]
    """The range of how much lower it is at the seat than at the head."""
    step_through: float = 0.0
    """This and the next two are chances."""
    equipped: float = 0.05
    """Of each of mudguards, a rack and lamps."""
    suspension: float = 0.0


_STYLES = {
    "road": Style(
        share=24,
        wheel_radius=0.338,
        tyre=0.027,
        wheelbase=1.0,
        saddle_z=0.98,
        head_z=0.85,
        stem=(0.1, 0.05),
        bars=(DROP_BAR,),
        tube_radius=0.018,
        top_tube_slopes=(0.02, 0.12),
    ),
    "touring": Style(
        share=8,
        wheel_radius=0.345,
        tyre=0.035,
        wheelbase=1.05,
        saddle_z=0.97,
        head_z=0.86,
        stem=(0.09, 0.1),
        bars=(DROP_BAR, _FLAT_BAR),
        tube_radius=0.015,
        top_tube_slopes=(0.02, 0.06),
        equipped=0.6,
    ),
    "mountain": Style(
        share=26,
        wheel_radius=0.34,
        tyre=0.056,
        wheelbase=1.09,
        saddle_z=0.96,
        head_z=0.9,
        stem=(0.08, 0.08),
        bars=(_FLAT_BAR,),
        tube_radius=0.023,
        top_tube_slopes=(0.14, 0.28),
        suspension=0.8,
    ),
    "hybrid": Style(
        share=12,
        wheel_radius=0.348,
        tyre=0.04,
        wheelbase=1.08,
        saddle_z=0.96,
        head_z=0.9,
        stem=(0.08, 0.13),
        bars=(_FLAT_BAR,),
        tube_radius=0.02,
        top_tube_slopes=(0.06, 0.2),
        step_through=0.3,
        equipped=0.5,
        suspension=0.3,
    ),
    "city": Style(
        share=20,
        wheel_radius=0.345,
        tyre=0.04,
        wheelbase=1.12,
        saddle_z=0.93,
        head_z=0.91,
        stem=(0.05, 0.13),
        bars=(SWEPT_BAR,),
        tube_radius=0.016,
        top_tube_slopes=(0.03, 0.1),
        step_through=0.6,
        equipped=0.85,
    ),
    "bmx": Style(
        share=5,
        wheel_radius=0.255,
        tyre=0.055,
        wheelbase=0.93,
        saddle_z=0.62,
        head_z=0.67,
        stem=(0.05, 0.04),
        bars=(HIGH_BAR,),
        tube_radius=0.019,
        top_tube_slopes=(0.13, 0.2),
    ),
    "child's": Style(
        share=3,
        wheel_radius=0.225,
        tyre=0.05,
        wheelbase=0.8,
        saddle_z=0.62,
        head_z=0.6,
        stem=(0.03, 0.06),
        bars=(HIGH_BAR, SWEPT_BAR),
        tube_radius=0.02,
        top_tube_slopes=(0.1, 0.16),
        step_through=0.4,
        equipped=0.3,
    ),
    "folding": Style(
        share=4,
        wheel_radius=0.235,
        tyre=0.042,
        wheelbase=1.03,
        saddle_z=0.92,
        head_z=0.63,
        stem=(0.03, 0.38),
        bars=(_FLAT_BAR,),
        tube_radius=0.026,
        top_tube_slopes=(0.08, 0.14),
        equipped=0.6,
    ),
}
SHARES = {style: style.share for style in _STYLES.values()}
