"""What a head network should output for a labelled picture, and the loss against it."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kinescribe.film.media.boxes import Floats, areas, centres, sizes
from kinescribe.training.film.data.pictures import Labelled

_MIDDLE, _RIM = 0.2, 0.36
"""Distances from a head's centre, in head sizes: cells within the first are the head, and up to the second, unsure."""


def head_targets(labelled: Labelled, stride: int) -> Floats:
    """Seven maps: head or not, its weight, the edges' weight, and the distances to the four edges."""
    cells = (np.arange(len(labelled.picture) // stride) + 0.5) * stride
    across, down = np.meshgrid(cells, cells)
    maps = np.ones((7, *across.shape), np.float32)
    maps[[0, 2]] = 0
    for left, top, right, bottom in labelled.doubtful:
        maps[1, (across > left) & (across < right) & (down > top) & (down < bottom)] = 0
    for head in labelled.heads[np.argsort(-areas(labelled.heads))]:
        (x, y), (width, height) = centres(head), sizes(head)
        distance = np.hypot((across - x) / width, (down - y) / height)
        middle = distance <= max(_MIDDLE, distance.min())
        near = middle | (distance <= _RIM)
        maps[1, near & (maps[0] == 0)] = 0
        # A close-up covers many cells; without this, it would outweigh a whole crowd.
        maps[0, middle], maps[1, middle] = 1, middle.sum() ** -0.5
        closeness = np.exp(-((distance[near] / _RIM) ** 2))
        maps[2, near] = closeness / closeness.sum()
        maps[3:, near] = np.stack([across - head[0], down - head[1], head[2] - across, head[3] - down])[:, near]
    return maps


def edge_distances(raw: Tensor) -> Tensor:
    return raw.clamp(max=4).exp() * 16


def head_loss(raw: Tensor, targets: Tensor) -> Tensor:
    """Focal loss on the score (Lin et al. 2017) and generalised IoU on the edges (Rezatofighi et al. 2019)."""
    raw = raw.float()
    is_head, weight, edge_weight = targets[:, 0], targets[:, 1], targets[:, 2]
    missed = (raw[:, 0].sigmoid() - is_head).abs()
    scoring = functional.binary_cross_entropy_with_logits(raw[:, 0], is_head, reduction="none") * missed * weight
    near = edge_weight > 0
    ours = edge_distances(raw[:, 1:].permute(0, 2, 3, 1)[near])
    theirs = targets[:, 3:].permute(0, 2, 3, 1)[near]
    shared, hull = _area(torch.minimum(ours, theirs)), _area(torch.maximum(ours, theirs))
    union = _area(ours) + _area(theirs) - shared
    edges = (2 - shared / union - union / hull) * edge_weight[near]
    return (scoring.sum() + 3 * edges.sum()) / (2 * len(raw))


def as_maps(raw: Tensor) -> Tensor:
    """The five maps that `find_heads` reads."""
    return torch.cat([raw[:, :1].sigmoid(), edge_distances(raw[:, 1:])], 1)


def _area(distances: Tensor) -> Tensor:
    return (distances[:, :2] + distances[:, 2:]).clamp(min=0).prod(1)
