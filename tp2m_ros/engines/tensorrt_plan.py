"""From ONNX to a TensorRT plan, with TensorRT 10.3 and later or with TensorRT-RTX."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from tp2m_ros.errors import BackendError
from tp2m_ros.networks.graph import Graph

# The last is TensorRT-RTX without the thin package that only renames it.
LIBRARIES = ("tensorrt", "tensorrt_rtx", "tensorrt_rtx_bindings")
# The builder would otherwise try kernels that need all of the GPU's memory, which a Jetson shares with the system.
WORKSPACE_BYTES = 1 << 30


@cache
def find_tensorrt() -> ModuleType:
    failures = []
    for name in LIBRARIES:
        try:
            return import_module(name)
        except ImportError as error:
            failures.append(str(error))
    raise BackendError(f"neither tensorrt nor tensorrt_rtx can be imported ({'; '.join(failures)})")


def is_rtx(trt: ModuleType) -> bool:
    return trt.__name__.startswith("tensorrt_rtx")


@cache
def tensorrt_logger(trt: ModuleType) -> Any:
    """TensorRT keeps the first logger that it is given, for the life of the process."""
    return trt.Logger(trt.Logger.ERROR)


def build_plans(trt: ModuleType, graph: Graph, capability: str = "CURRENT") -> Iterator[tuple[int, bytes]]:
    """A half-precision plan for each batch size. TensorRT-RTX needs no GPU for a named capability, such as "SM89"."""
    import torch

    from tp2m_ros.engines.export import export_onnx, fix_batch_size

    model = export_onnx(graph, torch.float16)
    for batch_size in graph.batch_sizes:
        fix_batch_size(model, batch_size)
        yield batch_size, _build_plan(trt, model.SerializeToString(), capability)


def _build_plan(trt: ModuleType, onnx_model: bytes, capability: str) -> bytes:
    builder = trt.Builder(tensorrt_logger(trt))
    # The types are the ONNX graph's own. TensorRT 11 has no other way to ask for half precision.
    network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
    parser = trt.OnnxParser(network, tensorrt_logger(trt))
    if not parser.parse(onnx_model):
        errors = "; ".join(str(parser.get_error(index)) for index in range(parser.num_errors))
        raise BackendError(f"TensorRT cannot read the network: {errors}")
    config = builder.create_builder_config()
    config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, WORKSPACE_BYTES)
    # What a network keeps in float32 needs all of its digits, and TF32 has no more than a half.
    config.clear_flag(trt.BuilderFlag.TF32)
    if is_rtx(trt):
        config.num_compute_capabilities = 1
        config.set_compute_capability(getattr(trt.ComputeCapability, capability), 0)
    plan = builder.build_serialized_network(network, config)
    if plan is None:
        raise BackendError("TensorRT could not build the network, and has printed why")
    return bytes(plan)
