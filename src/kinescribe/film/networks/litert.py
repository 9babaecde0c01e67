"""Running the bundled MediaPipe networks with LiteRT."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ai_edge_litert.interpreter import Interpreter

from kinescribe.film.media.boxes import Floats
from kinescribe.models.threads import cores

_MOST_THREADS = 4  # the networks are too small to gain from more


def open_network(path: Path) -> Interpreter:
    with _without_banner():
        network = Interpreter(model_content=path.read_bytes(), num_threads=min(cores(), _MOST_THREADS))
        network.allocate_tensors()
    return network


def run_network(network: Interpreter, picture: Floats) -> list[Floats]:
    network.set_tensor(network.get_input_details()[0]["index"], picture[None])
    network.invoke()
    return [network.get_tensor(output["index"])[0] for output in network.get_output_details()]


@contextmanager
def _without_banner() -> Iterator[None]:
    """LiteRT announces itself on standard error, and has no setting against that."""
    kept = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
