"""Compiled arithmetic on a track's small arrays, on which numpy spends its time being called.

These are plain loops, since numba takes seconds to compile each of `@`, `np.linalg` and assignment to a slice.
Numba's cache does not notice a change in another file's function: after one here, touch the files that import it.
"""

import math
from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Annotated, Any, TypeVar, cast

import numpy as np
from numba import njit, types

from tp2m_ros.arrays import Array

Vector = Annotated[Array, types.float64[:]]
Matrix = Annotated[Array, types.float64[:, :]]
Matrices = Annotated[Array, types.float64[:, :, :]]
Mask = Annotated[Array, types.boolean[:, :]]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_SCALARS = {float: types.float64, int: types.int64, bool: types.boolean}
_TINY = 1e-9
_kernels: list[Any] = []


def kernel(function: _Function) -> _Function:
    """Compiled for the types that it is annotated with, by `load_kernels`."""
    _kernels.append(njit(cache=True, error_model="numpy")(function))
    return cast(_Function, _kernels[-1])


@cache
def load_kernels() -> None:
    """Compile them all, or read them from the cache. To wait for one between two frames would lose the tracks."""
    for each in _kernels:
        annotations = [parameter.annotation for parameter in signature(each.py_func).parameters.values()]
        each.compile(tuple(_SCALARS.get(kind) or kind.__metadata__[0] for kind in annotations))
        each.disable_compile()


@kernel
def dot(a: Vector, b: Vector) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def length(vector: Vector) -> float:
    return math.sqrt(dot(vector, vector))


@kernel
def applied(matrix: Matrix, vector: Vector) -> Vector:
    """`matrix @ vector`."""
    result = np.zeros(len(matrix))
    for i in range(len(matrix)):
        result[i] = dot(matrix[i], vector)
    return result


@kernel
def product(a: Matrix, b: Matrix) -> Matrix:
    """`a @ b`, quickest if `a` is mostly zeros."""
    result = np.zeros((len(a), b.shape[1]))
    for i in range(len(a)):
        for k in range(len(b)):
            factor = a[i, k]
            if factor != 0:
                for j in range(b.shape[1]):
                    result[i, j] += factor * b[k, j]
    return result


@kernel
def propagated(jacobian: Matrix, covariance: Matrix) -> Matrix:
    """`jacobian @ covariance @ jacobian.T`."""
    return product(jacobian, product(jacobian, covariance.T).T)


@kernel
def add_vector(target: Vector, vector: Vector, weight: float) -> None:
    for i in range(len(target)):
        target[i] += weight * vector[i]


@kernel
def add_matrix(target: Matrix, matrix: Matrix, weight: float) -> None:
    for i in range(len(target)):
        add_vector(target[i], matrix[i], weight)


@kernel
def add_outer(target: Matrix, column: Vector, row: Vector, weight: float) -> None:
    for i in range(len(target)):
        add_vector(target[i], row, weight * column[i])


@kernel
def add_identity(target: Matrix, weight: float) -> None:
    for i in range(len(target)):
        target[i, i] += weight


@kernel
def identity(size: int) -> Matrix:
    result = np.zeros((size, size))
    add_identity(result, 1.0)
    return result


@kernel
def inverted(covariance: Matrix) -> Matrix:
    """By Gauss-Jordan elimination, for which a positive definite matrix needs no pivoting."""
    size = len(covariance)
    rest, inverse = np.zeros((size, size)), identity(size)
    add_matrix(rest, covariance, 1.0)
    for pivot in range(size):
        for row in range(size):
            factor = ((row == pivot) - rest[row, pivot]) / rest[pivot, pivot]
            add_vector(rest[row], rest[pivot], factor)
            add_vector(inverse[row], inverse[pivot], factor)
    return inverse


@kernel
def chi_squared(offset: Vector, covariance: Matrix) -> float:
    return dot(offset, applied(inverted(covariance), offset))


@kernel
def swing(start: Vector, end: Vector) -> Matrix:
    """The smallest rotation from one direction to another."""
    scale = 1 / (length(start) * length(end))
    skew, rotation = np.zeros((3, 3)), identity(3)
    add_outer(skew, end, start, scale)
    add_outer(skew, start, end, -scale)
    add_matrix(rotation, skew, 1.0)
    add_matrix(rotation, product(skew, skew), 1 / max(1 + scale * dot(start, end), _TINY))
    return rotation


@kernel
def cross_matrix(vector: Vector) -> Matrix:
    """Times another vector, it gives their cross product."""
    skew = np.zeros((3, 3))
    for axis in range(3):
        i, j = (axis + 1) % 3, (axis + 2) % 3
        skew[j, i], skew[i, j] = vector[axis], -vector[axis]
    return skew


@kernel
def from_rotation_vector(turn: Vector) -> Matrix:
    angle, skew, rotation = max(length(turn), _TINY), cross_matrix(turn), identity(3)
    add_matrix(rotation, skew, math.sin(angle) / angle)
    add_matrix(rotation, product(skew, skew), 2 * (math.sin(angle / 2) / angle) ** 2)
    return rotation


@kernel
def turn_between(start: Matrix, end: Matrix) -> Vector:
    """The rotation vector that takes one rotation to another."""
    relative, axis, turn = product(end, start.T), np.zeros(3), np.zeros(3)
    cosine, longest = -0.5, 0
    for k in range(3):
        i, j = (k + 1) % 3, (k + 2) % 3
        axis[k] = (relative[j, i] - relative[i, j]) / 2
        cosine += relative[k, k] / 2
        longest = k if relative[k, k] > relative[longest, longest] else longest
    sine = length(axis)
    if sine < _TINY and cosine < 0:  # a half turn has no skew part, but adding the identity leaves only its axis
        add_vector(axis, relative[longest], 1.0)
        axis[longest] += 1
    add_vector(turn, axis, math.atan2(sine, cosine) / max(length(axis), _TINY))
    return turn
