"""Calls NVIDIA's driver directly, which takes milliseconds where importing torch takes seconds.

Names and constants are those of `cuda.h`, in which a handle or an address is one pointer wide.
"""

import ctypes
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import byref, c_char_p, c_int, c_void_p
from functools import cache
from typing import Any

from tp2m_ros.errors import BackendError

DRIVER_LIBRARY = "libcuda.so.1"
_CAPABILITY_ATTRIBUTES = (75, 76)
_LONGEST_NAME = 256


@cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(DRIVER_LIBRARY)
    except OSError as error:
        raise BackendError("there is no NVIDIA driver") from error
    if status := library.cuInit(0):
        raise BackendError(f"the NVIDIA driver finds no usable GPU (CUDA error {status})")
    return library


def call(function: str, *arguments: Any) -> None:
    """A plain `int` goes as a C int, so sizes and addresses must come as ctypes."""
    if status := getattr(_library(), function)(*arguments):
        name = c_char_p()
        _library().cuGetErrorName(status, byref(name))
        raise BackendError(f"{function} failed with {name.value.decode() if name.value else status}")


def handle(function: str, *arguments: Any) -> c_void_p:
    """What the function writes to its first parameter."""
    result = c_void_p()
    call(function, byref(result), *arguments)
    return result


def driver_version() -> int:
    """The CUDA version that the driver supports, such as 12060. Raises a BackendError if there is no GPU to drive."""
    return _number("cuDriverGetVersion")


def describe_gpu() -> dict[str, str]:
    name = ctypes.create_string_buffer(_LONGEST_NAME)
    call("cuDeviceGetName", name, len(name), _device())
    capability = ".".join(str(_number("cuDeviceGetAttribute", part, _device())) for part in _CAPABILITY_ATTRIBUTES)
    return {"gpu": name.value.decode(), "capability": capability, "driver": str(driver_version())}


@contextmanager
def on_gpu() -> Iterator[None]:
    """Directs this thread's calls to the first GPU, in the context that torch and TensorRT use too."""
    call("cuCtxPushCurrent_v2", _context())
    try:
        yield
    finally:
        handle("cuCtxPopCurrent_v2")


def release_with(owner: object, function: str, resource: c_void_p) -> None:
    """Calls the function on the resource once its owner is gone. At exit, the driver releases everything itself."""
    weakref.finalize(owner, _release, function, resource).atexit = False


def _release(function: str, resource: c_void_p) -> None:
    # After a fault on the GPU every call fails, and the one that met it has raised already.
    with suppress(BackendError), on_gpu():
        call(function, resource)


def _number(function: str, *arguments: Any) -> int:
    result = c_int()
    call(function, byref(result), *arguments)
    return result.value


def _device() -> int:
    return _number("cuDeviceGet", 0)


@cache
def _context() -> c_void_p:
    return handle("cuDevicePrimaryCtxRetain", _device())
