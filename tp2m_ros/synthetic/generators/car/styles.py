"""The kinds of car, in metres."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    share: int
    """How common it is."""
    size: tuple[float, float, float]
    wheel_radius: float
    heights: tuple[float, float, float, float]
    """Of the sill, the nose, the foot of the windscreen and the tail."""
    cabin: tuple[float, float, float, float]
    """Foot and top of the windscreen, then top and foot of the rear window, as shares of the length from the nose."""
    overhangs: tuple[float, float]
    roundness: tuple[float, float] = (0.55, 1.25)
    """The range from which to draw: 0.3 is a box of the 1980s, 1.3 a pebble."""
    windows: int = 2
    classic: float = 0.04
    """Chance of chrome bumpers and round lamps."""
    open_top: bool = False
    load_bed: bool = False
    panelled: float = 0.0
    """Chance of having no windows behind the doors."""

    @property
    def has_tailgate(self) -> bool:
        """The cabin runs all the way to the back."""
        return self.cabin[3] == 1


_STYLES = {
    "saloon": Style(
        share=18,
        size=(4.6, 1.79, 1.44),
        wheel_radius=0.32,
        heights=(0.19, 0.73, 0.94, 1.02),
        cabin=(0.26, 0.43, 0.73, 0.88),
        overhangs=(0.88, 1.02),
    ),
    "boxy saloon": Style(
        share=7,
        size=(4.5, 1.7, 1.39),
        wheel_radius=0.3,
        heights=(0.22, 0.72, 0.89, 0.88),
        cabin=(0.29, 0.42, 0.72, 0.83),
        overhangs=(0.8, 1.05),
        roundness=(0.25, 0.55),
        classic=0.3,
    ),
    "hatchback": Style(
        share=20,
        size=(4.1, 1.74, 1.47),
        wheel_radius=0.31,
        heights=(0.18, 0.74, 0.94, 1.03),
        cabin=(0.23, 0.43, 0.88, 1),
        overhangs=(0.83, 0.7),
    ),
    "liftback": Style(
        share=5,
        size=(4.45, 1.76, 1.43),
        wheel_radius=0.315,
        heights=(0.18, 0.71, 0.92, 1.05),
        cabin=(0.24, 0.43, 0.74, 0.96),
        overhangs=(0.9, 0.9),
    ),
    "estate": Style(
        share=11,
        size=(4.6, 1.77, 1.47),
        wheel_radius=0.315,
        heights=(0.18, 0.73, 0.93, 0.99),
        cabin=(0.26, 0.42, 0.91, 1),
        overhangs=(0.88, 1.02),
        roundness=(0.4, 1.1),
        windows=3,
    ),
    "suv": Style(
        share=10,
        size=(4.55, 1.85, 1.7),
        wheel_radius=0.365,
        heights=(0.28, 0.96, 1.12, 1.18),
        cabin=(0.25, 0.41, 0.92, 1),
        overhangs=(0.88, 0.95),
        roundness=(0.45, 1.1),
        windows=3,
    ),
    "off-roader": Style(
        share=3,
        size=(4.2, 1.76, 1.88),
        wheel_radius=0.39,
        heights=(0.4, 1.08, 1.2, 1.2),
        cabin=(0.3, 0.37, 0.98, 1),
        overhangs=(0.7, 0.9),
        roundness=(0.2, 0.45),
        windows=3,
        classic=0.4,
    ),
    "people carrier": Style(
        share=7,
        size=(4.5, 1.81, 1.68),
        wheel_radius=0.32,
        heights=(0.19, 0.81, 1.03, 1.1),
        cabin=(0.17, 0.38, 0.94, 1),
        overhangs=(0.9, 0.85),
        windows=3,
        panelled=0.12,
    ),
    "van": Style(
        share=6,
        size=(5.0, 1.92, 2.0),
        wheel_radius=0.335,
        heights=(0.24, 0.95, 1.2, 1.23),
        cabin=(0.14, 0.29, 0.99, 1),
        overhangs=(0.9, 1.0),
        roundness=(0.4, 0.9),
        windows=3,
        panelled=0.55,
    ),
    "high van": Style(
        share=2,
        size=(5.6, 2.0, 2.45),
        wheel_radius=0.35,
        heights=(0.28, 1.05, 1.35, 1.38),
        cabin=(0.13, 0.3, 1, 1),
        overhangs=(0.95, 1.2),
        roundness=(0.4, 0.8),
        windows=3,
        panelled=0.85,
    ),
    "camper": Style(
        share=1,
        size=(4.35, 1.75, 1.93),
        wheel_radius=0.32,
        heights=(0.28, 1.2, 1.25, 1.25),
        cabin=(0.02, 0.1, 0.97, 1),
        overhangs=(1.0, 0.95),
        roundness=(0.5, 0.9),
        windows=4,
        classic=0.7,
    ),
    "pick-up": Style(
        share=5,
        size=(5.3, 1.9, 1.79),
        wheel_radius=0.385,
        heights=(0.36, 1.04, 1.2, 1.24),
        cabin=(0.24, 0.37, 0.62, 0.65),
        overhangs=(0.9, 1.2),
        roundness=(0.3, 0.8),
        classic=0.25,
        load_bed=True,
    ),
    "coupe": Style(
        share=6,
        size=(4.4, 1.8, 1.3),
        wheel_radius=0.325,
        heights=(0.15, 0.65, 0.88, 0.96),
        cabin=(0.3, 0.48, 0.68, 0.9),
        overhangs=(0.92, 0.9),
        roundness=(0.8, 1.35),
    ),
    "sports": Style(
        share=2,
        size=(4.35, 1.88, 1.17),
        wheel_radius=0.325,
        heights=(0.13, 0.55, 0.83, 0.93),
        cabin=(0.26, 0.46, 0.64, 0.86),
        overhangs=(1.0, 0.85),
        roundness=(0.8, 1.35),
    ),
    "convertible": Style(
        share=4,
        size=(4.25, 1.74, 1.29),
        wheel_radius=0.31,
        heights=(0.17, 0.67, 0.87, 0.92),
        cabin=(0.31, 0.45, 0.68, 0.79),
        overhangs=(0.82, 0.9),
        classic=0.35,
        open_top=True,
    ),
    "classic": Style(
        share=4,
        size=(5.1, 1.9, 1.42),
        wheel_radius=0.335,
        heights=(0.24, 0.83, 0.94, 0.88),
        cabin=(0.3, 0.41, 0.68, 0.8),
        overhangs=(0.85, 1.28),
        roundness=(0.35, 0.9),
        classic=1,
    ),
    "small classic": Style(
        share=3,
        size=(3.6, 1.5, 1.43),
        wheel_radius=0.29,
        heights=(0.22, 0.72, 0.92, 0.78),
        cabin=(0.27, 0.37, 0.74, 0.92),
        overhangs=(0.6, 0.72),
        roundness=(0.7, 1.3),
        classic=1,
    ),
    "city": Style(
        share=8,
        size=(3.5, 1.61, 1.49),
        wheel_radius=0.285,
        heights=(0.17, 0.76, 0.95, 1.02),
        cabin=(0.19, 0.41, 0.91, 1),
        overhangs=(0.68, 0.54),
    ),
    "two-seater": Style(
        share=1,
        size=(2.7, 1.56, 1.54),
        wheel_radius=0.285,
        heights=(0.18, 0.8, 0.98, 1.05),
        cabin=(0.16, 0.42, 0.93, 1),
        overhangs=(0.48, 0.44),
    ),
}
SHARES = {style: style.share for style in _STYLES.values()}
