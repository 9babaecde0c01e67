"""Exercises. These give every key, the first one included."""

import numpy as np
from numpy.random import Generator

from kinescribe.performer.keyed.falls import LEVEL, SQUATTING
from kinescribe.performer.keyed.keys import Key, Pose, between, held, one_of, repeated


def repetitions(style: Generator, first: Pose, second: Pose, pace: float, most: int = 4) -> list[Key]:
    pace *= style.uniform(0.6, 1.5)
    return [(0, first), *repeated(style, [(pace, second), (pace, first), (style.uniform(0, 0.25), first)], 1, most)]


def _on_the_hands(style: Generator) -> tuple[Pose, Pose]:
    """The top and the bottom of a push-up, from the toes or the knees."""
    width, feet = style.uniform(0.22, 0.4), one_of(style, *[(0.02, 0, 0)] * 3, (0, 0.6, -0.5))
    top = Pose(pitch=1.15 if feet[1] == 0 else 0.95, lean=style.uniform(-0.05, 0.15), look=(0, -0.3))
    top = top.but(hands=(width, -0.24, 0.58), feet=feet, elbows=(style.uniform(0.3, 1), -0.6, -0.6))
    return top, top.but(pitch=style.uniform(1.38, 1.5), hands=(width, -0.12, style.uniform(0.14, 0.26)))


def push_up(style: Generator, ready: Pose) -> list[Key]:
    first, second = _on_the_hands(style)[:: style.choice([1, 1, -1])]
    return repetitions(style, first, second, 0.7)


def plank(style: Generator, ready: Pose) -> list[Key]:
    top = _on_the_hands(style)[0].but(feet=(0.02, 0, 0), pitch=1.15)
    holding = one_of(style, top, top.but(pitch=1.36, hands=(0.12, 0.2, 0.4), elbows=(0.1, -1, 1)))
    return [(0, holding), (style.uniform(2, 4), holding)]


def mountain_climber(style: Generator, ready: Pose) -> list[Key]:
    top, tucked = (
        _on_the_hands(style)[0].but(feet=(0.02, 0, 0), pitch=1.2, lean=0.2),
        (0, style.uniform(0.55, 0.8), 0.2),
    )
    pace = style.uniform(0.22, 0.5)
    return repeated(style, [(pace, top.but(left_foot=tucked)), (pace, top.but(right_foot=tucked))], 3, 5)


def burpee(style: Generator, ready: Pose) -> list[Key]:
    top, bottom = (one.but(feet=(0.02, 0, 0)) for one in _on_the_hands(style))
    down, pace = SQUATTING.but(lean=1.2, hands=(0.25, -0.62, 0.1)), style.uniform(0.3, 0.55)
    jumped = Pose(lift=style.uniform(0.05, 0.3)).but(hands=(0.25, 0.6, 0.1))
    poses = [down, top, *[bottom, top] * (style.random() < 0.5), down, jumped, ready.but(drop=0.1)]
    return [(0, ready), *repeated(style, [(pace, one) for one in poses], 1, 2)]


def _on_the_back(style: Generator) -> Pose:
    return Pose(pitch=-LEVEL, drop=style.uniform(0.25, 0.5)).but(hands=(0.3, -0.6, 0), feet=(0.04, 0, 0))


def sit_up(style: Generator, ready: Pose) -> list[Key]:
    """A full sit-up or a crunch, with the hands behind the head, on the chest or reaching."""
    flat, lean = _on_the_back(style), style.uniform(0.4, 1.6)
    hands = np.array(one_of(style, (0.12, 0.2, -0.03), (-0.08, -0.1, 0.15), (0.2, -0.5, 0.3)))
    along = np.array([[1, 0, 0], [0, np.cos(lean), np.sin(lean)], [0, -np.sin(lean), np.cos(lean)]])
    flat = flat.but(hands=hands, elbows=(1, 0, 0.4))
    return repetitions(style, flat, flat.but(lean=lean, hands=hands @ along, look=(0, 0.45 * lean + 0.3)), 0.85)


def leg_raise(style: Generator, ready: Pose) -> list[Key]:
    flat, angle = _on_the_back(style).but(drop=0, feet=(0, 0.12, 0.1)), style.uniform(0.8, 1.6)
    raised = {one_of(style, "feet", "feet", "left_foot"): (0, 1.1 - np.cos(angle), np.sin(angle))}
    return repetitions(style, flat, flat.but(**raised), 1.1, 3)


def bridge(style: Generator, ready: Pose) -> list[Key]:
    flat = _on_the_back(style).but(drop=0.45)
    raised = flat.but(pitch=-LEVEL - style.uniform(0.4, 0.6), feet=(0.04, 0.12, -0.55), hands=(0.3, -0.52, -0.3))
    return repetitions(style, flat, raised, 1.1, 3)


def pull_up(style: Generator, ready: Pose) -> list[Key]:
    width, feet = style.uniform(0.2, 0.42), one_of(style, (0, 0.1, 0), (0, 0.4, -0.4))
    hanging = Pose(lift=0.3).but(hands=(width, 0.6, 0.08), feet=feet, elbows=(0.7, -1, 0.3))
    pulled = hanging.but(hands=(width, 0.05, 0.18), lift=0.85, pitch=-0.12)
    return repetitions(style, hanging, pulled, 0.95, 3)


def shoulder_press(style: Generator, ready: Pose) -> list[Key]:
    racked = ready.but(hands=between(style, (0.28, 0.02, 0.05), (0.5, 0.2, 0.18)), elbows=(1, -1, 0.2))
    pressed = racked.but(hands=(style.uniform(0.2, 0.35), 0.62, 0.03))
    return repetitions(style, racked, pressed, 1, 2) + repetitions(style, racked, pressed, 1, 1)


def handstand(style: Generator, ready: Pose) -> list[Key]:
    inverted = Pose(pitch=np.pi - 0.1, look=(0, -0.6)).but(
        hands=(0.24, 0.62, 0.03), feet=(style.uniform(0, 0.2), 0.1, 0)
    )
    kicking = inverted.but(pitch=2, left_foot=(0, 0.7, 0.85), hands=(0.24, 0.45, 0.4))
    rising = [(0, ready), (0.5, ready.but(hands=(0.22, 0.6, 0.2))), (0.6, kicking)] * (style.random() < 0.5)
    return [*rising, *held(style, inverted, 0.6, 2), (1, inverted.but(pitch=np.pi))]


def balance(style: Generator, ready: Pose) -> list[Key]:
    foot = one_of(style, (-0.1, 0.55, 0), (0, 0.5, 0.1), (0, 0.5, -0.7))
    hands = one_of(style, (0.8, -0.1, 0), (0.04, -0.2, 0.22), (0.05, 0.6, 0.05), (0.55, -0.4, 0))
    poised = Pose(right_foot=foot, left_foot=(-0.08, 0, 0), lean=0.7 * (foot[2] < 0)).but(hands=hands)
    return [(0, poised), *((style.uniform(0.6, 1.1), poised.but(tilt=style.normal(0, 0.06))) for _ in range(4))]


def stretch(style: Generator, ready: Pose) -> list[Key]:
    """Slowly into a stretch of the back, a shoulder or a thigh, and held there."""
    overhead = ready.but(hands=between(style, (0.03, 0.55, -0.12), (0.3, 0.62, 0)), elbows=(1, 0, 0), lean=-0.25)
    yawning = ready.but(hands=(0.3, 0.2, 0), elbows=(1, 0, 0), lean=-0.15, look=(0, -0.4))
    poses = one_of(
        style,
        [overhead.but(tilt=style.uniform(0.15, 0.4)), overhead.but(tilt=-style.uniform(0.15, 0.4))],
        [yawning, overhead.but(look=(0, -0.5)), yawning.but(hands=(0.8, 0.1, -0.2))],
        [ready.but(right=(-0.45, -0.03, 0.25), left=(0.12, 0, 0.22), right_elbow=(0, -0.3, 1), twist=0.3)] * 2,
        [ready.but(right=(0.03, 0.1, -0.15), right_elbow=(0.2, 1, 0), left=(-0.1, 0.38, 0), left_elbow=(1, 0.5, 0))]
        * 2,
        [Pose(right_foot=(0, 0.9, -0.25), right=(0.15, -0.58, -0.25), left=(0.6, -0.2, 0.2), lean=0.1)] * 2,
    )
    return [(0, ready), *(key for one in poses for key in held(style, one, 1, 1.4)), (1, ready)]
