"""Filmed takes to learn from. Each depends only on its number."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from kinescribe.motion.actions import ACTIONS, OTHER, Definition, definition_of
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.performer import pose
from kinescribe.performer.keyed import everyday, stances
from kinescribe.performer.keyed.keys import performed
from kinescribe.training.motion.examples.clips import Clip
from kinescribe.training.motion.examples.corpus import EVERYDAY, Corpus
from kinescribe.training.motion.examples.mixing import draw_take
from kinescribe.training.motion.labels.label_sets import BODY, IDLE_ARMS, allowed, mark
from kinescribe.training.motion.pictures.camera import facing_camera, filmed, framed, upper_half

_ONLY_IN_GAMES = 0.15
_MOVES = {
    "squat": everyday.squat,
    "lunge": everyday.lunge,
    "curl arms": everyday.curl,
    "run": everyday.high_knees,
    "push": everyday.shove,
    "shake hands": everyday.handshake,
    "hug": everyday.embrace,
    "punch": everyday.swing_a_fist,
    "point": everyday.point_ahead,
    "drink": everyday.drink,
    "twist": everyday.twist,
    "fall": everyday.collapse,
    OTHER: everyday.on_a_machine,
}


class Filmed(NamedTuple):
    positions: Array
    """The truth, as the camera faces it."""
    labels: Array
    points: Array
    square_pixels: bool
    is_upper: bool


def as_filmed(corpus: Corpus, rounds: int) -> Corpus:
    """A corpus with more of what people do before a camera, and less of what only games show."""
    factors = {
        name: action.filmed * (_ONLY_IN_GAMES if _is_of_games(action) else 1) for name, action in ACTIONS.items()
    }
    return corpus.with_clips(_everyday_clips(rounds), EVERYDAY).favouring(factors | {OTHER: 0.6})


def _is_of_games(action: Definition) -> bool:
    """Gestures that one camera can't tell are still common, and teach the network what not to name."""
    return action.needs_depth and action.family not in ("gesture", "handling")


def filmed_take(corpus: Corpus, number: int) -> Filmed:
    random = np.random.default_rng((4, number))
    positions, labels = draw_take(corpus, random, is_noisy=False)
    positions, square_pixels = facing_camera(positions, random), random.random() < 0.85
    points = filmed(positions, random, square_pixels)
    is_upper = random.random() < (0.05 if any(map(_needs_legs, set(labels[:, BODY]))) else 0.25)
    points = upper_half(points, random) if is_upper else framed(points, random)
    return Filmed(positions, labels, points.astype(np.float32), square_pixels, is_upper)


def _needs_legs(label: frozenset[str]) -> bool:
    return all(definition_of(name).family not in ("posture", "gait") for name in label)


def _everyday_clips(rounds: int) -> Iterator[Clip]:
    style = np.random.default_rng(5)
    return (_performance(style, action) for _ in range(rounds) for action in _MOVES)


def _performance(style: Generator, action: str) -> Clip:
    keys = _MOVES[action](style, stances.relaxed(style))
    before, after = style.uniform(0.05, 0.9, 2) * (action not in ("run", OTHER)) + 0.05
    after *= 1 + 2 * (action == "fall")
    controls = performed(style, [keys[0], (before, keys[0][1]), *keys[1:], (after, keys[-1][1])])
    labels = np.tile([allowed(BODY, "stand"), IDLE_ARMS], (len(controls.roll), 1))
    start, stop = round(before * FPS), len(labels) - round(after * FPS)
    if action == "fall":
        labels[:start, BODY], labels[stop:, BODY] = allowed(BODY, "stand", "sit"), allowed(BODY, "lie")
        labels[stop : stop + FPS * 2 // 3, BODY] |= allowed(BODY, action)
    elif not definition_of(action).arms:  # a pause between repetitions may count or not
        labels[:, BODY] |= allowed(BODY, action)
    else:
        labels[start:stop, BODY] = allowed(BODY, "stand", "walk")
    mark(labels, start, stop, action)
    return Clip.of(pose(controls).with_face, labels)
