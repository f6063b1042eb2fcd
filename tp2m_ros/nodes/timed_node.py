"""For `tp2m benchmark`: `perception_node`, printing for each frame how its time divides."""

import json
import sys
import time
from typing import Any
from unittest.mock import patch

from tp2m_ros.nodes.inputs import Joined
from tp2m_ros.nodes.perception import PerceptionNode
from tp2m_ros.nodes.process import run


class TimedNode(PerceptionNode):
    def process(self, item: Joined) -> None:
        update, tracker_s = self.tracker.update, 0.0

        def timed_update(*arguments: Any, **options: Any) -> Any:
            nonlocal tracker_s
            entered = time.perf_counter()
            tracks = update(*arguments, **options)
            tracker_s += time.perf_counter() - entered
            return tracks

        with patch.object(self.tracker, "update", timed_update):
            began = time.perf_counter()
            super().process(item)
            whole_s = time.perf_counter() - began
        print(json.dumps({"tracker_ms": 1000 * tracker_s, "share_ms": 1000 * (whole_s - tracker_s)}), flush=True)


if __name__ == "__main__":
    sys.exit(run(TimedNode))
