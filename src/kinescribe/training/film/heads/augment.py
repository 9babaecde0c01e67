"""Crops that make site photographs and web clips look like films: zoomed, dim, tinted, blurred or grey."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from kinescribe.film.media.boxes import Boxes, Floats, Picture, areas, centres, resized, shared_area, sizes
from kinescribe.training.film.data.pictures import Labelled

_SMALLEST_HEAD = 9


def film_like(source: Labelled, side: int, head_sizes: tuple[float, float], rng: Generator) -> Labelled:
    """A square crop in which one of the heads, if there is any, comes out within `head_sizes` pixels."""
    shape = np.array(source.picture.shape[1::-1])
    if len(source.heads) and rng.random() < 0.85:
        head = source.heads[rng.integers(len(source.heads))]
        wanted = np.exp(rng.uniform(*np.log(head_sizes)))
        scale = np.clip(wanted / sizes(head).max(), 0.6 * side / shape.max(), 3.5)
        middle = centres(head) + rng.uniform(-0.47, 0.47, 2) * side / scale
    else:
        scale = side / shape.min() * np.exp(rng.uniform(-0.2, 0.9))
        middle = rng.random(2) * shape
    if rng.random() < 0.8:
        reach = np.minimum(side / scale, shape) / 2
        middle = np.clip(middle, reach, shape - reach)
    crop = _warped(source, middle, scale, rng.normal(0, 0.2) if rng.random() < 0.3 else 0.0, side, rng)
    crop.picture = _regraded(crop.picture, rng)
    return crop


def clutter(sources: Sequence[Labelled], side: int, rng: Generator) -> Labelled:
    """A crop with no upright head: things on their sides, with head-shaped patches of other things laid over them.

    Nearly every round thing in the data is a head, and in a film it is as often a lamp or a machine.
    """
    crop, *patches = (_tipped_over(source, side, rng) for source in sources)
    for patch in patches:
        middle, half = rng.uniform(0.15, 0.85, 2) * side, rng.uniform(10, 50) * rng.uniform([0.7, 0.9], [1, 1.2])
        if rng.random() < 0.6 and not shared_area(np.concatenate([middle - half, middle + half]), patch.doubtful).any():
            mask = np.zeros((side, side), np.float32)
            cv2.ellipse(mask, (middle.tolist(), (2 * half).tolist(), 0), [1], cv2.FILLED)
            soft = cv2.blur(mask, (3, 3))
            crop.picture = np.asarray(cv2.blendLinear(patch.picture, crop.picture, soft, 1 - soft))
    crop.picture = _regraded(crop.picture, rng)
    return crop


def _tipped_over(source: Labelled, side: int, rng: Generator) -> Labelled:
    shape = np.array(source.picture.shape[1::-1])
    scale, angle = side / shape.min() * np.exp(rng.uniform(0.1, 1.2)), rng.uniform(0.4, 1.6) * np.pi
    reach = side / scale / 2
    heads = np.vstack([source.heads, source.doubtful])
    middles = rng.uniform(reach, shape - reach, (6, 2))
    covered = shared_area(np.hstack([middles - reach, middles + reach])[:, None], heads).sum(1)
    squares = np.hstack([centres(heads) + sign * 0.6 * sizes(heads).max(1, keepdims=True) for sign in (-1, 1)])
    return _warped(
        Labelled(source.picture, np.zeros((0, 4)), squares), middles[covered.argmin()], scale, angle, side, rng
    )


def _warped(source: Labelled, middle: Floats, scale: float, angle: float, side: int, rng: Generator) -> Labelled:
    stretch = np.exp(rng.normal(0, 0.06)) ** np.array([1, -1]) * scale
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = turn * stretch * [rng.choice([-1, 1]), 1]
    shift = side / 2 - linear @ middle
    picture = source.picture if scale > 0.7 else cv2.GaussianBlur(source.picture, (0, 0), 0.4 / scale)
    # OpenCV counts from pixel centres, and boxes from pixel corners.
    matrix = np.column_stack([linear, shift + linear.sum(1) / 2 - 0.5])
    warped = np.asarray(cv2.warpAffine(picture, matrix, (side, side)), np.uint8)

    def moved(boxes: Boxes) -> Boxes:
        middles, halves = centres(boxes) @ linear.T + shift, sizes(boxes) * stretch / 2
        return np.hstack([middles - halves, middles + halves])

    whole = moved(source.heads)
    seen = whole.clip(0, side)
    clear = (areas(seen) > 0.4 * areas(whole)) & (sizes(seen).max(1) >= _SMALLEST_HEAD)
    return Labelled(warped, seen[clear], np.vstack([seen[~clear], moved(source.doubtful)]))


def _regraded(picture: Picture, rng: Generator) -> Picture:
    side = len(picture)
    if rng.random() < 0.15:
        small = int(side * rng.uniform(0.35, 0.7))
        picture = resized(resized(picture, small, small), side, side)
    if rng.random() < 0.1:
        length = int(rng.integers(3, 9))
        picture = np.asarray(cv2.blur(picture, (length, 1) if rng.random() < 0.7 else (1, length)))
    saturation = 0.0 if rng.random() < 0.2 else rng.uniform(0.4, 1.3)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([[0.3, 0.59, 0.11]] * 3)
    tint = np.exp(rng.normal(0, 0.18, 3)) if rng.random() < 0.45 else np.ones(3)
    bright = picture.mean() > 60
    gain = rng.uniform(0.3, 1.0) if bright and rng.random() < 0.35 else rng.uniform(0.85, 1.25)
    haze = rng.uniform(0, 0.3) if bright and rng.random() < 0.2 else 0.0
    curve = (np.arange(256) / 255) ** np.exp(rng.normal(0.1 * bright, 0.25)) * (1 - haze) + haze
    table = (curve[:, None] * gain * tint * 255).clip(0, 255).astype(np.uint8)
    picture = np.asarray(cv2.LUT(cv2.transform(picture, mixing), table[None]))
    if rng.random() < 0.15:
        grain = rng.standard_normal((side, side, 1), np.float32) * rng.uniform(1, 7)
        picture = (picture + grain).clip(0, 255).astype(np.uint8)
    return picture
