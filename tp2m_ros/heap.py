"""The C library's heap, for the package's own processes. A program that only imports the package is left alone."""

import ctypes

# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
# The most that glibc allows, and enough for a 4K image.
_LARGEST_REUSED_BYTES = 32 * 2**20
_MOST_SPARE_BYTES = 4 * _LARGEST_REUSED_BYTES


def reuse_image_memory() -> None:
    """By default each copy of an image is given back to the kernel, and the next one faults in page by page."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_M_MMAP_THRESHOLD, _LARGEST_REUSED_BYTES)
    mallopt(_M_TRIM_THRESHOLD, _MOST_SPARE_BYTES)
