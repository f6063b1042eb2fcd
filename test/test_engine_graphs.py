"""What can be proved without a GPU about the real networks on one."""

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from tp2m_ros.engines.tensorrt_plan import build_plans
from tp2m_ros.hub import DEFAULT_DETECTOR
from tp2m_ros.networks.detector_model import CANVASES, DetectorModel
from tp2m_ros.networks.model import Model
from tp2m_ros.paths import SHIPPED_MODEL

GRAPHS = {
    "detector": lambda: DetectorModel.open(DEFAULT_DETECTOR).graph(CANVASES[0]),
    "keypoints": lambda: Model.open(SHIPPED_MODEL).keypoint_graph(),
    "mesh": lambda: Model.open(SHIPPED_MODEL).mesh_graph(steps=5),
}
# Making a tensor of Python numbers, reading a tensor's value, and finding a shape from values.
WAITS_FOR_THE_GPU = {"lift_fresh", "_local_scalar_dense", "nonzero"}
# Less than any of the backbones' weights take.
SMALLEST_PLAN_BYTES = 30e6


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names = set()

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        self.names.add(operation.overloadpacket.__name__)
        return operation(*args, **kwargs or {})


@pytest.mark.parametrize("name", GRAPHS)
def test_tensorrt_builds_every_batch_size_ahead_of_time(name):
    trt = pytest.importorskip("tensorrt_rtx")
    graph = GRAPHS[name]()
    sizes = {batch_size: len(plan) for batch_size, plan in build_plans(trt, graph, "SM89")}
    assert tuple(sizes) == graph.batch_sizes
    assert min(sizes.values()) > SMALLEST_PLAN_BYTES


@pytest.mark.parametrize("name", GRAPHS)
def test_nothing_would_break_a_cuda_graphs_capture(name):
    graph = GRAPHS[name]()
    module, inputs = graph.load().eval(), [torch.tensor(array) for array in graph.example(1)]
    with torch.no_grad(), Operations() as operations:
        module(*inputs)
    assert "convolution" in operations.names
    assert not operations.names & WAITS_FOR_THE_GPU
