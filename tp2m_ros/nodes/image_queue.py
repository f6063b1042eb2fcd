"""Images on their way from the executor's thread to the worker's. Needs no ROS."""

import threading
import time
from collections import deque
from collections.abc import Callable
from itertools import product
from typing import Any, TypeVar

T = TypeVar("T")

MAX_IMAGES = 256
MAX_BYTES = 256 * 2**20
POLL_S = 0.02


class ImageQueue:
    """Gives the newest image that is ready, and drops every older one, so that delay never builds up."""

    def __init__(self) -> None:
        self._images: deque[tuple[float, Any]] = deque()  # with their times of arrival
        self._changed = threading.Condition()

    def put(self, image: Any, hold_s: float = 0.0) -> None:
        """Older images stay for `hold_s` after the next one came, in case what they wait for arrives first."""
        now = time.monotonic()
        with self._changed:
            images = self._images
            images.append((now, image))
            size = sum(len(each.data) for _, each in images)
            while len(images) > 1 and (now - images[1][0] >= hold_s or len(images) > MAX_IMAGES or size > MAX_BYTES):
                size -= len(images.popleft()[1].data)
            self._changed.notify()

    def wake(self) -> None:
        """Something that an image may be waiting for has arrived."""
        with self._changed:
            self._changed.notify()

    def clear(self) -> None:
        with self._changed:
            self._images.clear()

    def take(self, *completers: Callable[[Any, float], T | None]) -> T | None:
        """The first result of `complete(image, waited_s)` from the newest image back, or None after a short wait.

        Each of `completers` is tried on every image before the next one is.
        """
        with self._changed:
            now = time.monotonic()
            for complete, index in product(completers, reversed(range(len(self._images)))):
                arrived_s, image = self._images[index]
                if (result := complete(image, now - arrived_s)) is not None:
                    for _ in range(index + 1):
                        self._images.popleft()
                    return result
            self._changed.wait(POLL_S)
        return None
