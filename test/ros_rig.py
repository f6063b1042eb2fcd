"""Nodes as separate processes on real DDS, and a node in the test's own process that plays the robot."""

import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from itertools import count
from pathlib import Path

import numpy as np
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.serialization import deserialize_message
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, Image
from simulated_world import CAMERA
from std_msgs.msg import Header

from tp2m_ros.io import messages
from tp2m_ros.io.messages_cdr import serialize

PATIENCE_S = 120
"""How long a test waits before it fails. No test asserts that anything is fast."""
FRAME_ID = "optical"
STAND_IN = [str(Path(__file__).with_name("stand_in_node.py"))]
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_domains = count(20 + _WORKER, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))


def executable(name):
    """Python's arguments for what an installed executable runs."""
    return ["-c", f"import sys; from tp2m_ros.nodes.{name} import main; sys.exit(main())"]


def header(stamp_s, frame_id=FRAME_ID):
    return Header(stamp=Time(nanoseconds=round(stamp_s * 1e9)).to_msg(), frame_id=frame_id)


def seconds(message):
    return messages.stamp_ns(message.header.stamp) / 1e9


def image(stamp_s, shade=128, camera=CAMERA):
    message = Image(header=header(stamp_s), width=camera.width, height=camera.height, encoding="mono8")
    message.step = camera.width
    message.data.frombytes(np.full(camera.width * camera.height, shade, np.uint8).tobytes())
    return message


def camera_info(camera=CAMERA):
    content = messages.camera_info(messages.header(0, FRAME_ID), camera)
    return deserialize_message(serialize("sensor_msgs/msg/CameraInfo", content), CameraInfo)


class Process:
    def __init__(self, command, log_path, environment):
        self._log_path = log_path
        with log_path.open("w") as log:
            self.popen = subprocess.Popen(command, stdout=log, stderr=subprocess.STDOUT, env=environment)

    @property
    def log(self):
        return self._log_path.read_text(errors="replace")

    def wait(self):
        return self.popen.wait(PATIENCE_S)

    def interrupt(self):
        """Ctrl-C, and the exit status."""
        self.popen.send_signal(signal.SIGINT)
        return self.wait()


class Rig:
    """Each rig has a DDS domain of its own, so that no test hears another's nodes."""

    def __init__(self, folder):
        self.folder, self.processes, self.received = folder, [], defaultdict(list)
        self._domain, self._context = next(_domains), rclpy.Context()
        rclpy.init(args=[], context=self._context, domain_id=self._domain)
        self.node = rclpy.create_node("rig", context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self.listen("/diagnostics", DiagnosticArray)

    def start(self, program, *ros_arguments, env=(), **parameters):
        settings = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
        command = [sys.executable, *program, "--ros-args", *ros_arguments, *settings]
        ros = {"ROS_DOMAIN_ID": str(self._domain), "ROS_LOG_DIR": str(self.folder), "HF_HUB_OFFLINE": "1"}
        log_path = self.folder / f"process-{len(self.processes)}.txt"
        self.processes.append(Process(command, log_path, {**os.environ, **ros, **dict(env)}))
        return self.processes[-1]

    def listen(self, topic, kind, qos=100):
        """The list that the topic's messages go into."""
        self.node.create_subscription(kind, topic, self.received[topic].append, qos)
        return self.received[topic]

    def until(self, condition, meanwhile=lambda: None, period_s=0.1, patience_s=PATIENCE_S):
        """Spin until `condition` gives something true, and return that."""
        deadline = time.monotonic() + patience_s
        while not (result := condition()):
            logs = "\n".join(each.log for each in self.processes)
            assert time.monotonic() < deadline, f"It never happened. The nodes logged:\n{logs}"
            alive = any(each.popen.poll() is None for each in self.processes)
            assert alive or condition(), f"Every node has ended:\n{logs}"
            meanwhile()
            self.spin(period_s)
        return result

    def spin(self, duration_s):
        end = time.monotonic() + duration_s
        while (left := end - time.monotonic()) > 0:
            self._executor.spin_once(left)

    def status(self):
        """The values of the latest diagnostics."""
        latest = self.received["/diagnostics"][-1:]
        return {each.key: each.value for array in latest for each in array.status[0].values}

    def call(self, service, kind, request=None, meanwhile=lambda: None):
        client = self.node.create_client(kind, service)
        self.until(client.service_is_ready)
        # A server may not yet know the client's reply topic, and then drops its reply.
        self.spin(0.4)
        future = client.call_async(request or kind.Request())
        self.until(future.done, meanwhile)
        self.node.destroy_client(client)
        return future.result()

    def set_parameter(self, name, value):
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return self.call("/perception_node/set_parameters", SetParameters, request).results[0]

    def close(self):
        for each in self.processes:
            each.popen.terminate()
        for each in self.processes:
            try:
                each.wait()
            finally:
                each.popen.kill()
        self._executor.shutdown()
        self.node.destroy_node()
        rclpy.shutdown(context=self._context)


class FakeCamera:
    """Publishes one more frame, a tenth of a second on, each time that it is called."""

    def __init__(self, rig, qos=5, kind=Image, namespace=""):
        self._node = rig.node
        self.images = rig.node.create_publisher(kind, f"{namespace}/image", qos)
        self.infos = rig.node.create_publisher(CameraInfo, f"{namespace}/camera_info", qos)
        self.stamp_s, self.info, self.make_image = 100.0, camera_info(), image

    def __call__(self):
        self.stamp_s = round(self.stamp_s + 0.1, 1)
        if self.info is not None:
            self.infos.publish(self.info)
        self.images.publish(self.make_image(self.stamp_s))

    def close(self):
        self._node.destroy_publisher(self.images)
        self._node.destroy_publisher(self.infos)
