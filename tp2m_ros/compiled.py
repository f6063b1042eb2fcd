"""How the loops that run on every frame are compiled.

Numba's cache notices a change only in a function's own file, so a compiled function calls none from another file.
"""

from numba import njit

# All of `fastmath` but its promise that no value is NaN or infinite, on which no bound of an index may rest.
_REORDERING = {"reassoc", "contract", "arcp", "nsz", "afn"}

compiled = njit(cache=True, nogil=True, fastmath=_REORDERING, error_model="numpy")
"""Division by zero gives infinity, as in numpy."""
inlined = njit(cache=True, nogil=True, fastmath=_REORDERING, error_model="numpy", forceinline=True)
"""For the helpers of an inner loop, where a call would cost more than the work."""
