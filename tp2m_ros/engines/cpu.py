"""What the CPU backends share."""

import os
from dataclasses import replace
from pathlib import Path

from tp2m_ros.engines.engine import CompiledEngine
from tp2m_ros.networks.graph import Graph


class CpuEngine(CompiledEngine):
    """Is built for one row. A row keeps a few cores busy, so a batch would only take more memory."""

    def __init__(self, graph: Graph, folder: Path) -> None:
        super().__init__(graph, folder)
        self._most_rows = 1


def one_row_onnx(graph: Graph, dtype_name: str) -> bytes:
    """Takes the name of torch's type, so that only a build imports torch."""
    import torch

    from tp2m_ros.engines.export import export_onnx

    return export_onnx(replace(graph, batch_sizes=(1,)), getattr(torch, dtype_name)).SerializeToString()


def thread_count() -> int:
    """`OMP_NUM_THREADS`, as torch has it, or else the cores that this process may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdigit() else len(os.sched_getaffinity(0))
