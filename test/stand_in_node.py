"""`perception_node` with a stand-in for the networks: one chair, in any image that is not black."""

import os
import sys
import time
import weakref
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from simulated_world import SimulatedStages, thing

from tp2m_ros.categories import shipped_categories
from tp2m_ros.config import PipelineConfig
from tp2m_ros.engines.backends import choose_backend
from tp2m_ros.io.overlay import draw_overlay
from tp2m_ros.nodes import outputs
from tp2m_ros.nodes.perception import PerceptionNode
from tp2m_ros.nodes.process import run


class StandInPipeline(SimulatedStages):
    """STAND_IN_FRAME_S and STAND_IN_BUILD_S make it slow, and STAND_IN_DEAF_S gives it a start that swallows errors."""

    def __init__(self, **settings):
        super().__init__([thing("chair", 0, 0)], noise=0)
        print("starting", flush=True)
        with suppress(BaseException):
            time.sleep(float(os.environ.get("STAND_IN_DEAF_S", 0)))
        weakref.finalize(self, print, "let go", flush=True)
        self.config = PipelineConfig(**settings)
        self.backend = choose_backend(self.config.backend)
        self.categories = shipped_categories()
        self.model = SimpleNamespace(categories=self.categories.values())
        self.reconstructor = SimpleNamespace(prepare=lambda steps: None)

    def warm_up(self, detector, meshes):
        time.sleep(float(os.environ.get("STAND_IN_BUILD_S", 0)))

    def detect(self, rgb):
        return super().detect(rgb) if rgb.any() else []

    def locate(self, frame, detections, min_score):
        time.sleep(float(os.environ.get("STAND_IN_FRAME_S", 0)))
        found = super().locate(frame, detections[: self.config.max_objects]) if frame.rgb.any() else []
        return [each for each in found if each.score >= min_score]

    def reconstruct(self, frame, obj):
        print("made a mesh", flush=True)
        return super().reconstruct(frame, obj)


def draw_when_let(*arguments):
    """Waits for the file that STAND_IN_OVERLAY_GATE names."""
    print("drawing", flush=True)
    while not Path(os.environ["STAND_IN_OVERLAY_GATE"]).exists():
        time.sleep(0.05)
    return draw_overlay(*arguments)


if __name__ == "__main__":
    if "STAND_IN_OVERLAY_GATE" in os.environ:
        outputs.draw_overlay = draw_when_let
    sys.exit(run(partial(PerceptionNode, StandInPipeline)))
