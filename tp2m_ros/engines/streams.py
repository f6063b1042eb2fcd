"""A queue of work on the GPU, and the memory that it copies to and from. Use them within `driver.on_gpu`."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import byref, c_size_t, c_ulonglong, c_void_p
from functools import partial
from itertools import accumulate

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.engines.driver import call, handle, release_with

# TensorRT wants each tensor's address to be a multiple of this.
ALIGNMENT_BYTES = 256
_NON_BLOCKING = 1
# Other threads may be running their engines, and this one's garbage may be freed, which stricter modes take for errors.
_RELAXED_CAPTURE = 2

Launch = Callable[[], None]
"""Queues some work on a stream."""


class Stream:
    def __init__(self) -> None:
        self.handle = handle("cuStreamCreate", _NON_BLOCKING)
        self.address = self.handle.value or 0
        release_with(self, "cuStreamDestroy_v2", self.handle)

    def wait(self) -> None:
        call("cuStreamSynchronize", self.handle)

    def captured(self, launch: Launch) -> Launch:
        """The same work as one CUDA graph."""
        graph = c_void_p()
        call("cuStreamBeginCapture_v2", self.handle, _RELAXED_CAPTURE)
        try:
            launch()
        finally:
            call("cuStreamEndCapture", self.handle, byref(graph))
            release_with(self, "cuGraphDestroy", graph)
        ready = handle("cuGraphInstantiateWithFlags", graph, c_ulonglong(0))
        release_with(self, "cuGraphExecDestroy", ready)
        return partial(call, "cuGraphLaunch", ready, self.handle)


class Staging:
    """Arrays packed into one pinned buffer and its twin on the GPU, so that a single copy moves them all."""

    def __init__(self, templates: Sequence[Array], stream: Stream) -> None:
        """Only the templates' shapes and types matter."""
        sizes = [-(-template.nbytes // ALIGNMENT_BYTES) * ALIGNMENT_BYTES for template in templates]
        *starts, total = accumulate(sizes, initial=0)
        self._size, self._stream = c_size_t(total), stream
        self._host = handle("cuMemAllocHost_v2", self._size)
        pinned = (ctypes.c_uint8 * total).from_address(self._host.value or 0)
        release_with(pinned, "cuMemFreeHost", self._host)
        self._device = handle("cuMemAlloc_v2", self._size)
        release_with(self, "cuMemFree_v2", self._device)
        self.arrays: list[Array] = [
            np.ndarray(template.shape, template.dtype, memoryview(pinned), start)
            for start, template in zip(starts, templates, strict=True)
        ]
        self.addresses = [(self._device.value or 0) + start for start in starts]
        """Of each array's twin on the GPU."""

    def upload(self, arrays: Sequence[Array]) -> None:
        """Fills the first rows. The others are the padding, and keep what they held."""
        for staged, array in zip(self.arrays, arrays, strict=True):
            staged[: len(array)] = array
        call("cuMemcpyHtoDAsync_v2", self._device, self._host, self._size, self._stream.handle)

    def download(self) -> None:
        """`arrays` hold the result once the stream has caught up."""
        call("cuMemcpyDtoHAsync_v2", self._host, self._device, self._size, self._stream.handle)
