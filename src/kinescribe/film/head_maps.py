"""From a head network's dense output to boxes.

A network gives five maps: how likely each cell is the middle of a head, and the pixels from the cell to that
head's left, top, right and bottom. It knows heads up to about 150 pixels, so close-ups are found in a smaller copy.
"""

from collections.abc import Callable

import numpy as np

from kinescribe.film.boxes import Boxes, Picture, areas, iou, resized, shared_area, sizes

Network = Callable[[Picture], Boxes]

_CLOSE_UP_SIDE = 128
_SMALLEST_COARSE = 30
_CLOSE_UP = 110
"""Pixels of the full-size copy from which a head is left to the smaller one, unless that misses it."""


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
