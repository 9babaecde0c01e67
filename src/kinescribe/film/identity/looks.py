"""What a head looks like, as numbers: DINOv2 on the head and on the shoulders, and the colours of hair and clothes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from kinescribe.film.media.boxes import Boxes, Floats, Picture, centres, cut_out, resized, sizes
from kinescribe.film.networks.appearance import GRID, PATCH, TAPPED, WIDTH, appearance
from kinescribe.film.networks.converted import Network
from kinescribe.models.pins import APPEARANCE

Looks = NDArray[np.void]
LOOK = np.dtype(
    [
        ("head", np.float32, 1536),
        ("shoulders", np.float32, 1536),
        ("sides", np.float32, 768),
        ("hair", np.float32, 294),
        ("clothes", np.float32, 294),
        ("clothes_seen", np.float32),
        ("log_size", np.float32),
    ]
)
LOOK_PIXELS = 1280 * 720
SUMMARY = WIDTH

_SIDE, _BATCH = GRID * PATCH, 4
# Each part is a layer, and the rows and columns of an 8 by 8 grid of patches that are averaged there.
_PARTS = {
    "head": [(layer, rows, slice(2, 6)) for layer in (6, 12) for rows in (slice(0, 3), slice(3, 7))],
    "sides": [(9, slice(2, 7), columns) for columns in (slice(1, 4), slice(4, 7))],
    "shoulders": [
        (layer, *area) for layer in (6, 12) for area in ((slice(0, 4), slice(3, 5)), (slice(4, 8), slice(2, 6)))
    ],
}


class HeadCrops(NamedTuple):
    close: Picture
    wide: Picture
    """With the shoulders."""
    size: float
    """In the picture's pixels."""

    @staticmethod
    def of(picture: Picture, box: Boxes) -> "HeadCrops":
        box = box[:4] * np.tile(picture.shape[1::-1], 2)
        middle, size = np.tile(centres(box), 2), max(float(sizes(box).max()), 1)
        reaches = np.array([[-0.55, -0.55, 0.55, 0.55], [-1.1, -0.6, 1.1, 1.6]])
        close, wide = (cut_out(picture, middle + size * reach, _SIDE, _SIDE) for reach in reaches)
        return HeadCrops(close, wide, size)


class LookEncoder:
    def __init__(self, models: Path | None) -> None:
        self._network = Network(appearance, APPEARANCE, models)
        self.identity = self._network.identity

    def __call__(self, heads: Sequence[tuple[Picture, Boxes]], shoulders: bool = True) -> Looks:
        """One record for each picture and box, with the box in fractions of the picture."""
        return self.encoded([HeadCrops.of(picture, box) for picture, box in heads], shoulders)

    def encoded(self, heads: Sequence[HeadCrops], shoulders: bool) -> Looks:
        looks = np.zeros(len(heads), LOOK)
        for look, head in zip(looks, heads, strict=True):
            clothes = head.wide[67:, 25:87]
            look["hair"], look["clothes"] = _colours(head.close[9:34, 31:81]), _colours(clothes)
            look["clothes_seen"] = (clothes.max(2) > 0).mean()
            look["log_size"] = np.log(min(head.size, _SIDE) / _SIDE)
        self._encode([head.close for head in heads], looks, "head", "sides")
        if shoulders:
            self._encode([head.wide for head in heads], looks, "shoulders")
        return looks

    def summaries(self, picture: Picture, boxes: Sequence[Boxes]) -> Floats:
        """DINOv2's class token for each box of a picture."""
        crops = [cut_out(picture, box * np.tile(picture.shape[1::-1], 2), _SIDE, _SIDE) for box in boxes]
        return self._network(pictures=np.stack(crops))[0]

    def _encode(self, crops: list[Picture], looks: Looks, *fields: str) -> None:
        for first in range(0, len(crops), _BATCH):
            _, *tapped = self._network(pictures=np.stack(crops[first : first + _BATCH]))
            grids = dict(zip(TAPPED, tapped, strict=True))
            for field in fields:
                means = [grids[layer][:, rows, columns].mean((1, 2)) for layer, rows, columns in _PARTS[field]]
                parts = [mean / np.linalg.norm(mean, axis=1, keepdims=True) for mean in means]
                looks[field][first : first + _BATCH] = np.hstack(parts)


def mean_look(looks: Looks) -> Looks:
    """§4.1.3: a track's representation is the mean over its crops."""
    return looks.view(np.float32).reshape(len(looks), -1).mean(0).view(LOOK)


def _colours(region: Picture) -> Floats:
    """The square root of a soft histogram of lightness and hue. Black that pads the crop is left out."""
    small = resized(region, 14, 10)
    lab = cv2.cvtColor(small, cv2.COLOR_RGB2LAB)[small.max(2) > 0].astype(float)
    hue = (lab[:, 1:] - 128) / (lab[:, :1] + 40) * 100
    hue = np.sign(hue) * np.sqrt(abs(hue))
    light = np.exp(-((np.sqrt(lab[:, :1]) - np.linspace(2, 16, 6)) ** 2) / 5.1)
    red, yellow = (np.exp(-((hue[:, [axis]] - np.linspace(-6, 6, 7)) ** 2) / 2.4) for axis in (0, 1))
    histogram = np.einsum("ni,nj,nk->ijk", light, red, yellow).ravel()
    return np.sqrt(histogram / max(histogram.sum(), 1e-9))
