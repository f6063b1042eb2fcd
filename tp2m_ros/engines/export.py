"""From a graph's torch module to ONNX."""

import copy
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import torch
from torch import nn

from tp2m_ros.networks.graph import Graph

if TYPE_CHECKING:
    from onnx import ModelProto

# TensorRT is reported to compute opset 20's GridSample wrongly.
OPSET = 18
# torch.export takes a size of 1 for a constant.
TRACED_BATCH = 2
EXPORTER_LOGGERS = ("torch.onnx", "onnxscript", "onnx_ir")


def with_parameters_in(dtype: torch.dtype, module: nn.Module) -> nn.Module:
    """A copy for inference. Unlike `Module.half`, it leaves buffers alone: they hold what must stay in float32."""
    module = copy.deepcopy(module).eval().requires_grad_(False)
    for parameter in module.parameters():
        parameter.data = parameter.data.to(dtype)
    return module


def export_onnx(graph: Graph, dtype: torch.dtype) -> "ModelProto":
    """One model for all batch sizes, since tracing is the slowest part of a build."""
    batched = max(graph.batch_sizes) > 1
    example = tuple(torch.tensor(array) for array in graph.example(TRACED_BATCH if batched else 1))
    module = with_parameters_in(dtype, graph.load())
    with _quiet_exporter():
        program = torch.onnx.export(
            module,
            example,
            input_names=list(graph.inputs),
            output_names=list(graph.outputs),
            dynamic_shapes=tuple({0: torch.export.Dim.DYNAMIC} for _ in example) if batched else None,
            opset_version=OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    return program.model_proto


def fix_batch_size(model: "ModelProto", batch_size: int) -> None:
    """Makes every shape static, in place."""
    for value in (*model.graph.input, *model.graph.output):
        value.type.tensor_type.shape.dim[0].dim_value = batch_size
    del model.graph.value_info[:]


@contextmanager
def _quiet_exporter() -> Iterator[None]:
    """The exporter narrates each pass, and warns of its own deprecations and of torchvision's absence."""
    levels = {logger: logger.level for logger in map(logging.getLogger, EXPORTER_LOGGERS)}
    try:
        for logger in levels:
            logger.setLevel(logging.ERROR)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
