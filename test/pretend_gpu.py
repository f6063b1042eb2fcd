"""The CPU in place of NVIDIA's driver, and ONNX Runtime in place of TensorRT's runtime."""

import ctypes
from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np

from tp2m_ros.engines import driver, tensor_rt, tensorrt_plan
from tp2m_ros.engines.onnx_runtime import onnxruntime

ELEMENTS = {"tensor(uint8)": np.uint8, "tensor(float)": np.float32}
OUT_OF_MEMORY, NO_CONTEXT = 2, 201


def array_at(address, shape, dtype):
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer((ctypes.c_uint8 * size).from_address(address), dtype).reshape(shape)


class PretendDriver:
    """Like the real one, it does a stream's work only later, and refuses a thread that has no context."""

    def __init__(self):
        self.held, self.depth, self.full, self.graphs_launched = {}, 0, False, 0

    def __getattr__(self, name):
        def function(*arguments):
            if not self.depth and name not in ("cuDeviceGet", "cuDevicePrimaryCtxRetain", "cuCtxPushCurrent_v2"):
                return NO_CONTEXT
            plain = [getattr(each, "_obj", getattr(each, "value", each)) for each in arguments]
            return getattr(type(self), f"_{name.removeprefix('cu').removesuffix('_v2')}")(self, *plain)

        return function

    def queue(self, stream, work):
        self.held[stream].append(work)

    def _hold(self, result, thing, address=None):
        result.value = address or id(thing)
        self.held[result.value] = thing

    def _release(self, resource):
        del self.held[resource]

    def _ignore(self, *arguments):
        pass

    def _allocate(self, result, size):
        if self.full:
            return OUT_OF_MEMORY
        memory = np.full(size, 255, np.uint8)
        return self._hold(result, memory, memory.ctypes.data)

    def _copy(self, target, source, size, stream):
        self.queue(stream, partial(ctypes.memmove, target, source, size))

    _DeviceGet = _DevicePrimaryCtxRetain = _StreamBeginCapture = _ignore
    _MemFree = _MemFreeHost = _StreamDestroy = _GraphDestroy = _GraphExecDestroy = _release
    _MemAlloc = _MemAllocHost = _allocate
    _MemcpyHtoDAsync = _MemcpyDtoHAsync = _copy

    def _GetErrorName(self, status, result):
        result.value = {OUT_OF_MEMORY: b"CUDA_ERROR_OUT_OF_MEMORY"}[status]

    def _CtxPushCurrent(self, context):
        self.depth += 1

    def _CtxPopCurrent(self, result):
        self.depth -= 1

    def _StreamCreate(self, result, flags):
        self._hold(result, [])

    def _StreamSynchronize(self, stream):
        while self.held[stream]:
            self.held[stream].pop(0)()

    def _StreamEndCapture(self, stream, result):
        self._hold(result, list(self.held[stream]))
        self.held[stream].clear()

    def _GraphInstantiateWithFlags(self, result, graph, flags):
        self._hold(result, list(self.held[graph]))

    def _GraphLaunch(self, graph, stream):
        self.graphs_launched += 1
        self.held[stream] += self.held[graph]


class PretendPlan:
    """An engine and its context in one. Like TensorRT, it knows tensors only by name and address."""

    def __init__(self, gpu, onnx_model):
        self.gpu, self.session = gpu, onnxruntime.InferenceSession(onnx_model)
        self.tensors = {tensor.name: tensor for tensor in self.session.get_inputs() + self.session.get_outputs()}
        self.memory = {}

    def create_execution_context(self):
        return self

    def get_tensor_shape(self, name):
        return self.tensors[name].shape

    def set_tensor_address(self, name, address):
        self.memory[name] = array_at(address, self.get_tensor_shape(name), ELEMENTS[self.tensors[name].type])

    def execute_async_v3(self, stream):
        self.gpu.queue(stream, self._run)
        return True

    def _run(self):
        inputs = {tensor.name: self.memory[tensor.name] for tensor in self.session.get_inputs()}
        for tensor, output in zip(self.session.get_outputs(), self.session.run(None, inputs), strict=True):
            self.memory[tensor.name][:] = output


def pretend_gpu(monkeypatch):
    """Returns the driver, with TensorRT's runtime as its `runtime`."""
    gpu = PretendDriver()
    gpu.runtime = SimpleNamespace(deserialize_cuda_engine=partial(PretendPlan, gpu))
    library = Mock(__name__="tensorrt", Runtime=lambda logger: gpu.runtime)
    monkeypatch.setattr(driver, "_library", lambda: gpu)
    monkeypatch.setattr(driver, "_context", driver._context.__wrapped__)
    monkeypatch.setattr(tensor_rt, "find_tensorrt", lambda: library)
    monkeypatch.setattr(tensorrt_plan, "_build_plan", lambda trt, onnx_model, capability: onnx_model)
    return gpu
