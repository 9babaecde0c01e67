"""A pretrained network as a graph. Converting takes seconds, so the graph is kept in the user's cache folder."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from numpy.typing import NDArray
from onnxruntime import InferenceSession
from platformdirs import user_cache_path

from kinescribe.errors import OutputError
from kinescribe.files import write_atomically
from kinescribe.film.cores import stop_if_abandoned
from kinescribe.film.networks.graph import Graph, Value
from kinescribe.film.networks.patches import embedded_patches
from kinescribe.film.networks.runtime import has_gpu, session_of
from kinescribe.film.networks.weights import Weights, weights_of
from kinescribe.hub import model_folder
from kinescribe.integrity import is_intact

Recipe = Callable[[Graph, Weights], list[Value]]
"""Writes a network into the graph, and gives its outputs."""


class Network:
    """Loaded when first run. Any number of threads may run it at once."""

    def __init__(self, recipe: Recipe, name: str, models: Path | None) -> None:
        self._recipe, self._name, self._models = recipe, name, models
        self._loaded: tuple[Path, InferenceSession] | None = None
        self._loading = Lock()

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        stop_if_abandoned()
        with self._loading:
            folder, session = self._loaded = self._loaded or self._load()
        with weights_of(self._name, folder):  # weights of another shape fail only now
            return session.run(None, inputs)

    def _load(self) -> tuple[Path, InferenceSession]:
        folder = model_folder(self._name, self._models)
        with weights_of(self._name, folder) as weights:
            return folder, session_of(_converted(self._recipe, weights), optimise=False)


def _converted(recipe: Recipe, weights: Weights) -> Path | bytes:
    """A kept graph is named by its own digest. One that is damaged, or can't be kept, is only made again."""
    store, part = user_cache_path("kinescribe") / "graphs", recipe.__name__.strip("_")
    stem = f"{part}-{_fingerprint(recipe, weights.file)}"
    with suppress(OSError):
        for kept in store.glob(f"{stem}-*.onnx"):
            if is_intact(kept, kept.stem.rpartition("-")[2]):
                return kept
    graph = Graph(exact=has_gpu())
    content = graph.to_bytes(recipe(graph, weights))
    with suppress(OSError, OutputError):
        store.mkdir(parents=True, exist_ok=True)
        for outdated in store.glob(f"{part}-*.onnx"):
            if not outdated.name.startswith(stem):  # another run may be about to load that one
                outdated.unlink()
        write_atomically(store / f"{stem}-{hashlib.sha256(content).hexdigest()}.onnx", content)
    return content


def _fingerprint(recipe: Recipe, source: Path) -> str:
    """It changes with the weights, and with the code that converts them."""
    status = source.stat()
    code = [Path(inspect.getfile(part)).read_bytes() for part in (recipe, Graph, embedded_patches)]
    return hashlib.sha256(repr((status.st_size, status.st_mtime_ns, has_gpu(), code)).encode()).hexdigest()[:16]
