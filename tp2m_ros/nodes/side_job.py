"""Work that must not hold up the poses. Needs no ROS."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

T = TypeVar("T")


class SideJob(Generic[T]):
    """Works on the newest item in a thread of its own, and drops those that came while it was busy."""

    def __init__(self, work: Callable[[T], None], name: str) -> None:
        """`work` reports its own errors."""
        self._work = work
        self._thread = ThreadPoolExecutor(1, name)
        self._lock = threading.Lock()
        self._waiting: T | None = None

    def offer(self, item: T) -> None:
        with self._lock:
            dropped, self._waiting = self._waiting, item
            if dropped is None:
                self._thread.submit(self._work_on_newest)

    def cancel(self) -> None:
        """Drops the item that waits, and waits for the one in hand."""
        self._take()
        self._thread.submit(lambda: None).result()

    def close(self) -> None:
        self._take()
        self._thread.shutdown()

    def _take(self) -> T | None:
        with self._lock:
            item, self._waiting = self._waiting, None
        return item

    def _work_on_newest(self) -> None:
        if (item := self._take()) is not None:
            self._work(item)
