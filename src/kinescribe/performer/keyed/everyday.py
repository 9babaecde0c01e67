"""What people film on phones, in the many ways that they do it. These give every key, the first one included."""

import numpy as np
from numpy.random import Generator

from kinescribe.performer.keyed.exercises import repetitions
from kinescribe.performer.keyed.falls import LEVEL, ON_ALL_FOURS, sprawled
from kinescribe.performer.keyed.keys import HANG, Key, Pose, between, held, one_of, repeated


def _loaded(style: Generator, lean: float) -> dict[str, object]:
    """Hands that hang with weights, rest on the hips, hold a bar on the back or a weight at the chest, or reach out."""
    hands, elbows = one_of(
        style,
        *[(HANG, (0.5, -0.8, -0.6))] * 2,
        ((0.2, -0.48 * np.cos(lean), -0.48 * np.sin(lean)), (1, 0, -0.5)),
        ((0.42, 0.02, -0.03), (0.5, -1, -0.5)),
        (between(style, (0.1, 0.1, 0), (0.25, 0.6, 0.25)), (1, 0, 0.2)),
        *[(between(style, (0.03, -0.2, 0.15), (0.1, 0.05, 0.3)), (0.4, -1, 0))] * 2,
        ((0.18, style.uniform(-0.2, 0.1), 0.6), (0.5, -1, 0)),
    )
    return {"hands": hands, "elbows": elbows}


def squat(style: Generator, ready: Pose) -> list[Key]:
    depth, lean, apart = style.uniform([0.28, 0.25, 0], [0.7, 0.95, 0.28])
    tall = Pose(lean=style.uniform(0, 0.15), drop=style.uniform(0, 0.05)).but(feet=(apart, 0, 0))
    low = tall.but(drop=depth, lean=lean, shift=(0, -style.uniform(0.1, 0.3)), **_loaded(style, lean))
    if style.random() < 0.75:
        tall = tall.but(left=low.left, right=low.right, elbows=low.left_elbow)
    pace, pause = style.uniform(0.55, 1.9), 1.5 * style.random() ** 4
    return [(0, tall), *repeated(style, [(pace, low), (pause, low), (0.8 * pace, tall), (0.2, tall)], 1, 3)]


def lunge(style: Generator, ready: Pose) -> list[Key]:
    """Forward, backward or to the side and up again; or up and down in a split stance."""
    stride, depth, lean, over = style.uniform([0.7, 0.28, -0.05, 0.45], [1.25, 0.52, 0.45, 0.72])
    tall, keys = Pose(lean=lean * style.random()).but(**_loaded(style, 0)), list[Key]()
    kind, alternates = one_of(style, *["ahead", "back", "split"] * 2, "side"), style.random() < 0.7
    pace = style.uniform(0.4, 1.1)
    for number in range(style.integers(1, 4) + (kind == "split")):
        is_left = not (number % 2 and alternates and kind != "split")
        foot = "left_foot" if is_left else "right_foot"
        if kind == "side":
            apart = tall.but(**{foot: (stride, 0, 0)}, shift=(0.75 * stride * (1 if is_left else -1), -0.1))
        elif kind == "back":
            apart = tall.but(**{foot: (0.02, 0, -stride)}, shift=(0, -stride * (1 - over)))
        else:
            apart = tall.but(**{foot: (0.02, 0, stride)}, shift=(0, stride * over))
        down = [(pace, apart.but(drop=depth, lean=lean + 0.4 * (kind == "side"))), (0.8 * pace, apart)]
        keys += (
            [(0.1, apart), *down] if kind == "split" else [(0.1, tall), (0.6 * pace, apart), *down, (0.5 * pace, tall)]
        )
    return keys


def twist(style: Generator, ready: Pose) -> list[Key]:
    """The arms are held out, bent before the chest, or behind the head."""
    reach, height, ahead = one_of(style, (0.8, -0.05, 0), (0.25, -0.2, 0.25), (0.12, 0.15, 0), (0.05, -0.15, 0.55))
    size, pace, wide = style.uniform(0.6, 1.3), style.uniform(0.5, 1.3), ready.but(feet=(style.uniform(0, 0.25), 0, 0))

    def turned_by(angle: float) -> Pose:
        cos, sin = np.cos(angle), np.sin(angle)
        left, right = ((reach * cos + way * ahead * sin, height, ahead * cos - way * reach * sin) for way in (1, -1))
        return wide.but(left=left, right=right, twist=0.7 * angle, hips=0.3 * angle, look=(0.8 * angle, 0))

    swings = [(pace / 2, turned_by(share * size)) for share in (1, 0, -1, 0)]
    return [(0, turned_by(0)), *repeated(style, swings, 1, 3)]


def drink(style: Generator, ready: Pose) -> list[Key]:
    holding = ready.but(right=between(style, (0.1, -0.45, 0.25), (0.22, -0.25, 0.35)), right_elbow=(0.4, -1, -0.3))
    sipping = holding.but(right=between(style, (0.04, 0, 0.17), (0.12, 0.17, 0.3)), right_elbow=(0.7, -1, 0.4))
    sipping = sipping.but(look=(0, -style.uniform(0, 0.5)))
    return [(0, holding), *held(style, sipping, 0.8, 1.5), (0.5, sipping), (style.uniform(0.5, 1), holding)]


def curl(style: Generator, ready: Pose) -> list[Key]:
    out, ahead = style.uniform([0.22, 0.08], [0.36, 0.22])
    down = ready.but(hands=(out, -0.6, ahead), elbows=(0.15, -1, -0.4))
    middle, top, pace = (out, -0.36, 0.36), (out, style.uniform(-0.12, 0), 0.17), style.uniform(0.3, 0.8)
    hands = one_of(style, ["hands"], ["hands"], ["left", "right"], ["right"])
    keys = [(pace, down.but(**{hand: place})) for hand in hands for place in (middle, top, middle, down.left)]
    return [(0, down), *repeated(style, keys, 1, 3)]


def high_knees(style: Generator, ready: Pose) -> list[Key]:
    lifted, pace = (0, style.uniform(0.3, 0.65), style.uniform(0, 0.4)), style.uniform(0.08, 0.11) * 2
    running = Pose(lean=style.uniform(-0.1, 0.15)).but(hands=(0.22, -0.33, 0.3), elbows=(0.3, -1, -0.5))
    swing = style.uniform(0, 1) * np.array([0, 0.2, 0.25]) * (style.random() < 0.7)
    keys = [
        key
        for foot, way in (("left_foot", 1), ("right_foot", -1))
        for key in (
            (pace, running.but(**{foot: lifted}, left=running.left - way * swing, right=running.right + way * swing)),
            (pace, running.but(feet=(0, 0.15, 0), lift=style.uniform(0.03, 0.1))),
        )
    ]
    return repeated(style, keys, 3, 6)


def _stepping_in(style: Generator, ready: Pose, most: float) -> Pose:
    stride, foot = most * style.random(), one_of(style, "left_foot", "right_foot")
    lean, over, sunk = style.uniform([0.05, 0.5, 0], [0.2 + 0.6 * stride, 0.85, 0.2 * stride])
    return ready.but(**{foot: (0.05, 0, stride)}, shift=(0, over * stride), lean=lean, drop=sunk)


def _recovering(style: Generator, ready: Pose, into: Pose) -> list[Key]:
    """Back to where the step began, or up to the front foot."""
    onward = ready.but(travel=(0, np.maximum(into.left_foot, into.right_foot)[2]))
    return [(style.uniform(0.5, 1.1), one_of(style, ready, onward))]


def shove(style: Generator, ready: Pose) -> list[Key]:
    height, into = style.uniform(-0.25, 0.15), _stepping_in(style, ready, 1.15)
    cocked = ready.but(hands=(0.2, height - 0.15, style.uniform(0.2, 0.45)), elbows=(0.6, -1, -0.3), lean=0.1)
    out = into.but(hands=(0.18, height, 0.66), elbows=(0.6, -1, 0))
    return [
        (0, ready),
        (style.uniform(0.3, 0.7), cocked),
        *held(style, out, 0.4, 0.6),
        *_recovering(style, ready, into),
    ]


def swing_a_fist(style: Generator, ready: Pose) -> list[Key]:
    """An untrained punch: drawn back, thrown with a step, and followed through."""
    into, height = _stepping_in(style, ready, 1.1), style.uniform(-0.15, 0.2)
    other = one_of(style, HANG, (0.3, -0.4, -0.2), (0.15, -0.25, 0.3))
    drawn = ready.but(right=between(style, (0.25, -0.3, -0.25), (0.45, 0.05, 0.15)), right_elbow=(0.8, -0.3, -0.8))
    struck = into.but(right=(0.05, height, 0.8), left=other, right_elbow=(1, -0.3, 0), twist=style.uniform(0.2, 0.8))
    through = struck.but(right=between(style, (-0.2, -0.4, 0.4), (0.1, 0, 0.7)))
    seconds = style.uniform([0.3, 0.15, 0.1], [0.7, 0.45, 0.4])
    keys = zip(seconds, (drawn.but(twist=-style.uniform(0, 0.6)), struck, through), strict=True)
    return [(0, ready), *keys, *_recovering(style, ready, into)]


def point_ahead(style: Generator, ready: Pose) -> list[Key]:
    pointing = ready.but(right=between(style, (0.1, -0.08, 0.62), (0.3, 0.22, 0.7)), lean=style.uniform(-0.05, 0.1))
    return [(0, ready), *held(style, pointing, 0.6, 2), (0.5, pointing), (style.uniform(0.5, 1), ready)]


def handshake(style: Generator, ready: Pose) -> list[Key]:
    place = between(style, (0, -0.5, 0.33), (0.14, -0.3, 0.55))
    offered = _stepping_in(style, ready, 0.6).but(right=place, twist=0.2)
    pumped = offered.but(right=np.add(place, (0, style.uniform(0.02, 0.12), 0)))
    pumps = repeated(style, [(style.uniform(0.13, 0.25), one) for one in (pumped, offered)], 2, 5)
    return [(0, ready), (style.uniform(0.4, 0.8), offered), *pumps, *_recovering(style, ready, offered)]


def embrace(style: Generator, ready: Pose) -> list[Key]:
    near = _stepping_in(style, ready, 0.6).but(lean=style.uniform(0, 0.3))
    opened = ready.but(hands=between(style, (0.3, -0.4, 0.3), (0.6, 0.05, 0.5)), elbows=(1, -0.5, -0.2))
    left, right = (between(style, (0, -0.35, 0.35), (0.15, 0.08, 0.55)) for _ in range(2))
    closed = near.but(left=left, right=right, elbows=(1, -0.4, 0), tilt=style.normal(0, 0.1))
    keys = [(style.uniform(0.4, 0.8), opened), *held(style, closed, 0.5, 1.2), (0.7, closed)]
    return [(0, ready), *keys, (style.uniform(0.5, 0.9), ready)]


def collapse(style: Generator, ready: Pose) -> list[Key]:
    """Backward, forward or sideways, from the feet or a seat, to the floor or on to a bed."""
    start = ready.but(drop=0.5, feet=(0.08, 0, 0.5)) if style.random() < 0.2 else ready
    way, raised = style.choice([-1, -1, 0, 1]), style.uniform(0.3, 0.55) * (style.random() < 0.35)
    flat = sprawled(style, way * LEVEL).but(travel=(0, way * style.uniform(0.2, 1)), lift=raised)
    if way == 0:
        flat = ready.but(roll=LEVEL, drop=style.uniform(0.1, 0.5), travel=(-0.6, 0), lift=raised)
        flat = flat.but(hands=between(style, (0.15, -0.4, 0.2), (0.25, 0.3, 0.45)), lean=style.uniform(0, 0.5))
    if raised and way < 0 and style.random() < 0.5:  # the shins hang over the bed's edge
        flat = flat.but(feet=(0.1, 0.5, -0.45), lift=0, drop=0)
    sag = start.but(drop=max(start.drop, style.uniform(0.05, 0.35)), lean=style.uniform(-0.1, 0.5))
    share = style.uniform(0.25, 0.5)
    halfway = sag.but(drop=max(sag.drop, style.uniform(0.2, 0.65)), pitch=share * flat.pitch, roll=share * flat.roll)
    halfway = halfway.but(
        hands=between(style, (0.2, -0.55, -0.2), (0.5, 0.1, 0.4)), travel=np.multiply(flat.travel, 0.6)
    )
    if way < 0 and not raised and style.random() < 0.5:  # on to the seat first, and then over
        seated = flat.but(lean=style.uniform(1, 1.5), drop=0.35, hands=(0.35, -0.2, -0.5), feet=(0.05, 0, 0), hips=0)
        seconds = style.uniform([0.2, 0.25, 0.2, 0.3], [0.8, 0.5, 0.4, 1.1])
        return [(0, start), *zip(seconds, (sag, halfway, seated, one_of(style, flat, flat, seated)), strict=True)]
    seconds = style.uniform([0.2, 0.25, 0.25], [0.9, 0.6, 0.6])
    return [(0, start), *zip(seconds, (sag, halfway, flat), strict=True)]


def on_a_machine(style: Generator, ready: Pose) -> list[Key]:
    """Exercises that have no name in the list, so that they aren't given another's."""
    supine = Pose(pitch=-LEVEL + style.uniform(0, 0.6), drop=0.1).but(feet=(0.2, 0.5, -0.4), elbows=(1, -0.3, -0.6))
    bent = Pose(drop=0.15, lean=style.uniform(0.8, 1.4), shift=(0, -0.2)).but(elbows=(0.5, 0.5, -1))
    seated = Pose(drop=0.5, lean=style.uniform(-0.4, 0.1)).but(feet=(0.1, 0, 0.5), elbows=(0.8, -0.6, -0.5))
    reclined = seated.but(lean=-0.7, drop=0.7)
    first, second = one_of(
        style,
        (supine.but(hands=(0.35, -0.1, 0.15)), supine.but(hands=(0.3, -0.05, 0.62))),
        (bent.but(hands=(0.25, -0.62, 0)), bent.but(hands=(0.25, -0.25, -0.2))),
        (seated.but(hands=(0.2, -0.15, 0.62)), seated.but(hands=(0.22, -0.3, 0.12))),
        (reclined.but(feet=(0.1, 0.5, 0.45)), reclined.but(feet=(0.1, 0.8, 0.9))),
        (ON_ALL_FOURS, ON_ALL_FOURS.but(left_foot=(0, style.uniform(0.6, 1.1), -0.2))),
    )
    return repetitions(style, first, second, 1, 3)
