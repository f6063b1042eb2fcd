"""What is wrong with a node, for `/diagnostics` and the log."""

import math
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

LOG_PERIOD_S = 30.0
EVENT_LASTS_S = 5.0
MAX_MESSAGE_LENGTH = 600


@dataclass(frozen=True)
class _Problem:
    message: str
    level: bytes
    expires_s: float


class Health:
    """Problems by subject. Each is logged when it appears and then at a slow rate. Threads may share it."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._problems: dict[str, _Problem] = {}
        self._logged_s: dict[str, float] = {}
        self._lock = threading.Lock()

    def state(self, subject: str, message: str | None, error: bool = False) -> None:
        """A problem that lasts until its subject is stated to have none."""
        if message is not None:
            self._report(subject, message, error, math.inf)
            return
        with self._lock:
            self._problems.pop(subject, None)

    def event(self, subject: str, message: str, error: bool = False) -> None:
        """A problem with one message, which shows for long enough to be seen."""
        self._report(subject, message, error, time.monotonic() + EVENT_LASTS_S)

    def clear(self) -> None:
        with self._lock:
            self._problems.clear()

    def publish(self, summary: str, values: Mapping[str, str]) -> None:
        """One status, whose message is the worst problem or else `summary`, with a value for every problem."""
        now = time.monotonic()
        with self._lock:
            problems = {subject: each for subject, each in self._problems.items() if each.expires_s > now}
        worst = max(problems.values(), key=lambda each: each.level, default=_Problem(summary, DiagnosticStatus.OK, 0))
        pairs = {**{subject: each.message for subject, each in problems.items()}, **values}
        status = DiagnosticStatus(
            level=worst.level,
            name=self._node.get_fully_qualified_name().lstrip("/"),
            message=worst.message,
            hardware_id=values.get("backend", ""),
            values=[KeyValue(key=key, value=value) for key, value in pairs.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)

    def _report(self, subject: str, message: str, error: bool, expires_s: float) -> None:
        # A message may quote another node's text, which must not forge log lines or drive the terminal.
        message = "".join(each if each.isprintable() else " " for each in message[:MAX_MESSAGE_LENGTH])
        level, now = DiagnosticStatus.ERROR if error else DiagnosticStatus.WARN, time.monotonic()
        with self._lock:
            self._problems[subject] = _Problem(message, level, expires_s)
            if now - self._logged_s.get(subject, -math.inf) < LOG_PERIOD_S:
                return
            self._logged_s[subject] = now
        if error:
            self._node.get_logger().error(message)
        else:
            self._node.get_logger().warning(message)
