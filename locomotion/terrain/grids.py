"""Operations on grids of cells, indexed [row, column]."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats

Flags = NDArray[np.bool_]
Labels = NDArray[np.intp]

SMOOTHING_ROUNDS = 12


def neighbours(shape: tuple[int, ...]) -> tuple[Labels, Labels]:
    """The numbers of each pair of cells side by side: first west to east, then south to north."""
    numbers = np.arange(shape[0] * shape[1]).reshape(shape)
    a = np.concatenate([numbers[:, :-1].ravel(), numbers[:-1].ravel()])
    b = np.concatenate([numbers[:, 1:].ravel(), numbers[1:].ravel()])
    return a, b


def components(size: int, a: Labels, b: Labels) -> Labels:
    """The lowest number that each of `size` nodes is joined to, by edges from a to b."""
    label = np.arange(size)
    while len(a):
        np.minimum.at(label, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(label, jumped := label[label]):
            label = jumped
        a, b = label[a], label[b]
        a, b = a[a != b], b[a != b]
    return label


def least_around(values: Floats, cells: int) -> Floats:
    """The least value in the square that reaches so many cells from each."""
    least, covered = np.pad(values, cells, mode="edge"), 1
    while shift := min(covered, 2 * cells + 1 - covered):  # the square doubles in each round
        least = np.minimum(least[:-shift], least[shift:])
        least = np.minimum(least[:, :-shift], least[:, shift:])
        covered += shift
    return least


def filled(values: Floats) -> Floats:
    """With each NaN replaced by a smooth blend of what lies around. One value must be known."""
    known = ~np.isnan(values)
    if known.all():
        return values
    # A grid of half the size fills wide holes quickly, and averaging then smooths its steps.
    rows, columns = values.shape
    even = np.pad(values, ((0, rows % 2), (0, columns % 2)), constant_values=np.nan)
    blocks = even.reshape(len(even) // 2, 2, -1, 2)
    counts = (~np.isnan(blocks)).sum(axis=(1, 3))
    coarse = np.nansum(blocks, axis=(1, 3)) / np.where(counts, counts, np.nan)
    guess = filled(coarse).repeat(2, axis=0).repeat(2, axis=1)[:rows, :columns]
    for _ in range(SMOOTHING_ROUNDS):
        around = np.pad(np.where(known, values, guess), 1, mode="edge")
        guess = (around[:-2, 1:-1] + around[2:, 1:-1] + around[1:-1, :-2] + around[1:-1, 2:]) / 4
    return np.where(known, values, guess)
