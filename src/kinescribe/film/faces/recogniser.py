"""A face recogniser: SFace, or any ONNX network from an aligned RGB face to an embedding."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx

from kinescribe.errors import ModelError, reading
from kinescribe.film.faces.alignment import DETECTOR
from kinescribe.film.media.boxes import Floats, Picture
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import FACES
from kinescribe.models.runtime import open_graph

_USUAL_SIDE, _MOST_BYTES = 112, 1_000_000_000
_FIX = "give an ONNX network that takes one aligned RGB face and gives its embedding"


class FaceRecogniser:
    def __init__(self, path: Path) -> None:
        with reading(path):
            if path.stat().st_size > _MOST_BYTES:
                raise ModelError(f"is over the limit of {_MOST_BYTES // 10**9} GB; {_FIX}")
            content = path.read_bytes()
            self.digest = hashlib.sha256(content).hexdigest()
            try:
                self._session = open_graph(content, optimise=True, gpu=True)
                (self._input,) = self._session.get_inputs()
                self._is_planar = self._input.shape[1] == 3
                self.side: int = self._input.shape[2] if isinstance(self._input.shape[2], int) else _USUAL_SIDE
                # InsightFace's convention: a network that doesn't begin by scaling its pixels wants them from -1 to 1.
                opening = {node.op_type for node in onnx.load_from_string(content).graph.node[:4]}
                self._scales_itself = "Sub" in opening and bool(opening & {"Mul", "Div"})
                self.width = self([np.full((self.side, self.side, 3), 128, np.uint8)]).shape[1]
            except Exception as error:  # ONNX Runtime's errors share no narrower base
                raise ModelError(f"is not a face recogniser; {_FIX}") from error

    def __call__(self, faces: Sequence[Picture]) -> Floats:
        """An embedding of length one for each face. They go singly, since many networks take no more."""
        pixels = np.stack(faces).astype(np.float32)
        pixels = pixels if self._scales_itself else pixels / 127.5 - 1
        pixels = pixels.transpose(0, 3, 1, 2) if self._is_planar else pixels
        rows = np.array([self._session.run(None, {self._input.name: face[None]})[0].ravel() for face in pixels])
        return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


class NoRecogniser(NamedTuple):
    why: str


def find_recogniser(own: Path | None, models: Path | None) -> FaceRecogniser | NoRecogniser:
    """The user's recogniser, which must work, or else SFace if it can be had."""
    recogniser = FaceRecogniser(own) if own else None
    if not DETECTOR.is_file():
        return NoRecogniser("the face finder couldn't be fetched when kinescribe was installed")
    try:
        return recogniser or FaceRecogniser(model_folder(FACES, models) / next(iter(FACES.files)))
    except ModelError:
        return NoRecogniser(f"{FACES.name} {'is not among the models' if models else 'could not be downloaded'}")
