"""What the perception and detector nodes share: a lifecycle, an image topic, a worker thread and diagnostics."""

import gc
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from sensor_msgs.msg import CompressedImage, Image

from tp2m_ros.config import NODE_SETTINGS, NodeConfig
from tp2m_ros.engines.backends import BACKENDS, GPU_BACKENDS, why_unusable
from tp2m_ros.engines.driver import driver_version
from tp2m_ros.errors import BackendError, Tp2mError
from tp2m_ros.nodes.health import Health
from tp2m_ros.nodes.image_queue import ImageQueue
from tp2m_ros.nodes.parameters import Parameters
from tp2m_ros.nodes.subscription import MatchedSubscription

IMAGE_TYPES = (Image, CompressedImage)
WATCH_PERIOD_S = 0.2
DIAGNOSTICS_PERIOD_S = 1.0
EXIT_WAIT_S = 2.0
MIN_RATE_WINDOW, RATE_WINDOW = 3, 20  # frames
BEHIND_SHARE = 0.5  # of the images processed, under which the node is falling behind
LONG_FRAME_S = 10.0


class ImageNode(LifecycleNode, ABC):
    """The executor's thread only stores messages, so parameters and diagnostics answer while the networks run."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.settings = Parameters(self, NODE_SETTINGS[name])
        self.health = Health(self)
        self.images = ImageQueue()
        self.topics: dict[str, MatchedSubscription] = {}
        self.backend = ""
        self.active = False
        self.exit_status: int | None = None
        """Set when the node cannot work, to end its process."""
        self.busy = threading.Lock()
        """Held while a frame is processed."""
        self._worker: threading.Thread | None = None
        self._stopping = threading.Event()
        self.ready = False
        self._received = self._processed = 0
        self._last_image_s = self._started_s = time.monotonic()
        self._recent: deque[tuple[int, float]] = deque(maxlen=RATE_WINDOW)  # images received so far, seconds taken
        # Simulated time may stand still, and that is when the diagnostics are needed.
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(WATCH_PERIOD_S, self._watch, clock=steady)
        self.create_timer(DIAGNOSTICS_PERIOD_S, self._publish_diagnostics, clock=steady)

    @abstractmethod
    def load(self) -> None:
        """Read the model and the settings that are not live, and set `backend`. Raises `Tp2mError`."""

    @abstractmethod
    def process(self, item: Any) -> None:
        """Work on what `next_item` gave, and publish."""

    @abstractmethod
    def unload(self) -> None:
        """Let go of what `load` made."""

    def warm_up(self) -> None:
        """Build or load the engines that do not depend on the image's shape, in the worker's thread."""

    def next_item(self) -> Any:
        """What `process` needs for the newest image that is ready, or None after a short wait."""
        return self.images.take(lambda image, waited_s: image)

    def hold_s(self) -> float:
        """How long an image may wait to be complete."""
        return 0.0

    def connect(self) -> None:
        """Subscribe, on becoming active."""
        self.subscribe("image", IMAGE_TYPES, self._on_image)

    def disconnect(self) -> None:
        """Undo `connect`. No frame is being processed."""
        for subscription in self.topics.values():
            subscription.close()
        self.topics = {}
        self.images.clear()

    def watch(self) -> None:
        """Look for what is wrong, a few times a second while active."""
        for topic, subscription in self.topics.items():
            subscription.refresh()
            self.health.state(f"{topic} connection", subscription.mismatch, error=True)
        self.health.state("images", self._why_no_images())
        self.health.state("rate", self._why_behind())

    def tick(self) -> None:
        """Work in the executor's thread, a few times a second in any state."""

    def idle(self) -> None:
        """Work between frames, in the worker's thread."""

    def status_values(self) -> dict[str, str]:
        recent = list(self._recent)
        values = {"backend": self.backend, "images received": self._received, "images processed": self._processed}
        if recent:
            values["milliseconds per frame"] = round(1000 * sum(seconds for _, seconds in recent) / len(recent))
        return {key: str(value) for key, value in values.items()}

    def images_arrive(self) -> bool:
        return time.monotonic() - self._last_image_s < self.settings[NodeConfig].silence_s

    def subscribe(self, topic: str, types: Sequence[type], callback: Callable[[Any], None], depth: int = 1) -> None:
        reliability = self.settings[NodeConfig].reliability if topic in ("image", "depth") else "auto"

        def receive(message: Any) -> None:
            callback(message)
            self.images.wake()

        self.topics[topic] = MatchedSubscription(self, topic, types, receive, depth, reliability)

    @contextmanager
    def surviving(self, subject: str) -> Iterator[None]:
        """Report an error and carry on: no one message may end the node."""
        try:
            yield
        except Tp2mError as error:
            self.health.event(subject, str(error), error=True)
        except Exception as error:
            self.get_logger().error(traceback.format_exc(), throttle_duration_sec=30)
            self.health.event("internal error", f"Internal error in {subject}: {error!r}", error=True)

    def start(self) -> None:
        transitions = (self.trigger_configure, self.trigger_activate) if self.settings[NodeConfig].autostart else ()
        if not all(trigger() == TransitionCallbackReturn.SUCCESS for trigger in transitions):
            self.exit_status = 1

    def finish(self) -> None:
        """Stop for the process's end. A worker that is in a long call cannot be interrupted, and is left to it."""
        self._stopping.set()
        if self._worker is not None:
            self._worker.join(EXIT_WAIT_S)
        if self._worker is None or not self._worker.is_alive():
            self.on_deactivate(None)

    def destroy_node(self) -> None:
        # rclpy forgets this part, which keeps the node on the graph and its files in /dev/shm.
        self._state_machine.destroy_when_not_in_use()
        super().destroy_node()

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.health.clear()
        try:
            self.load()
        except Exception as error:  # rclpy would swallow it without a word.
            self._report_start_failure(error)
            return TransitionCallbackReturn.FAILURE
        self.settings.locked = True
        self._stopping.clear()
        self._worker = threading.Thread(target=self._work, name="worker", daemon=True)
        self._worker.start()
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        try:
            self.connect()
        except Exception as error:
            self._report_start_failure(error)
            self.disconnect()
            return TransitionCallbackReturn.FAILURE
        self._last_image_s = time.monotonic()
        self.active = True
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: LifecycleState | None) -> TransitionCallbackReturn:
        was_active, self.active = self.active, False
        if was_active:
            with self.busy:
                self.disconnect()
            self._recent.clear()
            self.health.clear()
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        if self._worker is not None:
            self._stopping.set()
            self._worker.join()
            self._worker, self.ready, self.backend = None, False, ""
            self.unload()
            gc.collect()  # The engines are held by cycles, and would pile up with each new configuration.
        self.settings.locked = False
        return TransitionCallbackReturn.SUCCESS

    def on_shutdown(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.on_deactivate(state)
        return self.on_cleanup(state)

    def _report_start_failure(self, error: Exception) -> None:
        if not isinstance(error, Tp2mError):
            self.get_logger().error(traceback.format_exc())
        self.health.state("start", f"Cannot start: {error}", error=True)

    def _on_image(self, image: Any) -> None:
        self._received += 1
        self._last_image_s = time.monotonic()
        self.images.put(image, self.hold_s())

    def _work(self) -> None:
        try:
            self.warm_up()
        except Exception as error:
            self._report_start_failure(error)
            self.exit_status = 1
            return
        self.ready = True
        self.get_logger().info(f"Ready, on the {self.backend} backend.")
        while not self._stopping.is_set():
            with self.surviving("frame"):
                self._step()

    def _step(self) -> None:
        item = self.next_item()
        self._started_s = time.monotonic()
        with self.busy:
            if not self.active:
                return
            if item is None:
                self.idle()
                return
            with self.surviving("frame"):
                self.process(item)
            self._processed += 1
            self._recent.append((self._received, time.monotonic() - self._started_s))

    def _watch(self) -> None:
        if self.active:
            self.watch()
        self.tick()

    def _publish_diagnostics(self) -> None:
        self.health.state("engines", self._why_waiting())
        self.health.state("speed", _why_slower(self.backend) if self.ready else None)
        self.health.publish("Running." if self.active else "Not active.", self.status_values())

    def _why_waiting(self) -> str | None:
        if self._worker is not None and not self.ready:
            return "Engines are loading. The first start builds them, which can take minutes."
        if self.busy.locked() and time.monotonic() - self._started_s > LONG_FRAME_S:
            return "One frame is taking long. The first image of a new shape builds a detector engine."
        return None

    def _why_no_images(self) -> str | None:
        limit_s, image = self.settings[NodeConfig].silence_s, self.topics["image"]
        if self.images_arrive():
            return None
        cause = "Its publisher is silent." if image.publisher_count else "Nothing publishes it: check the remapping."
        return f"No images on {image.name} for over {limit_s:g} s. {cause}"

    def _why_behind(self) -> str | None:
        recent = list(self._recent)
        if len(recent) < MIN_RATE_WINDOW or not self.images_arrive():
            return None
        share = (len(recent) - 1) / max(recent[-1][0] - recent[0][0], 1)
        if share >= BEHIND_SHARE:
            return None
        return f"Falling behind: {share:.0%} of the images are processed, always the newest."


@cache
def _why_slower(backend: str) -> str | None:
    try:
        driver_version()
        fastest = BACKENDS[0]
    except BackendError:
        fastest = next(name for name in BACKENDS if name not in GPU_BACKENDS and not why_unusable(name))
    if BACKENDS.index(backend) <= BACKENDS.index(fastest):
        return None
    return f"Running on {backend}, though this machine could run the faster {fastest}. Run `tp2m doctor`."
