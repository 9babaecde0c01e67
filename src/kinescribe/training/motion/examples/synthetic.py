"""Training clips from the procedural performer, for styles and postures that the recordings lack."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from kinescribe.motion.actions import OTHER
from kinescribe.motion.kinematics.geometry import per_second, smoothed
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.performer import Controls, gaits, gestures, improvising, moves, pose
from kinescribe.training.motion.examples.augment import rotations
from kinescribe.training.motion.examples.clips import Clip
from kinescribe.training.motion.examples.keyed import keyed_clips
from kinescribe.training.motion.labels.label_sets import ARMS, BODY, IDLE_ARMS, IDLE_OR_UNKNOWN_ARMS, allowed, mark

_EITHER = ("left", "right")
_ANY_HAND = (*_EITHER, "both")
_WAYS = ("forward", "forward", "forward", "backward", "left", "right", "in place")

_MOVES: dict[str, Callable[[Generator], Controls]] = {
    "wave": lambda style: (
        gestures.wave(style, style.choice(_ANY_HAND), int(style.integers(2, 8)))
        if style.random() < 0.8
        else gestures.wave_from_the_wrist(style, style.choice(_ANY_HAND), style.uniform(1, 3))
    ),
    "raise hand": lambda style: gestures.raise_hand(style, style.choice(_ANY_HAND)),
    "clap": lambda style: gestures.clap(style, int(style.integers(1, 9))),
    "punch": lambda style: gestures.punch(style, style.choice(_ANY_HAND), int(style.integers(1, 5))),
    "throw": lambda style: (gestures.throw if style.random() < 0.5 else gestures.toss)(style, style.choice(_EITHER)),
    "hammer": lambda style: gestures.hammer(style, style.choice(_EITHER), int(style.integers(3, 8))),
    "walk": lambda style: gaits.walk(style, 4, style.choice(_WAYS), style.choice([0, 0, 60, -90])),
    "run": lambda style: gaits.run(style, 3, style.choice(_WAYS)),
    "turn": lambda style: gaits.turn(style, style.uniform(60, 360) * style.choice([-1, 1])),
    "jump": lambda style: (
        moves.jump(style, int(style.integers(1, 4)), style.choice(_WAYS[2:] + _WAYS[-1:] * 2))
        if style.random() < 0.65
        else moves.hop(style, int(style.integers(3, 9)), style.choice((*_ANY_HAND, "both", "both")))
    ),
    "skip": gaits.skip,
    "limp": lambda style: gaits.limp(style, style.choice(_EITHER)),
    "jumping jacks": lambda style: moves.jumping_jacks(style, int(style.integers(1, 6))),
    "kick": lambda style: moves.kick(style, style.choice(_EITHER), int(style.integers(1, 3))),
    "squat": lambda style: moves.squat(style, int(style.integers(1, 3))),
    "bend": moves.bend,
    "pick up": lambda style: moves.pick_up(style, style.choice(_ANY_HAND)),
    "cartwheel": lambda style: moves.cartwheel(style, style.choice(_EITHER)),
    "dance": improvising.dance,
    OTHER: lambda style: (
        improvising.flail(style, style.uniform(2, 5)) if style.random() < 0.5 else improvising.contort(style)
    ),
}
MORE_VARIED_THAN_RECORDINGS = ("walk", "wave", OTHER)
_NAMELESS_GESTURES: tuple[tuple[str, Callable[[Generator], Controls]], ...] = (
    (OTHER, lambda style: improvising.fidget(style, style.choice(_ANY_HAND))),
    (OTHER, lambda style: improvising.fidget(style, style.choice(_ANY_HAND), style.uniform(1, 2.5))),
    ("gesture", lambda style: improvising.gesticulate(style, style.choice(_ANY_HAND))),
)
_KEYED_EVERY = 2  # rounds


def synthetic_clips(rounds: int, seed: int) -> Iterator[Clip]:
    """Labelled clips. Each round holds every move once, in a new style."""
    style = np.random.default_rng(seed)
    for number in range(rounds):
        if number % _KEYED_EVERY == 0:
            yield from keyed_clips(style)
        for action, move in _MOVES.items():
            controls = move(style)
            yield _performed(style, controls, [(action, controls.seconds)])
        for posture, lower in (("sit", moves.sit), ("kneel", moves.kneel)):
            seconds = style.uniform([0.9, 0.3, 0.8], [1.8, 4, 1.6])
            phases = list(zip((f"{posture} down", posture, "stand up"), seconds, strict=True))
            yield _performed(style, lower(style, *seconds), phases)
        down, held, up = style.uniform([0.7, 1.5, 0.7], [1.4, 3, 1.4])
        yield _performed(style, moves.crouch(style, down, held, up), [("crouch", down + held), ("stand up", up)])
        yield _performed(style, gaits.crawl(style, 4), [("crawl", 5)], rests=False)
        yield _performed(
            style, gaits.crouch_walk(style, 4, style.choice(_WAYS[:-1])), [("crouch walk", 5)], rests=False
        )
        yield _performed(style, gaits.stagger(style), [("stagger", 5)], rests=False)
        yield _pushing_and_pulling(style)
        yield _scrambled(_performed(style, gestures.hold_arms(style), [], rests=False), style)
        yield _performed(style, gestures.hold_arms(style), [], rests=False)
        for name, gesture in _NAMELESS_GESTURES:
            nameless = _performed(style, gesture(style), [], rests=False)
            nameless.labels[:, ARMS] |= allowed(ARMS, name)
            nameless.labels[6:-8, ARMS] = allowed(ARMS, name)
            yield nameless


def _pushing_and_pulling(style: Generator) -> Clip:
    """A push, a pull, or both in either order. Lifting and lowering the hands may count or not."""
    places = [("in", "out"), ("out", "in"), ("in", "out", "in"), ("out", "in", "out")][style.integers(4)]
    stations, strokes = [(0.0, "down")], []
    for number, place in enumerate((*places, "down")):
        start = stations[-1][0]
        end = start + style.uniform(0.45, 1.1)
        stations += [(end, place), (end + style.uniform(0.05, 0.6), place)]
        if 0 < number < len(places):
            strokes.append((start, end, "push" if place == "out" else "pull"))
    clip = _performed(style, gestures.push_and_pull(style, style.choice(_ANY_HAND), stations), [], rests=False)
    clip.labels[4:-4, ARMS] |= allowed(ARMS, *(action for _, _, action in strokes))
    for start, end, action in strokes:
        mark(clip.labels, round(start * FPS), round(end * FPS), action)
    return clip


def _scrambled(clip: Clip, style: Generator) -> Clip:
    """The clip with each bone wandering by itself, as random joint angles would make it."""
    wander = smoothed(style.normal(size=(len(clip) + 60, 13, 3)), float(np.exp(style.uniform(-3.5, -0.7))))[30:-30]
    wander = (wander / wander.std() * style.uniform(0.28, 0.8)).astype(np.float32)
    bones = np.einsum("fbi,fbij->fbj", clip.bones, rotations(wander[:, 1:]))
    travel = per_second(wander[:, 0, [0, 1, 2, 1]]) * np.float32(style.uniform(0, 0.4))
    return Clip(bones, travel, np.tile([allowed(BODY, OTHER), IDLE_OR_UNKNOWN_ARMS], (len(clip), 1)))


def _performed(style: Generator, move: Controls, phases: list[tuple[str, float]], rests: bool = True) -> Clip:
    before, after = (Controls.still(style.uniform(0, 1.2) * rests) for _ in range(2))
    controls = Controls.joined([before, move, after]) if rests else move
    if style.random() < 0.6:  # a wider, lower or staggered stance
        controls.feet[..., 0] += abs(style.normal(0, 0.09))
        if not controls.velocity.any():
            controls.feet[..., 2] += style.normal(0, 0.11) * np.array([1, -1])
        controls.pelvis[:, 1] -= abs(style.normal(0, 0.04))
    labels = np.tile([allowed(BODY, "stand"), IDLE_ARMS], (len(controls.roll), 1))
    start = before.seconds if rests else -1 / FPS
    for action, seconds in phases:
        mark(labels, round(start * FPS) + 1, round((start + seconds) * FPS) - 1, action)
        start += seconds
    if style.random() < 0.6:  # nobody holds the rest of the body quite still
        sway = smoothed(style.normal(size=(len(labels), 17)), style.uniform(0.2, 0.5)) * style.uniform(0, 1)
        controls.spine += 0.4 * sway[:, :3]
        controls.pelvis[:, ::2] += 0.25 * sway[:, 3:5]
        controls.arms += 0.5 * sway[:, -12:].reshape(-1, 2, 2, 3)
        controls.head += style.uniform(0, 1.5) * sway[:, [8, 15]]
    controls.head[:, 1] -= style.uniform(0, 0.6) * controls.spine[:, 0] * (controls.head[:, 1].min() > -0.2)
    return Clip.of(pose(controls).with_face, labels)
