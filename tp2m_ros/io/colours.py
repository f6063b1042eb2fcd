"""One colour for each object's name, the same in overlays and scene files."""

import zlib

Colour = tuple[int, int, int]
"""sRGB from 0 to 255."""

_PALETTE = (
    (56, 189, 248),
    (250, 204, 21),
    (74, 222, 128),
    (244, 114, 182),
    (251, 146, 60),
    (167, 139, 250),
    (45, 212, 191),
    (190, 242, 100),
)


def colour_of(name: str) -> Colour:
    """`chair_0` to `chair_7` all differ."""
    kind, _, slot = name.rpartition("_")
    if not slot.isdecimal():
        kind, slot = name, "0"
    return _PALETTE[(zlib.crc32(kind.encode()) + int(slot)) % len(_PALETTE)]
