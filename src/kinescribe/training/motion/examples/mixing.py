"""Compose training takes from the corpus: repeated, joined, restyled, and with one take's arms on another's legs."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from kinescribe.motion.actions import OTHER, POSTURE_NAMES, RUN, STAND, WALK, definition_of
from kinescribe.motion.kinematics.features import FOREARMS
from kinescribe.motion.kinematics.geometry import smoothed
from kinescribe.motion.kinematics.joints import FACE, FPS, Array
from kinescribe.training.motion.examples import augment
from kinescribe.training.motion.examples.clips import FACING, Clip, joined
from kinescribe.training.motion.examples.corpus import LONGEST_PIECE, Corpus, Key
from kinescribe.training.motion.labels.label_sets import (
    ARMS,
    BODY,
    IDLE_OR_UNKNOWN_ARMS,
    UNDER_GESTURES,
    UNDER_WEAPONS,
    allowed,
)

_BOTH_ARMS = [0, 1]


def draw_take(corpus: Corpus, random: Generator, is_noisy: bool = True) -> tuple[Array, Array]:
    """Joint positions and frame labels of one to three actions in a row. A noisy take has a sensor's errors too."""
    keys = [corpus.draw_key(random) for _ in range((1, 1, 1, 2, 3)[random.integers(5)])]
    clip, *rest = (_piece(corpus, key, random) for key in keys)
    for piece in rest:
        clip = joined(clip, piece, int(random.integers(4, 13)))
    if random.random() < (0.3 if is_noisy else 0.08):
        clip = augment.without_root_motion(clip, random)
    positions = augment.on_another_rig(clip, random).positions()
    positions = augment.through_another_sensor(positions, random) if is_noisy else positions
    shows_face = random.random() < 0.65 or any(definition_of(name).needs_face for _, name in keys)
    return positions if shows_face else positions[:, :FACE], clip.labels


def _piece(corpus: Corpus, key: Key, random: Generator) -> Clip:
    track, name = key
    variations = definition_of(name).training
    repeats = "no repeats" not in variations and random.random() < (0.25 if "vigorous" in variations else 0.15)
    once = piece = corpus.excerpt(key, random, margin=0.3 if repeats else 1)
    while repeats and len(piece) < LONGEST_PIECE:
        piece = joined(piece, once, int(random.integers(2, 8)))
    if "fixed tempo" not in variations and random.random() < 0.4:
        piece = augment.unevenly_timed(piece, random)
    piece = (_varied_gesture if track == ARMS else _varied_body)(corpus, piece, name, random)
    if "sustained" in variations and random.random() < 0.2:
        piece = _burst_of(corpus, piece, random)
    elif random.random() < 0.6:
        piece = augment.with_detail(piece, corpus.detail, random, 0.6 if "vigorous" in variations else 0.1)
    if random.random() < 0.2:
        piece = augment.as_a_cartoon(piece, random)
    stoops = "stooped" in variations and random.random() < 0.3
    freedom = 1.7 if "many styles" in variations else 1
    return augment.restyled(piece, random, stoops * random.uniform(-0.15, 0.45), freedom)


def _burst_of(corpus: Corpus, piece: Clip, random: Generator) -> Clip:
    """A second or two of a dance, between two rests. It is only something busy, and has no name."""
    frames = min(int(random.integers(FPS * 2 // 3, 2 * FPS)), len(piece))
    burst = piece.cut(first := int(random.integers(len(piece) - frames + 1)), first + frames)
    burst = replace(burst, labels=np.tile([allowed(BODY, OTHER), IDLE_OR_UNKNOWN_ARMS], (len(burst), 1)))
    rest = _legs(corpus, STAND, int(random.integers(3, FPS // 2)), random)
    return joined(joined(rest, burst, 8), rest, 10)


def _varied_gesture(corpus: Corpus, piece: Clip, name: str, random: Generator) -> Clip:
    lifts, variations = piece.bones[:, FOREARMS, 1].max(axis=0), definition_of(name).training
    if "upper body" in variations:
        return _on_other_legs(corpus, piece, name, random)
    if "head" in variations:
        if random.random() < 0.5:
            return piece
        return augment.with_bones_of(_legs(corpus, random.choice(UNDER_GESTURES), len(piece), random), piece, [FACING])
    if lifts.min() < -0.15 and lifts.max() > 0 and random.random() < 0.25:  # one arm is idle
        piece = augment.with_arms_of(piece, corpus.held_pose(random), [int(lifts.argmin())], relabel=False)
    if "own legs" in variations or random.random() < 0.6:
        return piece
    legs = _legs(corpus, WALK if "walking" in variations else random.choice(UNDER_GESTURES), len(piece), random)
    moving = np.ptp(smoothed(piece.bones[:, FOREARMS], 0.1), axis=0).max(axis=1)
    one_handed = moving.min() < 0.35 * moving.max() and "walking" not in variations
    return augment.with_arms_of(legs, piece, [int(moving.argmax())] if one_handed else _BOTH_ARMS)


def _on_other_legs(corpus: Corpus, piece: Clip, name: str, random: Generator) -> Clip:
    """What can be kept up during a gait is often put on one. A blow mostly keeps the legs that drive it."""
    if random.random() > (0.55 if definition_of(name).meanwhile else 0.15):
        return piece
    under = [name for name in UNDER_WEAPONS if (BODY, name) in corpus.spans]
    return augment.with_upper_body_of(_legs(corpus, random.choice(under), len(piece), random), piece, random)


def _legs(corpus: Corpus, name: str, frames: int, random: Generator) -> Clip:
    legs = corpus.excerpt((BODY, name), random, margin=0)
    while len(legs) < frames:
        legs = joined(legs, legs, 6)
    return legs.cut(0, frames)


def _varied_body(corpus: Corpus, piece: Clip, name: str, random: Generator) -> Clip:
    variations = definition_of(name).training
    if name in (WALK, RUN) and random.random() < 0.35:
        # Otherwise bent, pumping arms would pass for running, whatever the legs do.
        elbow_bend = random.uniform(0.2, 1.5) if name == WALK else random.uniform(-1.1, 0.3)
        piece = augment.with_livelier_gait(piece, random, elbow_bend)
    elif "free arms" in variations and random.random() < 0.3:
        piece = augment.with_arms_of(piece, corpus.held_pose(random), _BOTH_ARMS)
    elif "swapped arms" in variations and random.random() < 0.4:
        donor = corpus.excerpt((BODY, name if random.random() < 0.7 else RUN), random, margin=0)
        piece = augment.with_arms_of(piece, donor, _BOTH_ARMS, relabel=False)
    if definition_of(name).family == "gait" and random.random() < 0.15:
        piece = augment.facing_aside(piece, random.uniform(-1.2, 1.2))
    if name in (WALK, RUN) and random.random() < 0.12 and (piece.labels[:, BODY] == allowed(BODY, name)).all():
        return piece.backwards()
    if name in POSTURE_NAMES and random.random() < 0.3:
        frozen = [len(piece) // 2] * len(piece)
        return Clip(piece.bones[frozen], np.zeros_like(piece.travel), piece.labels[frozen])
    return piece
