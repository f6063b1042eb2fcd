"""Names for tracks. TF listeners never forget a frame, so names are reused, and their number is bounded."""

import math

REST_S = 10.0
"""A TF listener's cache. Within it, a listener would interpolate between a name's old object and its new one."""


class Slots:
    def __init__(self, per_category: int) -> None:
        self._per_category = per_category
        self._free_from_s: dict[str, float] = {}

    def take(self, category: str, stamp_s: float) -> str | None:
        """The lowest rested `<category>_<slot>`, or None if all are in use or resting."""
        for slot in range(self._per_category):
            name = f"{category}_{slot}"
            if self._free_from_s.get(name, -math.inf) <= stamp_s:
                self._free_from_s[name] = math.inf
                return name
        return None

    def release(self, name: str, last_used_s: float) -> None:
        self._free_from_s[name] = last_used_s + REST_S
