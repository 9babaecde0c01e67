"""Finding the face in a head with BlazeFace (Bazarevsky et al. 2019), and cutting it out as recognisers expect."""

from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit

from kinescribe.film.media.boxes import Boxes, Floats, Picture, centres, cut_out, resized, sizes
from kinescribe.film.networks.litert import Interpreter, open_network, run_network

DETECTOR = Path(__file__).with_name("detector.tflite")
_SIDE = 128
_ANCHORS = np.concatenate(
    [
        np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) / cells, each, 0)
        for cells, each in ((16, 2), (8, 6))
    ]
)
_TEMPLATE = np.array([[38.29, 51.70], [73.53, 51.50], [56.03, 71.74], [56.14, 92.28]]) / 112
"""Where ArcFace and SFace expect the eyes, the nose and the middle of the mouth."""
_REACH = 0.8  # heads, from the middle
_SURE, _MOST_TURNED, _SMALLEST_FACE = 0.75, 0.75, 14
"""A face must be this sure, have its nose within this many eye distances of their middle, and be this many pixels
from the eyes to the mouth."""


class FaceFinder:
    def face_in(self, picture: Picture, head: Boxes, side: int) -> Picture | None:
        """The upright face, `side` pixels square. None for a back, a profile, or a head too small or dark."""
        box = head[:4] * np.tile(picture.shape[1::-1], 2)
        reach = _REACH * float(sizes(box).max())
        width = min(round(2 * reach), 3 * side)  # or fine detail would alias
        region = _in_good_light(
            cut_out(picture, np.tile(centres(box), 2) + reach * np.array([-1, -1, 1, 1]), width, width)
        )
        if (marks := self._landmarks(region)) is None:
            return None
        eyes, nose, mouth = marks[:2].mean(0), marks[2], marks[3]
        across = marks[1] - marks[0]
        if abs((nose - eyes) @ across) > _MOST_TURNED * (across @ across):
            return None
        if np.hypot(*(mouth - eyes)) * 2 * reach < _SMALLEST_FACE:
            return None
        matrix = _similarity(marks * len(region), _TEMPLATE * side)
        return np.asarray(cv2.warpAffine(region, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE))

    def _landmarks(self, region: Picture) -> Floats | None:
        """The template's points in the face at the region's middle, as fractions of the region."""
        offsets, scores = run_network(self._network, resized(region, _SIDE, _SIDE).astype(np.float32) / 127.5 - 1)
        points = offsets.reshape(-1, 8, 2) / _SIDE + _ANCHORS[:, None]
        chances = expit(scores.ravel()) * (abs(points[:, 0] - 0.5).max(1) < 0.22)
        if chances.max() < _SURE:
            return None
        return np.average(points[:, 2:6], 0, chances * (chances > 0.5))

    @cached_property
    def _network(self) -> Interpreter:
        return open_network(DETECTOR)


def _in_good_light(region: Picture) -> Picture:
    """A dark region brightened, since films light faces far less than the photographs that the networks learnt from."""
    lightest = float(np.percentile(region[::4, ::4], 99))
    return np.asarray(cv2.convertScaleAbs(region, alpha=np.clip(200 / (lightest + 1), 1, 4)))


def _similarity(points: Floats, targets: Floats) -> Floats:
    """The turn, scale and shift that best move the points onto the targets. As complex numbers, that is a line."""
    factor, shift = np.polyfit(points @ [1, 1j], targets @ [1, 1j], 1)
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]])
