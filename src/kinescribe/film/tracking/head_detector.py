"""The head detector, which `kinescribe train heads` makes, and the boxes in a head network's output.

A network gives five maps: how likely each cell is the middle of a head, and the pixels from the cell to that
head's left, top, right and bottom. It knows heads up to about 150 pixels, so close-ups are found in a smaller copy.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from kinescribe.film.media.boxes import Boxes, Floats, Picture, areas, iou, resized, shared_area, sizes
from kinescribe.models.runtime import open_graph

BUNDLED_DETECTOR = Path(__file__).with_name("heads-1.onnx")
DETECTOR_PIXELS = 576 * 324
_FAINT = 0.3
"""The least score that can belong to a track."""


Network = Callable[[Picture], Floats]

_CLOSE_UP_SIDE = 128
_SMALLEST_COARSE = 30
_CLOSE_UP = 110
"""For a head of more pixels than this at full size, the box from the smaller copy is preferred."""


class HeadDetector:
    def __init__(self, path: Path = BUNDLED_DETECTOR) -> None:
        graph = path.read_bytes()
        self.digest, self._session = hashlib.sha256(graph).hexdigest(), open_graph(graph, optimise=True, gpu=True)

    def __call__(self, picture: Picture) -> Boxes:
        """Rows of (left, top, right, bottom, score), with the edges as fractions of the picture."""
        height, width = picture.shape[:2]
        pixels = min(DETECTOR_PIXELS, round(1.3 * width * height))
        return find_heads(self._maps, picture, pixels, 32, _FAINT) / [width, height, width, height, 1]

    def _maps(self, picture: Picture) -> Floats:
        scores, edges = self._session.run(None, {"pictures": picture[None]})
        return np.concatenate([scores[0], edges[0] * 100])


def find_heads(network: Network, picture: Picture, pixels: int, multiple: int, least_score: float) -> Boxes:
    """Rows of (left, top, right, bottom, score). The network sees about `pixels` pixels."""
    height, width = picture.shape[:2]
    fine_scale, coarse_scale = (pixels / (width * height)) ** 0.5, _CLOSE_UP_SIDE / min(width, height)
    fine = _candidates(network, picture, fine_scale, multiple, least_score)
    coarse = _candidates(network, picture, min(coarse_scale, fine_scale), multiple, least_score)
    coarse = coarse[sizes(coarse).max(1) * coarse_scale > _SMALLEST_COARSE]
    preferred = sizes(coarse).max(1) * fine_scale > _CLOSE_UP
    rank = np.concatenate([fine[:, 4], coarse[:, 4] + 0.15 * preferred])
    heads = _one_box_a_head(np.concatenate([fine, coarse])[np.argsort(-rank, kind="stable")])
    heads[:, :4] = heads[:, :4].clip(0, [width, height, width, height])
    return heads[sizes(heads).min(1) >= 1]


def _candidates(network: Network, picture: Picture, scale: float, multiple: int, least_score: float) -> Boxes:
    shape = np.array(picture.shape[1::-1])
    seen = np.maximum(np.round(shape * scale / multiple), 1).astype(int) * multiple
    maps = network(resized(picture, *seen))
    rows, columns = np.nonzero(maps[0] >= least_score)
    cells = (np.stack([columns, rows], 1) + 0.5) * seen[0] / maps.shape[2]
    found = maps[:, rows, columns].T
    corners = np.hstack([cells - found[:, 1:3], cells + found[:, 3:5]])
    return np.hstack([corners * np.tile(shape / seen, 2), found[:, :1]])


def _one_box_a_head(ranked: Boxes) -> Boxes:
    """Non-maximum suppression, in which the suppressed boxes vote on the edges."""
    left, heads = ranked, []
    while len(left):
        best = left[0]
        overlap = iou(best, left)
        voters = left[overlap >= min(0.6, overlap[0])]
        heads.append([*np.average(voters[:, :4], 0, voters[:, 4] ** 2), voters[:, 4].max()])
        nested = shared_area(best, left) > 0.6 * np.minimum(areas(best), areas(left))
        left = left[1:][((overlap < 0.4) & ~nested)[1:]]
    return np.array(heads).reshape(-1, 5)
