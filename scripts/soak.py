"""Feeds `perception_node` faster than it can process, and prints its memory and latency for each minute.

Usage: scripts/loopback-only python scripts/soak.py [--minutes 30] [--rate-hz 30] [--stand-in]
"""

import argparse
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))  # the tests' rig starts and feeds the node

from cv_bridge import CvBridge
from ros_rig import STAND_IN, FakeCamera, Process, Rig, camera_info, executable, header, image, seconds
from vision_msgs.msg import Detection3DArray
from visualization_msgs.msg import MarkerArray

from tp2m_ros.geometry.camera import Camera
from tp2m_ros.io.images import read_photo
from tp2m_ros.paths import DEMO_CALIBRATION, DEMO_PHOTO

BUILD_PATIENCE_S = 1800
STAND_IN_FRAME_S = "0.5"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--rate-hz", type=float, default=30)
    parser.add_argument("--stand-in", action="store_true", help="In the networks' place, sleep for half a second.")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        rig = Rig(Path(folder))
        try:
            program = STAND_IN if args.stand_in else executable("perception")
            node = rig.start(program, env={"STAND_IN_FRAME_S": STAND_IN_FRAME_S})
            soak(rig, node, sender(rig, args.stand_in), args.minutes, args.rate_hz)
            return int(node.interrupt())
        finally:
            rig.close()


def sender(rig: Rig, stand_in: bool) -> Callable[[], None]:
    """Publishes the same image at each call, stamped now."""
    camera, message = FakeCamera(rig), image(0)
    if not stand_in:
        camera.info = camera_info(Camera.from_yaml(DEMO_CALIBRATION))
        message = CvBridge().cv2_to_imgmsg(read_photo(DEMO_PHOTO), "rgb8")

    def send() -> None:
        message.header = header(time.time())
        camera.infos.publish(camera.info)
        camera.images.publish(message)

    return send


def soak(rig: Rig, node: Process, send: Callable[[], None], minutes: int, rate_hz: float) -> None:
    latencies_s: list[float] = []
    rig.node.create_subscription(
        Detection3DArray, "/perception_node/objects", lambda it: latencies_s.append(time.time() - seconds(it)), 10
    )
    for topic in ("meshes", "wireframes"):  # the node makes only what is read
        rig.node.create_subscription(MarkerArray, f"/perception_node/{topic}", lambda _: None, 10, raw=True)
    rig.until(lambda: "Ready" in node.log, patience_s=BUILD_PATIENCE_S)
    rig.until(lambda: latencies_s, send, patience_s=BUILD_PATIENCE_S)

    print("| Minute | Sent | Processed | Memory (MB) | Median latency (s) | Longest (s) |\n" + "|---" * 6 + "|")
    for minute in range(1, minutes + 1):
        latencies_s.clear()
        rig.received.get("/diagnostics", []).clear()
        sent, end_s = 0, time.monotonic() + 60
        while time.monotonic() < end_s:
            send()
            rig.spin(1 / rate_hz)
            sent += 1
        if not latencies_s:
            sys.exit(f"No result came in minute {minute}. The node logged:\n{node.log}")
        figures = f"{resident_mb(node.popen.pid):.0f} | {median(latencies_s):.2f} | {max(latencies_s):.2f}"
        print(f"| {minute} | {sent} | {len(latencies_s)} | {figures} |", flush=True)


def resident_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


if __name__ == "__main__":
    sys.exit(main())
