"""Gestures and everyday handling. Each gives the keys that follow a stance, `ready`."""

import numpy as np
from numpy.random import Generator

from kinescribe.performer.keyed.keys import Key, Pose, between, held, one_of, repeated


def _to_and_fro(style: Generator, one: Pose, other: Pose, pace: float, fewest: int = 2, most: int = 4) -> list[Key]:
    pace *= style.uniform(0.7, 1.4)
    return [(style.uniform(0.3, 0.65), one), *repeated(style, [(pace, other), (pace, one)], fewest, most)]


def point(style: Generator, ready: Pose) -> list[Key]:
    bearing, height, reach = style.uniform([-0.3, -0.2, 0.52], [1.3, 0.25, 0.66])
    out = (0.2 + reach * np.sin(bearing), height, reach * np.cos(bearing) + 0.05)
    pointing = ready.but(right=out, look=(-0.8 * bearing, 0), twist=style.uniform(0, 0.4) - 0.3 * bearing)
    cocked = [(style.uniform(0.25, 0.5), ready.but(right=(0.22, style.uniform(-0.2, 0.1), 0.25)))]
    return cocked * (style.random() < 0.5) + held(style, pointing.but(lean=style.uniform(0, 0.2)), 0.4)


def salute(style: Generator, ready: Pose) -> list[Key]:
    brow = between(style, (0.14, 0.14, 0.08), (0.27, 0.26, 0.2))
    saluting = ready.but(right=brow, right_elbow=between(style, (1, -0.5, 0), (1, 0, 0.6)), look=(0, -0.05))
    return [(style.uniform(0.15, 0.35), ready.but(right=(0.35, -0.2, 0.35))), *held(style, saluting, 0.25, 2)]


def cheer(style: Generator, ready: Pose) -> list[Key]:
    """One fist or both pump overhead or by the shoulder, and the body bounces along."""
    hand, is_high = one_of(style, "hands", "hands", "right"), style.random() < 0.75
    top = between(style, (0.25, 0.45, 0), (0.5, 0.62, 0.25)) if is_high else np.array((0.25, 0.15, 0.35))
    up = ready.but(**{hand: top}, elbows=(0.8, -0.8, 0.3), lean=-style.uniform(0, 0.25), look=(0, -0.3), drop=0)
    down = up.but(**{hand: top - [0, style.uniform(0.2, 0.45), 0.03]}, drop=style.uniform(0.04, 0.2), lean=0.12)
    up = up.but(lift=style.uniform(0.05, 0.35) * (style.random() < 0.35))
    return [(style.uniform(0.2, 0.4), down), *_to_and_fro(style, up, down, 0.24, 1, 4)]


def shrug(style: Generator, ready: Pose) -> list[Key]:
    palms = ready.but(hands=between(style, (0.4, -0.4, 0.1), (0.58, -0.08, 0.3)), elbows=(0.1, -1, -0.3))
    return held(style, palms.but(look=(style.normal(0, 0.15), -0.08), tilt=style.normal(0, 0.06)), 0.4, 0.8)


def talk(style: Generator, ready: Pose) -> list[Key]:
    """The forearms beat and open in front of the body, never the same twice, and the head moves with them."""
    keys, is_one_handed = [], style.random() < 0.3
    for _ in range(style.integers(5, 11)):
        left, right = (between(style, (0.08, -0.5, 0.18), (0.45, -0.18, 0.42)) for _ in range(2))
        left = np.asarray(ready.left) if is_one_handed else one_of(style, left, right)
        beat = ready.but(left=left, right=right, elbows=(0.3, -1, -0.4), look=style.normal(0, [0.15, 0.08]))
        keys.append((style.uniform(0.25, 0.7), beat.but(twist=style.normal(0, 0.08), lean=style.normal(0.03, 0.04))))
    return keys


def beckon(style: Generator, ready: Pose) -> list[Key]:
    out = ready.but(right=between(style, (0.2, -0.25, 0.45), (0.4, 0, 0.6)), right_elbow=(0.2, -1, 0.2))
    return _to_and_fro(style, out, out.but(right=between(style, (0.12, -0.02, 0.15), (0.25, 0.15, 0.27))), 0.28)


def pray(style: Generator, ready: Pose) -> list[Key]:
    joined = ready.but(hands=between(style, (0.03, -0.25, 0.18), (0.06, 0.05, 0.3)), elbows=(0.6, -1, 0))
    joined = joined.but(look=(0, style.uniform(0, 0.6)), lean=style.uniform(0, 0.25))
    return [*held(style, joined, 0.7, 2.5), (1, joined.but(lean=joined.lean + style.uniform(0, 0.15)))]


def cover_face(style: Generator, ready: Pose) -> list[Key]:
    hand, lean = one_of(style, "hands", "hands", "right"), style.uniform(0.05, 0.4)
    covered = ready.but(**{hand: between(style, (0.03, 0.03, 0.17), (0.1, 0.15, 0.27))}, elbows=(0.3, -1, 0.4))
    covered = covered.but(look=(0, style.uniform(0.3, 0.8)), lean=lean)
    sobbing = covered.but(lean=lean + style.uniform(0, 0.08), look=np.add(covered.look, (style.normal(0, 0.15), 0)))
    return _to_and_fro(style, covered, sobbing, 0.28, 2, 5)


def scratch_head(style: Generator, ready: Pose) -> list[Key]:
    place = between(style, (0.1, 0.2, -0.12), (0.24, 0.38, 0.05))
    at_head = ready.but(right=place, right_elbow=(1, 0.1, 0.5), look=(style.normal(0, 0.2), 0.25))
    return _to_and_fro(style, at_head, at_head.but(right=place + style.normal(0, 0.03, 3)), 0.15, 3, 7)


def phone(style: Generator, ready: Pose) -> list[Key]:
    at_ear = ready.but(right=between(style, (0.1, 0.05, 0.04), (0.17, 0.14, 0.13)), right_elbow=(0.4, -1, 0.6))
    return [(style.uniform(0.6, 1.2), at_ear.but(look=style.normal(0, [0.25, 0.1]))) for _ in range(4)]


def blow_kiss(style: Generator, ready: Pose) -> list[Key]:
    hand = one_of(style, "right", "right", "hands")
    lips = ready.but(**{hand: (0.04, 0.06, 0.2)}, elbows=(0.3, -1, 0.3))
    sent = lips.but(**{hand: between(style, (0.15, -0.05, 0.45), (0.55, 0.2, 0.6))}, lean=style.uniform(0, 0.25))
    return held(style, lips, 0.6, 0.7) + held(style, sent, 0.45, 0.6)


def flex(style: Generator, ready: Pose) -> list[Key]:
    biceps = ready.but(hands=between(style, (0.36, 0.18, 0), (0.5, 0.3, 0.1)), elbows=(1, -0.6, 0), lean=-0.05)
    crab = ready.but(hands=(0.1, -0.42, 0.3), elbows=(1, 0, 0), lean=0.35, drop=ready.drop + 0.08)
    looking = biceps.but(twist=style.normal(0, 0.3), look=(style.normal(0, 0.6), 0))
    return held(style, biceps, 0.5, 1) + held(style, one_of(style, looking, looking, crab), 0.5, 1.2)


def shake_hands(style: Generator, ready: Pose) -> list[Key]:
    place = between(style, (0, -0.42, 0.4), (0.14, -0.28, 0.55))
    offered = ready.but(right=place, lean=style.uniform(0.03, 0.2), twist=0.2)
    return _to_and_fro(style, offered, offered.but(right=np.add(place, (0, style.uniform(0.05, 0.1), 0))), 0.18, 2, 5)


def hug(style: Generator, ready: Pose) -> list[Key]:
    opened = ready.but(hands=between(style, (0.5, -0.2, 0.25), (0.7, 0.1, 0.45)), elbows=(1, -0.3, -0.2))
    closed = opened.but(
        left=(-0.02, style.uniform(-0.25, 0), 0.38), right=(0, style.uniform(-0.1, 0.1), 0.4), lean=0.15
    )
    return held(style, opened, 0.6, 0.4) + held(style, closed.but(shift=(0, 0.08), look=(0.4, 0.1)), 0.6, 2)


def nod(style: Generator, ready: Pose) -> list[Key]:
    size = style.uniform(0.12, 0.55)
    down = ready.but(look=(0, size), lean=ready.lean + size * style.uniform(0, 0.25))
    pace = style.uniform(0.14, 0.4)
    return repeated(style, [(pace, down), (pace, ready.but(look=(0, -size * style.uniform(0, 0.5))))], 1, 4)


def shake_head(style: Generator, ready: Pose) -> list[Key]:
    size, down, pace = style.uniform([0.15, 0, 0.14], [0.6, 0.3, 0.38])
    sides = [ready.but(look=(way * size, down), twist=ready.twist + way * size * 0.15) for way in (1, -1)]
    return repeated(style, [(pace, side) for side in sides], 2, 4)


def look_around(style: Generator, ready: Pose) -> list[Key]:
    keys, follows = [], style.uniform(0, 0.5)
    for way in (1, -1, 1)[: style.integers(2, 4)]:
        angle = way * style.uniform(0.6, 1.5)
        looking = ready.but(look=(angle, style.normal(0, 0.12)), twist=angle * follows, hips=angle * follows / 2)
        keys += held(style, looking, 0.65, 1)
    return keys


def bow(style: Generator, ready: Pose) -> list[Key]:
    """The arms stay at the sides, or one crosses the waist; in a mere bend, they hang towards the floor."""
    lean = style.uniform(0.35, 1.25)
    along = np.array([[1, 0, 0], [0, np.cos(lean), np.sin(lean)], [0, -np.sin(lean), np.cos(lean)]])
    places = one_of(
        style,
        *[((0.25, -0.6, 0.12), (0.25, -0.6, 0.12))] * 2,
        ((0.05, -0.52, 0.2), (0.05, -0.52, 0.2)),
        (one_of(style, (0.05, -0.45, -0.17), (0.7, -0.3, -0.1)), (-0.05, style.uniform(-0.45, -0.2), 0.17)),
    )
    left, right = np.array(places) @ along
    bowed = ready.but(left=left, right=right, lean=lean, look=(0, 0.45 * lean + 0.2), shift=(0, -0.1 * lean))
    return held(style, bowed.but(elbows=(1, 0, -0.3)), 0.8, 1)


def touch(style: Generator, ready: Pose) -> list[Key]:
    """One unhurried reach to something at about the height of a door's handle or a switch."""
    place = between(style, (0, -0.45, 0.42), (0.25, -0.08, 0.62))
    there = ready.but(right=place, lean=style.uniform(0.03, 0.25), twist=style.uniform(0.05, 0.35), look=(0, 0.25))
    return [(style.uniform(0.35, 0.7), there), (style.uniform(0.1, 0.4), there.but(right=np.add(place, (0, 0, 0.05))))]


def seated(style: Generator) -> Pose:
    drop, ahead = style.uniform([0.45, 0.35], [0.65, 0.7])
    return Pose(drop=drop, lean=style.uniform(-0.2, 0.2)).but(feet=(0.08, 0, ahead), hands=(0.18, -0.48, 0.28))


def type_keys(style: Generator, ready: Pose) -> list[Key]:
    place = between(style, (0.08, -0.42, 0.3), (0.16, -0.28, 0.45))
    typing = ready.but(elbows=(0.4, -1, -0.3), look=(0, 0.3), lean=0.12)
    taps = place + style.normal(0, 0.018, (style.integers(12, 26), 2, 3))
    return [(0.14 if at else 0.5, typing.but(left=left, right=right)) for at, (left, right) in enumerate(taps)]


def drive(style: Generator, ready: Pose) -> list[Key]:
    height, ahead = style.uniform([-0.25, 0.4], [0, 0.58])
    wheel = [
        ready.but(left=(0.17 * np.cos(a), height + 0.17 * np.sin(a), ahead), elbows=(0.4, -1, 0)).but(
            right=(0.17 * np.cos(a), height - 0.17 * np.sin(a), ahead)
        )
        for a in style.normal(0, style.uniform(0.02, 0.6), 5)
    ]
    return [(style.uniform(0.5, 0.9), one) for one in wheel]


def dig(style: Generator, ready: Pose) -> list[Key]:
    raised = ready.but(left=(0, -0.45, 0.3), right=(0.25, -0.15, 0), lean=0.3, look=(0, 0.5))
    plunged = raised.but(left=(0, -0.6, 0.3), right=(0.15, -0.4, 0.05), lean=style.uniform(0.6, 1), drop=0.25)
    tossed = raised.but(left=(0.35, -0.25, 0.4), right=(0.05, -0.45, 0.15), twist=0.6)
    pace = style.uniform(0.4, 0.7)
    return repeated(style, [(pace, raised), (pace * 0.7, plunged), (pace * 0.6, plunged), (pace, tossed)], 2, 2)


def row(style: Generator, ready: Pose) -> list[Key]:
    reached = ready.but(hands=(0.15, -0.2, 0.62), lean=style.uniform(0.3, 0.7))
    pulled = ready.but(hands=(0.2, -0.32, 0.12), lean=-style.uniform(0.2, 0.5), elbows=(0.6, -0.3, -1))
    return _to_and_fro(style, reached, pulled, 0.85, 2, 3)
