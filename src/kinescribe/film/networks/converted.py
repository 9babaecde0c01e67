"""Converting a pretrained network's weights to an ONNX graph, which is then kept in the user's cache folder."""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from safetensors import safe_open
from tokenizers import Tokenizer

from kinescribe.errors import OutputError
from kinescribe.film.media.boxes import Floats
from kinescribe.film.networks.graph import Graph, Layer, Value
from kinescribe.models.hub import damaged, model_folder
from kinescribe.models.integrity import is_intact
from kinescribe.models.pins import Pin
from kinescribe.models.runtime import Session, has_gpu, open_graph
from kinescribe.models.threads import stop_if_abandoned
from kinescribe.storage.files import write_atomically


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
def weights_of(pin: Pin, folder: Path) -> Iterator[Weights]:
    """Weights that are missing, or of the wrong shape, are reported as a damaged model."""
    try:
        yield Weights(folder / "model.safetensors")
    except Exception as error:  # neither safetensors nor ONNX Runtime raises anything narrower
        raise damaged(pin, folder) from error


def tokenizer_of(pin: Pin, folder: Path) -> Tokenizer:
    with weights_of(pin, folder):
        return Tokenizer.from_file(str(folder / "tokenizer.json"))


Recipe = Callable[[Graph, Weights], list[Value]]
"""Writes a network into the graph, and gives its outputs."""


class Network:
    """A converted network, loaded when first run. Any number of threads may run it at once."""

    def __init__(self, recipe: Recipe, pin: Pin, models: Path | None) -> None:
        self._recipe, self._pin, self._models = recipe, pin, models
        self._loaded: tuple[Path, Session] | None = None
        self._loading = Lock()

    @cached_property
    def identity(self) -> str:
        """A name for files and cache keys. It changes with the pinned weights, and with the code that converts them."""
        code = [Path(inspect.getfile(part)).read_bytes() for part in (self._recipe, Graph)]
        digest = hashlib.sha256(repr((self._pin, has_gpu(), code)).encode()).hexdigest()[:16]
        return f"{self._pin.short_name}-{self._recipe.__name__.strip('_')}-{digest}"

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        stop_if_abandoned()
        with self._loading:
            folder, session = self._loaded = self._loaded or self._load()
        with weights_of(self._pin, folder):  # weights of another shape fail only now
            return session.run(None, inputs)

    def _load(self) -> tuple[Path, Session]:
        folder = model_folder(self._pin, self._models)
        with weights_of(self._pin, folder) as weights:
            return folder, open_graph(_converted(self._recipe, weights, self.identity), gpu=True)


def _converted(recipe: Recipe, weights: Weights, stem: str) -> Path | bytes:
    """The cached graph, or a new one. A cached file's name ends in its own digest, so a damaged one is made again."""
    store, part = user_cache_path("kinescribe") / "graphs", recipe.__name__.strip("_")
    with suppress(OSError):
        for kept in store.glob(f"{stem}-*.onnx"):
            if is_intact(kept, kept.stem.rpartition("-")[2]):
                return kept
    graph = Graph(exact=has_gpu())
    content = graph.to_bytes(recipe(graph, weights))
    with suppress(OSError, OutputError):
        store.mkdir(parents=True, exist_ok=True)
        for outdated in store.glob(f"*{part}-*.onnx"):
            if not outdated.name.startswith(stem):  # another run may be about to load that one
                outdated.unlink()
        write_atomically(store / f"{stem}-{hashlib.sha256(content).hexdigest()}.onnx", content)
    return content
