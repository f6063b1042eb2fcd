"""Asks NVIDIA's driver directly, which takes milliseconds where importing torch takes seconds."""

import ctypes

from tp2m_ros.errors import BackendError

DRIVER_LIBRARY = "libcuda.so.1"


def driver_version() -> int:
    """The CUDA version that the driver supports, such as 12060. Raises a BackendError if there is no GPU to drive."""
    try:
        driver = ctypes.CDLL(DRIVER_LIBRARY)
    except OSError as error:
        raise BackendError("there is no NVIDIA driver") from error
    version = ctypes.c_int()
    if status := driver.cuInit(0) or driver.cuDriverGetVersion(ctypes.byref(version)):
        raise BackendError(f"the NVIDIA driver finds no usable GPU (CUDA error {status})")
    return version.value
