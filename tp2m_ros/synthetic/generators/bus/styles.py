"""The kinds of bus, in metres."""

from dataclasses import dataclass, replace

from tp2m_ros.synthetic.generators.parts.chance import Rgb
from tp2m_ros.synthetic.generators.parts.palette import WHITE
from tp2m_ros.synthetic.generators.parts.vehicle_materials import BRIGHT_COLOURS, RED

LIVERIES = (*BRIGHT_COLOURS, *[WHITE] * 6, (0.1, 0.3, 0.18), (0.7, 0.71, 0.73), (0.4, 0.08, 0.1))
_SCHOOL_YELLOW = ((0.95, 0.66, 0.08),)


@dataclass(frozen=True)
class Style:
    share: int
    """How common it is."""
    lengths: tuple[float, float]
    height: float
    sill: float
    decks: tuple[tuple[float, float], ...]
    """Foot and top of each row of side windows."""
    windscreen: tuple[float, float]
    """Its foot and top."""
    overhangs: tuple[float, float]
    """In metres at the front, and as a share of the length at the back."""
    rake: tuple[float, float] = (0.05, 0.35)
    """The range of how far the roof's front edge lies behind the bumper."""
    width: float = 2.52
    wheel_radius: float = 0.49
    bonnet: tuple[float, float] | None = None
    """Its length and height."""
    doors: int = 1
    is_old: bool = False
    """Framed windows, a domed roof and round lamps."""
    has_sign: bool = True
    colours: tuple[Rgb, ...] = LIVERIES

    @property
    def is_school(self) -> bool:
        return self.colours == _SCHOOL_YELLOW


_DOUBLE_DECK = ((1.4, 2.3), (3.15, 3.95))
_SCHOOL = Style(
    share=7,
    lengths=(7.5, 11.8),
    height=3.05,
    sill=0.62,
    decks=((1.85, 2.5),),
    windscreen=(1.75, 2.5),
    overhangs=(0.95, 0.3),
    rake=(0.1, 0.2),
    width=2.4,
    wheel_radius=0.5,
    bonnet=(1.45, 1.7),
    is_old=True,
)
_STYLES = {
    "city": Style(
        share=24,
        lengths=(10, 12.6),
        height=3.0,
        sill=0.3,
        decks=((1.3, 2.45),),
        windscreen=(1.05, 2.5),
        overhangs=(2.6, 0.28),
        doors=2,
    ),
    "midi": Style(
        share=7,
        lengths=(7.8, 10),
        height=2.85,
        sill=0.3,
        decks=((1.25, 2.3),),
        windscreen=(1.05, 2.35),
        overhangs=(2.1, 0.28),
        rake=(0.15, 0.5),
        width=2.4,
        wheel_radius=0.42,
    ),
    "long city": Style(
        share=2,
        lengths=(14, 18),
        height=3.05,
        sill=0.3,
        decks=((1.3, 2.45),),
        windscreen=(1.05, 2.5),
        overhangs=(2.65, 0.2),
        doors=3,
    ),
    "coach": Style(
        share=18,
        lengths=(11, 13.5),
        height=3.55,
        sill=0.35,
        decks=((2.1, 3.1),),
        windscreen=(1.35, 3.15),
        overhangs=(2.6, 0.27),
        rake=(0.25, 0.7),
        has_sign=False,
    ),
    "double-decker": Style(
        share=17,
        lengths=(9.7, 11.5),
        height=4.35,
        sill=0.28,
        decks=_DOUBLE_DECK,
        windscreen=(1.1, 2.3),
        overhangs=(2.35, 0.26),
        doors=2,
        colours=(*LIVERIES, *[RED] * 10),
    ),
    "half-cab": Style(
        share=8,
        lengths=(8, 9.2),
        height=4.38,
        sill=0.35,
        decks=_DOUBLE_DECK,
        windscreen=(1.6, 2.3),
        overhangs=(0.85, 0.28),
        rake=(0.2, 0.4),
        width=2.44,
        wheel_radius=0.5,
        bonnet=(0.5, 1.45),
        doors=0,
        is_old=True,
        colours=(*LIVERIES, *[RED] * 20),
    ),
    "vintage": Style(
        share=12,
        lengths=(8.5, 11.5),
        height=3.0,
        sill=0.45,
        decks=((1.65, 2.4),),
        windscreen=(1.5, 2.4),
        overhangs=(1.95, 0.27),
        rake=(0.15, 0.4),
        is_old=True,
    ),
    "vintage with bonnet": Style(
        share=2,
        lengths=(7, 8.5),
        height=2.8,
        sill=0.48,
        decks=((1.55, 2.2),),
        windscreen=(1.55, 2.2),
        overhangs=(0.75, 0.28),
        rake=(0.2, 0.4),
        width=2.3,
        wheel_radius=0.45,
        bonnet=(1.25, 1.45),
        is_old=True,
    ),
    "school": replace(_SCHOOL, colours=_SCHOOL_YELLOW),
    "flat school": replace(
        _SCHOOL,
        share=3,
        lengths=(10, 12),
        windscreen=(1.55, 2.5),
        overhangs=(2.1, 0.28),
        bonnet=None,
        colours=_SCHOOL_YELLOW,
    ),
    "minibus": Style(
        share=7,
        lengths=(6, 7.8),
        height=2.65,
        sill=0.36,
        decks=((1.35, 2.1),),
        windscreen=(1.3, 2.2),
        overhangs=(0.95, 0.27),
        rake=(0.5, 0.9),
        width=2.1,
        wheel_radius=0.38,
        bonnet=(0.7, 1.25),
    ),
}
SHARES = {style: style.share for style in _STYLES.values()}
