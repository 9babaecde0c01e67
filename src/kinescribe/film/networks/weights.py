"""A pretrained model's weights, read as they are needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors import safe_open

from kinescribe.film.networks.graph import Floats, Layer
from kinescribe.hub import damaged


@dataclass(frozen=True)
class Weights:
    file: Path
    prefix: str = ""

    def __truediv__(self, name: str) -> "Weights":
        return replace(self, prefix=f"{self.prefix}{name}.")

    def __getitem__(self, name: str) -> Floats:
        # The file is mapped afresh each time, so that what has been read doesn't stay in memory.
        with safe_open(self.file, "numpy") as file:
            return file.get_tensor(self.prefix + name).astype(np.float32, copy=False)

    def row(self, name: str, number: int) -> Floats:
        with safe_open(self.file, "numpy") as file:
            return file.get_slice(self.prefix + name)[number : number + 1][0].astype(np.float32)

    def layer(self, name: str, biased: bool = True) -> Layer:
        return self[f"{name}.weight"], self[f"{name}.bias"] if biased else None


@contextmanager
def weights_of(name: str, folder: Path) -> Iterator[Weights]:
    """Weights that are missing, or of the wrong shape, are reported as a damaged model."""
    try:
        yield Weights(folder / "model.safetensors")
    except Exception as error:  # neither safetensors nor ONNX Runtime raises anything narrower
        raise damaged(name, folder) from error
