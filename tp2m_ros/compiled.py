"""How the loops that run on every frame are compiled and cached. They divide by zero as numpy does.

Numba builds the functions and constants that a function uses into its code, but notices changes only in the function's
own file. It names a cache entry after `__qualname__`, so a digest of all that the file imports is made part of that.
"""

import ast
import hashlib
import logging
from collections import deque
from collections.abc import Callable
from functools import cache
from inspect import getfile, signature
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, TypeVar, cast

from numba import njit, types

from tp2m_ros.arrays import Array

# What a `kernel` may take, besides floats, integers and booleans. Any layout will do, but it must be writable.
Vector = Annotated[Array, types.float64[:]]
Matrix = Annotated[Array, types.float64[:, :]]
Matrices = Annotated[Array, types.float64[:, :, :]]
Mask = Annotated[Array, types.boolean[:, :]]

_SCALARS = {float: types.float64, int: types.int64, bool: types.boolean}
# All of `fastmath` but its promise that no value is NaN or infinite, on which no bound of an index may rest.
_REORDERING = {"reassoc", "contract", "arcp", "nsz", "afn"}
_IMPORT_ROOT = Path(__file__).parents[1]
_DIGEST_LENGTH = 12

logger = logging.getLogger(__name__)
_Function = TypeVar("_Function", bound=Callable[..., Any])
_unloaded: deque[Any] = deque()
_loading = Lock()


def compiled(function: _Function) -> _Function:
    """Compiled at its first call with each set of types."""
    return _jitted(function, nogil=True, fastmath=_REORDERING)


def inlined(function: _Function) -> _Function:
    """For the helpers of an inner loop, where a call would cost more than the work."""
    return _jitted(function, nogil=True, fastmath=_REORDERING, forceinline=True)


def kernel(function: _Function) -> _Function:
    """For small arrays of many layouts: `load_kernels` compiles it once for all, as it is annotated."""
    jitted = _jitted(function, fastmath=False)
    _unloaded.append(jitted)
    return jitted


def load_kernels() -> None:
    """Compile them all, or read them from the cache. To wait for one between two frames would lose the tracks."""
    with _loading:
        while _unloaded:
            each = _unloaded[0]
            annotations = [parameter.annotation for parameter in signature(each.py_func).parameters.values()]
            each.compile(tuple(_SCALARS.get(kind) or kind.__metadata__[0] for kind in annotations))
            _unloaded.popleft().disable_compile()


def _jitted(function: _Function, **options: Any) -> _Function:
    function.__qualname__ += f"_{_digest(Path(getfile(function)))}"
    jitted = njit(error_model="numpy", **options)(function)
    try:
        jitted.enable_caching()
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        _warn_of_no_cache()
    return cast(_Function, jitted)


@cache
def _warn_of_no_cache() -> None:
    logger.warning("Compiled code cannot be kept, so every start is slow. Set NUMBA_CACHE_DIR to a writable folder.")


@cache
def _digest(source: Path) -> str:
    """Of a source file, and of the package's files that it imports, directly or not."""
    sources = [source]
    for each in sources:
        sources += [imported for imported in _imports(each) if imported not in sources]
    return hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()[:_DIGEST_LENGTH]


@cache
def _imports(source: Path) -> list[Path]:
    """The package's files that this one imports at its top level."""
    modules = []
    for statement in ast.parse(source.read_bytes()).body:
        if isinstance(statement, ast.Import):
            modules += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            modules += [f"{statement.module}", *(f"{statement.module}.{alias.name}" for alias in statement.names)]
    files = (_IMPORT_ROOT / f"{name.replace('.', '/')}.py" for name in modules if name.startswith(f"{__package__}."))
    return [file for file in files if file.is_file()]
