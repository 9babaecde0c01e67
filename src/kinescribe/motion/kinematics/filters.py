"""Filters along the first axis, as in `scipy.ndimage`, whose import alone takes longer than describing a take."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kinescribe.models.threads import for_blocks
from kinescribe.motion.kinematics.joints import Array

_VALUES_AT_ONCE = 60_000  # keeps the working set in the processor's cache
_FEW_WEIGHTS = 11  # past this, `np.correlate` slows
_REACH = 3  # standard deviations


def gaussian(values: Array, deviation: float) -> Array:
    """A Gaussian blur. The first and last rows are repeated past the ends."""
    if 0 < values.size <= _VALUES_AT_ONCE:
        return gaussian_rows(values, deviation, 0, len(values)).astype(values.dtype, copy=False)
    result = np.empty_like(values)

    def fill(rows: slice) -> None:
        result[rows] = gaussian_rows(values, deviation, rows.start, min(rows.stop, len(values)))

    for_blocks(fill, len(values), _VALUES_AT_ONCE * len(values) // (values.size + 1) + 1)
    return result


def gaussian_rows(values: Array, deviation: float, first: int, stop: int) -> Array:
    """The rows of `gaussian` from `first` to `stop`, in double precision."""
    weights = _bell(deviation)
    reach, count = len(weights) // 2, stop - first
    lead, inside = max(reach - first, 0), values[max(first - reach, 0) : stop + reach].T
    padded = np.empty((*inside.shape[:-1], count + 2 * reach))
    padded[..., :lead], padded[..., lead + inside.shape[-1] :] = inside[..., :1], inside[..., -1:]
    padded[..., lead : lead + inside.shape[-1]] = inside
    # All the columns as one signal. What straddles two of them is then stepped over.
    if len(weights) <= _FEW_WEIGHTS:
        blurred = np.correlate(padded.ravel(), weights)
    else:
        blurred = np.einsum(
            "k,kj->j", weights, np.ndarray((len(weights), padded.size - 2 * reach), float, padded, 0, (8, 8))
        )
    return np.ndarray((*inside.shape[:-1], count), float, blurred, 0, padded.strides).T


@lru_cache(256)
def _bell(deviation: float) -> Array:
    reach = int(_REACH * deviation + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2) if reach else np.ones(1)
    return weights / weights.sum()


def moving_mean(values: Array, size: int) -> Array:
    totals = _reflected(values, size // 2 + 1, (size - 1) // 2).cumsum(axis=0)
    return (totals[size:] - totals[:-size]) / size


def median_of_five(values: Array) -> Array:
    padded = _reflected(values, 2, 2, repeats_end=False)
    a, b, c, d, e = (padded[first : first + len(values)] for first in range(5))
    # Of four, neither the least nor the greatest can be the median.
    low, high = np.maximum(np.minimum(a, b), np.minimum(c, d)), np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.maximum(np.minimum(low, high), np.minimum(np.maximum(low, high), e))


def top_hat(signal: Array, size: int) -> Array:
    """What stands above the baseline in peaks narrower than `size`, which is odd."""
    lows = sliding_window_view(_reflected(signal, size // 2, size // 2), size).min(axis=1)
    return signal - sliding_window_view(_reflected(lows, size // 2, size // 2), size).max(axis=1)


def _reflected(values: Array, before: int, after: int, repeats_end: bool = True) -> Array:
    return values[np.pad(np.arange(len(values)), (before, after), "symmetric" if repeats_end else "reflect")]
