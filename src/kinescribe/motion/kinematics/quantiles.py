"""Medians and quantiles along the first axis. NumPy's own spend longer on overhead than on a cue's few values, and
their first call imports `numpy.ma`. As with those, a NaN among the values gives NaN."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def median(values: ArrayLike) -> Any:
    return quantile(values, 0.5)


def quantile(values: ArrayLike, share: float) -> Any:
    ordered = np.sort(values, axis=0)  # NaN goes last
    if not len(ordered):
        return np.full(ordered.shape[1:], np.nan)[()]
    place, beyond = divmod(share * (len(ordered) - 1), 1)
    value = ordered[int(place)]
    if beyond:
        value = (1 - beyond) * value + beyond * ordered[int(place) + 1]
    return np.where(np.isnan(ordered[-1]), np.nan, value)[()]


def usual_step(steps: ArrayLike) -> float:
    """The mean of the steps near the median, which ignores rounded times, dropped frames and pauses."""
    ordered = np.sort(steps)
    middle = ordered[(len(ordered) - 1) // 2]
    return float(ordered[abs(ordered - middle) <= middle / 2].mean())
