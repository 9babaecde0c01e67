"""The head detector, which `kinescribe train heads` makes."""

import hashlib
from pathlib import Path

import numpy as np

from kinescribe.film.boxes import Boxes, Picture
from kinescribe.film.head_maps import find_heads
from kinescribe.film.networks.runtime import session_of

BUNDLED_DETECTOR = Path(__file__).with_name("heads-1.onnx")
DETECTOR_PIXELS = 576 * 324
_FAINT = 0.3
"""The least score that can belong to a track."""


class HeadDetector:
    def __init__(self, path: Path = BUNDLED_DETECTOR) -> None:
        graph = path.read_bytes()
        self.digest, self._session = hashlib.sha256(graph).hexdigest(), session_of(graph)

    def __call__(self, picture: Picture) -> Boxes:
        """Rows of (left, top, right, bottom, score), with the edges as fractions of the picture."""
        height, width = picture.shape[:2]
        pixels = min(DETECTOR_PIXELS, round(1.3 * width * height))
        return find_heads(self._maps, picture, pixels, 32, _FAINT) / [width, height, width, height, 1]

    def _maps(self, picture: Picture) -> Boxes:
        scores, edges = self._session.run(None, {"pictures": picture[None]})
        return np.concatenate([scores[0], edges[0] * 100])
