"""The configs that a search tries."""

import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from kinescribe.errors import InputError, reading
from kinescribe.training.motion.paper.config import Config, changed, preset_of, read_settings

PAPERS_AXES: dict[str, list[Any]] = {"encoder": ["mlp", "deep mlp"], "layer_size": [64, 128, 256]}
"""Section 4: L of 2 or 4, and d_i."""
MAX_TRIALS = 1000


@dataclass(frozen=True)
class Grid:
    axes: list[str]
    configs: list[Config]


def read_grid(given: str | Path, batches: int | None = None) -> Grid:
    """A setting that is a list is an axis. With none, the paper's axes are tried, less those that the file fixes."""
    settings, path = read_settings(given)
    with reading(path):
        base, fixed = preset_of(settings), {name: value for name, value in settings.items() if name != "preset"}
        fixed |= {"batches": batches} if batches else {}
        axes = {name: values for name, values in fixed.items() if isinstance(values, list)}
        axes = axes or {name: values for name, values in PAPERS_AXES.items() if name not in fixed}
        if "split_seed" in axes:
            raise InputError("lists several split_seed values, but trials are compared on one split; give one")
        if not 1 <= (trials := math.prod(map(len, axes.values()))) <= MAX_TRIALS:
            raise InputError(f"makes {trials} trials, outside 1 to {MAX_TRIALS}; change its lists")
        points = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
        return Grid(list(axes), list(dict.fromkeys(changed(base, fixed | point) for point in points)))
