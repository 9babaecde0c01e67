"""The joint model's inputs: features of a clip, and of the figures grounded in the clip before (§4.1.3, §4.2)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kinescribe.film.grounding.linker.portrayal import odds_of_he
from kinescribe.film.identity.footage import Clip, Figure, Footage
from kinescribe.film.identity.looks import SUMMARY
from kinescribe.film.media.boxes import Floats, centres, sizes
from kinescribe.film.tracking.scan import SAMPLES_A_SECOND

MOST_PREVIOUS = 7
IDENTITY, STATISTICS, LIKENESS, LAYOUT = 256, 14, 2, 5
HEAD = IDENTITY + 1


class ClipFeatures(NamedTuple):
    """A row for each figure, except where noted."""

    heads: Floats
    bodies: Floats
    statistics: Floats
    previous: Floats
    """The head of each previous figure."""
    likeness: Floats
    """For each previous and current figure, the classifier's odds and whether they are one person in the film."""
    whole: Floats
    """One vector: how many figures share the clip, and its pictures' features."""


class Batch(NamedTuple):
    """ClipFeatures padded with zeros. Figure 0 is nobody, and previous figure 0 is the null track."""

    heads: Tensor
    bodies: Tensor
    statistics: Tensor
    previous: Tensor
    likeness: Tensor
    whole: Tensor
    real: Tensor
    """Which pairs exist."""


def shown(footage: Footage, clip: Clip, previous: Sequence[Figure]) -> ClipFeatures:
    figures, previous = clip.figures, previous[:MOST_PREVIOUS]
    weights = np.array([figure.seen.length_by_area() for figure in figures])
    statistics = [_statistics(one, clip, weight / weights[0]) for one, weight in zip(figures, weights, strict=True)]
    likeness = [[_likeness(footage, before, figure) for figure in figures] for before in previous]
    bodies = [] if footage.bodies is None else [footage.bodies[figure.tracks].mean(0) for figure in figures]
    shares = np.pad(weights[:3] / max(weights.sum(), 1e-12), (0, 3 - len(weights[:3])))
    layout = [np.log1p(len(figures)), np.log1p(len(previous)), *shares]
    return ClipFeatures(
        _rows([_head(footage, figure) for figure in figures], len(figures), HEAD),
        _rows(bodies, len(figures), 0 if footage.bodies is None else SUMMARY),
        _rows(statistics, len(figures), STATISTICS),
        _rows([_head(footage, figure) for figure in previous], len(previous), HEAD),
        _rows(likeness, len(previous), len(figures), LIKENESS),
        np.array([*layout, *_scene(footage, clip)], np.float32),
    )


def batch_of(clips: Sequence[ClipFeatures]) -> Batch:
    figures, previous = (1 + max(len(getattr(one, name)) for one in clips) for name in ("heads", "previous"))

    def padded(rows: Sequence[Floats], *counts: int) -> Tensor:
        whole = np.zeros((len(rows), *counts, rows[0].shape[-1]), np.float32)
        for place, own in zip(whole, rows, strict=True):
            place[tuple(slice(1, 1 + size) for size in own.shape[:-1])] = own
        return torch.from_numpy(whole)

    real = torch.zeros(len(clips), previous, figures, dtype=torch.bool)
    for pairs, one in zip(real, clips, strict=True):
        pairs[0, 0] = pairs[: len(one.previous) + 1, 1 : len(one.heads) + 1] = True
    heads, bodies, statistics, before, likeness, whole = zip(*clips, strict=True)
    return Batch(
        padded(heads, figures),
        padded(bodies, figures),
        padded(statistics, figures),
        padded(before, previous),
        padded(likeness, previous, figures),
        torch.from_numpy(np.stack(whole)),
        real,
    )


def _rows(values: Sequence[object], *shape: int) -> Floats:
    return np.array(values, np.float32).reshape(shape)


def _head(footage: Footage, figure: Figure) -> Floats:
    mean = footage.heads[figure.tracks].mean(0)
    return np.append(mean / (np.linalg.norm(mean) + 1e-9), odds_of_he(footage.looks[figure.tracks]).mean())


def _statistics(figure: Figure, clip: Clip, of_largest: float) -> list[float]:
    """The paper's track statistics, and three relative ones that it leaves the network to work out."""
    seen = figure.seen
    columns = np.column_stack([np.log(sizes(seen.boxes) + 1e-4), centres(seen.boxes), seen.scores])
    seconds = len(seen.times) / SAMPLES_A_SECOND
    relative = [min(seconds / (clip.end - clip.start), 1), np.log(of_largest + 1e-3), abs(columns[:, 2].mean() - 0.5)]
    return [np.log(seconds), *columns.mean(0), *columns.std(0), *relative]


def _likeness(footage: Footage, before: Figure, figure: Figure) -> tuple[float, float]:
    odds = footage.odds[np.ix_(before.tracks, figure.tracks)].max()
    return float(np.clip(odds, -4, 4)) / 2, 1 if before.person == figure.person else -1


def _scene(footage: Footage, clip: Clip) -> Floats:
    if footage.scenes is None:
        return np.zeros(0)
    distances = np.maximum(abs(footage.scenes[:, 0] - (clip.start + clip.end) / 2) - (clip.end - clip.start) / 2, 0)
    return footage.scenes[distances == distances.min(), 1:].mean(0)
