"""Compiled arithmetic on small arrays, on which numpy spends its time being called.

These are plain loops, since numba takes seconds to compile each of `@`, `np.linalg` and assignment to a slice.
"""

import math

import numpy as np

from tp2m_ros.compiled import Matrix, Vector, kernel

_TINY = 1e-9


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
def solved(matrix: Matrix, vector: Vector) -> Vector:
    """`inv(matrix) @ vector` by Gaussian elimination, for which a positive definite matrix needs no pivoting."""
    a, x = matrix.copy(), vector.copy()
    for i in range(len(x)):
        for j in range(i + 1, len(x)):
            factor = a[j, i] / a[i, i]
            x[j] -= factor * x[i]
            for k in range(i, len(x)):
                a[j, k] -= factor * a[i, k]
    for i in range(len(x) - 1, -1, -1):
        for j in range(i + 1, len(x)):
            x[i] -= a[i, j] * x[j]
        x[i] /= a[i, i]
    return x


@kernel
def inverted(covariance: Matrix) -> Matrix:
    units, inverse = identity(len(covariance)), np.zeros(covariance.shape)
    for column in range(len(covariance)):
        add_vector(inverse[:, column], solved(covariance, units[column]), 1.0)
    return inverse


@kernel
def chi_squared(offset: Vector, covariance: Matrix) -> float:
    return dot(offset, solved(covariance, offset))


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
