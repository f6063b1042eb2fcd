"""A node as a process: its log, its signals and its exit status."""

import logging
import math
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.logging import get_logger
from rclpy.signals import SignalHandlerOptions

from tp2m_ros.errors import Tp2mError
from tp2m_ros.heap import reuse_image_memory
from tp2m_ros.nodes.health import LOG_PERIOD_S

SPIN_S = 0.1
START_WAIT_S = 3  # after a stop signal, for a start that may be a long download
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def run(make_node: Callable[[], Any]) -> int:
    """Run a node that has `start()`, `finish()` and `exit_status`, until a signal comes or it sets that status."""
    reuse_image_memory()
    stop = _Stop()
    try:
        # rclpy's own handlers would close the context under the worker's thread.
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        print(f"Cannot read the ROS arguments: {error}", file=sys.stderr)
        return 1
    try:
        node = make_node()
        _forward_log(node.get_logger())
        node.start()
    except (Tp2mError, OSError) as error:
        get_logger("tp2m_ros").error(f"Cannot start: {error}")
        return 1
    stop.start_is_over()
    _spin(node, stop)
    node.finish()
    node.destroy_node()
    rclpy.shutdown()
    sys.stdout.flush()
    # Python's own shutdown would wait for a mesh or a build, for longer than the 5 s that `ros2 launch` allows.
    os._exit(node.exit_status or 0)


class _Stop:
    """Notes a stop signal. An exception would be swallowed by an import, or be taken for a backend's failure."""

    def __init__(self) -> None:
        self.asked = False
        signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
        for number in STOP_SIGNALS:
            signal.signal(number, self._note)

    def start_is_over(self) -> None:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)

    def _note(self, *_: object) -> None:
        if not self.asked:
            signal.alarm(START_WAIT_S)
        self.asked = True


def _spin(node: Any, stop: _Stop) -> None:
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    while not stop.asked and node.exit_status is None:
        try:
            executor.spin_once(SPIN_S)
        except Exception as error:  # rclpy raises for a lifecycle transition that the state forbids, for one.
            node.get_logger().error(f"A message or request failed: {error!r}", throttle_duration_sec=5)
    executor.shutdown()


class _RosLogHandler(logging.Handler):
    def __init__(self, logger: Any) -> None:
        super().__init__()
        self._logger = logger
        self._warned_s: dict[tuple[str, int], float] = {}  # by the line that warns, which may do so for every frame

    def emit(self, record: logging.LogRecord) -> None:
        line, now = (record.pathname, record.lineno), time.monotonic()
        if record.levelno < logging.WARNING:
            self._logger.info(record.getMessage())
        elif now - self._warned_s.get(line, -math.inf) >= LOG_PERIOD_S:
            self._warned_s[line] = now
            self._logger.warning(record.getMessage())


def _forward_log(ros_logger: Any) -> None:
    logger = logging.getLogger("tp2m_ros")
    logger.setLevel(logging.INFO)
    logger.addHandler(_RosLogHandler(ros_logger))
    logger.propagate = False
