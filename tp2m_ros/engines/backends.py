"""Choosing a backend, and loading a graph on it. A backend's libraries are imported only when it is tried."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from tp2m_ros.engines.agreement import check_agreement
from tp2m_ros.engines.cache import cached
from tp2m_ros.engines.driver import driver_version
from tp2m_ros.engines.engine import CompiledEngine, Engine
from tp2m_ros.engines.probe import PROBE
from tp2m_ros.errors import BackendError, InputError
from tp2m_ros.networks.graph import Graph

AUTO = "auto"
ENGINE_CLASSES = {
    "tensorrt": "tp2m_ros.engines.tensor_rt:TensorRtEngine",
    "cuda": "tp2m_ros.engines.cuda:CudaEngine",
    "openvino": "tp2m_ros.engines.open_vino:OpenVinoEngine",
    "onnxruntime": "tp2m_ros.engines.onnx_runtime:OnnxRuntimeEngine",
    "torch": "tp2m_ros.engines.eager:EagerEngine",
}
BACKENDS = tuple(name for name in ENGINE_CLASSES if name != "openvino" or find_spec(name))
"""What "auto" tries, fastest first. OpenVINO is installed only on x86_64."""
GPU_BACKENDS = ("tensorrt", "cuda")

logger = logging.getLogger(__name__)
# Neither torch's exporter nor a CUDA graph's capture can run beside another. A CPU's cached engines may load at once.
_loading = threading.Lock()


@cache
def choose_backend(name: str) -> str:
    """The named backend if it runs here, else a BackendError. "auto" is the fastest that runs."""
    if name == AUTO:
        return _fastest()
    if name not in ENGINE_CLASSES:
        raise BackendError(f"There is no backend {name!r}. Choose from {', '.join((AUTO, *ENGINE_CLASSES))}.")
    if reason := why_unusable(name):
        raise BackendError(f"The {name} backend cannot run here: {reason}.")
    return name


@cache
def why_unusable(backend: str) -> str | None:
    """What keeps a backend from running on this machine, or None if nothing does."""
    try:
        with _as_backend_error():
            if backend in GPU_BACKENDS:
                driver_version()
                _load(PROBE, backend)
            else:
                resolve_name(ENGINE_CLASSES[backend]).environment()
    except BackendError as error:
        return str(error)
    return None


def load_engine(graph: Graph, backend: str) -> Engine:
    """The graph's engine from the cache; on first use it is built, and compared with torch.

    With "auto", a backend that fails at this graph gives way to the next fastest.
    """
    chosen = choose_backend(backend)
    candidates = BACKENDS[BACKENDS.index(chosen) :] if backend == AUTO else (chosen,)
    for name in candidates:
        try:
            return _load(graph, name)
        except BackendError as error:
            failure = BackendError(f"The {graph.name} network cannot run on {name}: {error}.")
            failure.__cause__ = error
            if name != candidates[-1]:
                logger.warning("%s Trying a slower backend.", failure)
    raise failure


def _fastest() -> str:
    passed_over: list[str] = []
    for name in BACKENDS:
        reason = why_unusable(name)
        if reason is None:
            logger.info("Backend: %s.%s", name, "".join(passed_over))
            return name
        passed_over.append(f" Not {name}: {reason}.")
    raise BackendError(f"No backend can run here.{''.join(passed_over)}")


def _load(graph: Graph, backend: str) -> Engine:
    with _loading, _as_backend_error():
        kind = resolve_name(ENGINE_CLASSES[backend])
        if not issubclass(kind, CompiledEngine):
            return kind(graph)
        identity = {"network": graph.fingerprint, "signature": _signature(graph), **kind.environment()}

    def build(folder: Path) -> Engine:
        with _loading:
            return _build(kind, graph, folder)

    def load(folder: Path) -> Engine:
        with _loading if backend in GPU_BACKENDS else nullcontext(), _as_backend_error():
            return kind(graph, folder)

    with _as_backend_error():
        return cached(f"{graph.name}-{backend}", identity, build, load)


def _signature(graph: Graph) -> str:
    inputs = [
        f"{name} {array.dtype}{array.shape[1:]}" for name, array in zip(graph.inputs, graph.example(1), strict=True)
    ]
    return f"{', '.join(inputs)} -> {', '.join(graph.outputs)}; batches {graph.batch_sizes}"


def _build(kind: type[CompiledEngine], graph: Graph, folder: Path) -> Engine:
    from tp2m_ros.engines.eager import EagerEngine

    logger.info("Building the %s engine for %s. This happens once, and can take minutes.", graph.name, kind.backend)
    started = time.monotonic()
    loaded_once = replace(graph, load=cache(graph.load))
    kind.build(loaded_once, folder)
    engine = kind(loaded_once, folder)
    # On the CPU, float32 is exact, and the reference takes none of the GPU's memory.
    reference = EagerEngine(loaded_once, device="cpu")
    for batch_size in graph.batch_sizes:
        example = graph.example(batch_size)
        check_agreement(graph.outputs, engine(*example), reference(*example), kind.tolerance)
    # Lets go of the float32 module.
    engine.graph = graph
    logger.info("Built the %s engine in %.0f s; it agrees with torch.", graph.name, time.monotonic() - started)
    return engine


@contextmanager
def _as_backend_error() -> Iterator[None]:
    """The libraries fail with many types of their own, which share no base but Exception."""
    try:
        yield
    except (BackendError, InputError):
        raise
    except Exception as error:
        raise BackendError(f"{type(error).__name__}: {error}") from error
