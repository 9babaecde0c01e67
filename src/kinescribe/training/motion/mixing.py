"""Compose training takes from the corpus: repeated, joined, restyled, and with one take's arms on another's legs."""

import numpy as np
from numpy.random import Generator

from kinescribe.motion.actions import POSTURE_NAMES
from kinescribe.motion.features import FOREARMS
from kinescribe.motion.geometry import smoothed
from kinescribe.motion.joints import Array
from kinescribe.training.motion import augment
from kinescribe.training.motion.clips import Clip, joined
from kinescribe.training.motion.corpus import GAITS, LONGEST_PIECE, Corpus, Key
from kinescribe.training.motion.label_sets import ARMS, BODY, allowed

_UNREPEATABLE = (*GAITS, "sit down", "stand up", "lie down", "kneel down")
_ARMS_ARE_FREE = ("walk", "run", "turn", "squat", "jump", "kick", "bend", "stand", "sit", "crouch", "kneel")
_NEEDS_OWN_LEGS = ("swing club", "mop", "dribble")
_UNDER_GESTURES = ("walk", "walk", "sit", "stand", "stand", "stand", "run")
_BOTH_ARMS = [0, 1]


def draw_take(corpus: Corpus, random: Generator) -> tuple[Array, Array]:
    """Joint positions and frame labels of one to three actions in a row."""
    clip, *rest = (_piece(corpus, corpus.draw_key(random), random) for _ in range(random.choice([1, 1, 2, 3])))
    for piece in rest:
        clip = joined(clip, piece, int(random.integers(4, 13)))
    if random.random() < 0.25:
        clip = augment.without_root_motion(clip, random)
    clip = augment.on_another_rig(clip, random)
    return augment.through_another_sensor(clip.positions(), random), clip.labels


def _piece(corpus: Corpus, key: Key, random: Generator) -> Clip:
    track, name = key
    repeats = name not in _UNREPEATABLE and random.random() < 0.15
    once = piece = corpus.excerpt(key, random, margin=0.3 if repeats else 1)
    while repeats and len(piece) < LONGEST_PIECE:
        piece = joined(piece, once, int(random.integers(2, 8)))
    if name not in ("run", "jump") and random.random() < 0.4:
        piece = augment.unevenly_timed(piece, random)
    piece = (_varied_gesture if track == ARMS else _varied_body)(corpus, piece, name, random)
    stoops = name in ("walk", "run", "stand", "wave") and random.random() < 0.3
    freedom = 1.7 if name in ("walk", "run", "dance") else 1
    return augment.restyled(piece, random, stoops * random.uniform(-0.15, 0.45), freedom)


def _varied_gesture(corpus: Corpus, piece: Clip, name: str, random: Generator) -> Clip:
    lifts = piece.bones[:, FOREARMS, 1].max(axis=0)
    if lifts.min() < -0.15 and lifts.max() > 0 and random.random() < 0.25:  # one arm is idle
        piece = augment.with_arms_of(piece, corpus.held_pose(random), [int(lifts.argmin())], relabel=False)
    if name in _NEEDS_OWN_LEGS or random.random() < 0.6:
        return piece
    legs = corpus.excerpt((BODY, "walk" if name == "carry" else random.choice(_UNDER_GESTURES)), random, margin=0)
    while len(legs) < len(piece):
        legs = joined(legs, legs, 6)
    moving = np.ptp(smoothed(piece.bones[:, FOREARMS], 0.1), axis=0).max(axis=1)
    one_handed = moving.min() < 0.35 * moving.max() and name != "carry"
    return augment.with_arms_of(legs.cut(0, len(piece)), piece, [int(moving.argmax())] if one_handed else _BOTH_ARMS)


def _varied_body(corpus: Corpus, piece: Clip, name: str, random: Generator) -> Clip:
    if name in ("walk", "run") and random.random() < 0.35:
        # Otherwise bent, pumping arms would pass for running, whatever the legs do.
        elbow_bend = random.uniform(0.2, 1.5) if name == "walk" else random.uniform(-1.1, 0.3)
        piece = augment.with_livelier_gait(piece, random, elbow_bend)
    elif name in _ARMS_ARE_FREE and random.random() < 0.3:
        piece = augment.with_arms_of(piece, corpus.held_pose(random), _BOTH_ARMS)
    elif name == "dance" and random.random() < 0.4:
        donor = corpus.excerpt((BODY, "dance" if random.random() < 0.7 else "run"), random, margin=0)
        piece = augment.with_arms_of(piece, donor, _BOTH_ARMS, relabel=False)
    if name == "walk" and random.random() < 0.12 and (piece.labels[:, BODY] == allowed(BODY, name)).all():
        return piece.backwards()
    if name in POSTURE_NAMES and random.random() < 0.3:
        frozen = [len(piece) // 2] * len(piece)
        return Clip(piece.bones[frozen], np.zeros_like(piece.travel), piece.labels[frozen])
    return piece
