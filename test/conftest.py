"""Tests marked `ros` run only where their traffic cannot reach a network."""

import os
import socket
from contextlib import closing

import pytest


def pytest_runtest_setup(item):
    isolated = [name for _, name in socket.if_nameindex()] == ["lo"] or os.environ.get("ROS_LOCALHOST_ONLY") == "1"
    if item.get_closest_marker("ros") and not isolated:
        pytest.skip("starts ROS nodes: run it under scripts/loopback-only")


@pytest.fixture
def rig(tmp_path):
    from ros_rig import Rig

    with closing(Rig(tmp_path)) as rig:
        yield rig
    for process in rig.processes:
        assert "Internal error" not in process.log
