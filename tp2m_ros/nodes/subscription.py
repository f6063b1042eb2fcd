"""A subscription that fits itself to whoever publishes."""

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks


class MatchedSubscription:
    """Takes its publishers' message type and QoS, and follows them when a camera restarts with others.

    No fixed QoS would do: a reliable subscriber hears no best-effort camera, and a best-effort one loses many large
    images and every latched message.
    """

    def __init__(
        self,
        node: Node,
        topic: str,
        types: Sequence[type],
        callback: Callable[[Any], None],
        depth: int = 1,
        reliability: str = "auto",
    ) -> None:
        self.name = node.resolve_topic_name(topic)
        self.publisher_count = 0
        self.mismatch: str | None = None
        """Why a publisher cannot be heard."""
        self._node, self._topic, self._callback, self._depth = node, topic, callback, depth
        self._types = {f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}": kind for kind in types}
        self._reliability = reliability
        self._wanted = (types[0], reliability != "best_effort", False)
        self._subscription: Subscription | None = None
        self.refresh()

    def refresh(self) -> None:
        """Look at the publishers again. Call it from the executor's thread."""
        publishers = self._node.get_publishers_info_by_topic(self._topic)
        self.publisher_count, self.mismatch = len(publishers), None
        usable = [each for each in publishers if each.topic_type in self._types]
        if publishers and not usable:
            self.mismatch = f"{self.name} carries {publishers[0].topic_type}, not {' or '.join(self._types)}."
        if usable and (wanted := self._fit(usable)) != self._wanted:
            self._wanted = wanted
            self.close()
        if self._subscription is None:
            self._subscribe(*self._wanted)

    def close(self) -> None:
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None

    def _fit(self, publishers: list[Any]) -> tuple[type, bool, bool]:
        """The message type, and whether to be reliable and to ask for latched messages."""
        all_reliable = all(each.qos_profile.reliability == ReliabilityPolicy.RELIABLE for each in publishers)
        all_latched = all(each.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for each in publishers)
        if self._reliability == "reliable" and not all_reliable:
            self.mismatch = f"QoS mismatch: {self.name} is published best-effort. Set reliability to auto."
        reliable = all_reliable if self._reliability == "auto" else self._reliability == "reliable"
        return self._types[publishers[0].topic_type], reliable, all_latched

    def _subscribe(self, kind: type, reliable: bool, latched: bool) -> None:
        qos = QoSProfile(
            depth=self._depth,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
        # rclpy would warn of a mismatch that the next refresh mends.
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscription = self._node.create_subscription(
            kind, self._topic, self._callback, qos, event_callbacks=quiet
        )
