"""Going down, getting up, and time in the air or the water. These give every key, the first one included."""

import numpy as np
from numpy.random import Generator

from kinescribe.performer.keyed.keys import Key, Pose, between, held, one_of, repeated
from kinescribe.performer.keyed.melee import get_hit

LEVEL = np.pi / 2
SQUATTING = Pose(drop=0.6, lean=0.8, shift=(0, -0.1)).but(hands=(0.25, -0.55, 0.25))
ON_ALL_FOURS = Pose(drop=0.5, lean=1.45, shift=(0, 0.48)).but(hands=(0.22, -0.6, 0.05))
KNEELING = Pose(drop=0.5, shift=(0, 0.48), lean=0.15)


def sprawled(style: Generator, pitch: float) -> Pose:
    """Lying face down (`pitch` is positive), on the back or partly on one side, with the limbs anywhere."""
    left, right = (between(style, (0.25, -0.6, 0), (0.75, 0.45, 0.08)) * [1, 1, np.sign(pitch)] for _ in range(2))
    bends = 0.1 + 0.4 * style.random(2) ** 3 * (1 if pitch < 0 else 0.2)
    feet = {
        f"{side}_foot": (style.uniform(0, 0.3), bend, 0) for side, bend in zip(("left", "right"), bends, strict=True)
    }
    flat = Pose(left, right, pitch=pitch, look=(style.uniform(-1, 1), 0)).but(elbows=(1, -0.3, 0), **feet)
    if style.random() < 0.25:
        return flat.but(hips=style.choice([-1, 1]) * style.uniform(0.9, 1.5), drop=style.uniform(0.1, 0.4))
    return flat


def _toppling(style: Generator, ready: Pose, braces: bool) -> list[Key]:
    """From standing to lying, under gravity. Somebody who `braces` throws the hands out to the ground."""
    way, turn = style.choice([-1, 1]), style.normal(0, 0.9) * (style.random() < 0.4)
    flat = sprawled(style, way * LEVEL).but(travel=(style.normal(0, 0.2), way * style.uniform(0.3, 1.2)), turn=turn)
    hands = (0.3, -0.15, 0.6 * way) if braces else between(style, (0.2, -0.55, -0.2 * way), (0.6, 0.2, -0.45 * way))
    halfway = Pose(pitch=way * style.uniform(0.5, 0.9), drop=style.uniform(0.05, 0.5), turn=0.6 * turn)
    halfway = halfway.but(hands=hands, travel=np.multiply(flat.travel, 0.6), lean=style.uniform(-0.2, 0.7) * (way < 0))
    halfway = halfway.but(right_foot=(0.1, style.uniform(0, 0.5), -0.3 * way), roll=style.normal(0, 0.3))
    sagging = ready.but(drop=style.uniform(0.1, 0.3), pitch=0.15 * way, look=(0, 0.5 * way), turn=0.2 * turn)
    keys: list[Key] = [(style.uniform(0.15, 0.7), sagging)]
    if way > 0 and style.random() < 0.45:
        keys += held(style, KNEELING.but(lean=style.uniform(0, 0.6), look=(0, 0.5)), 0.35, 0.1 if braces else 0.8)
        halfway = halfway.but(right_foot=(0, 0.2, -0.5), left_foot=(0, 0.2, -0.5), drop=0.1)
    bounced = flat.but(left_foot=(0.1, 0.25, -0.3 * way), right_foot=(0.1, 0.2, -0.2 * way), lean=-0.15 * way)
    return [*keys, (style.uniform(0.2, 0.45), halfway), (style.uniform(0.15, 0.3), bounced), (0.25, flat)]


def die(style: Generator, ready: Pose) -> list[Key]:
    struck = get_hit(style, ready)[:2] if style.random() < 0.75 else []
    if struck and style.random() < 0.4:
        clutching = struck[-1][1].but(hands=between(style, (0.03, -0.4, 0.1), (0.12, 0.15, 0.2)), drop=0.15)
        struck += held(style, clutching, 0.4, 0.8)
    return [(0, ready), *struck, *_toppling(style, struck[-1][1] if struck else ready, braces=False)]


def fall(style: Generator, ready: Pose) -> list[Key]:
    """A trip or a slip, broken with the hands, which ends propped up or flat."""
    *keys, (seconds, flat) = _toppling(style, ready.but(hands=(0.55, -0.1, 0.2)), braces=True)
    propped = flat.but(hands=(0.3, -0.15, 0.3), lean=-0.3) if flat.pitch > 0 else flat.but(lean=0.7, drop=0.25)
    return [(0, ready), *keys, (seconds, one_of(style, flat, propped, propped))]


def get_up(style: Generator, ready: Pose) -> list[Key]:
    flat, pace = sprawled(style, style.choice([-LEVEL, LEVEL])), style.uniform(0.25, 0.9)
    half_kneeling = KNEELING.but(left_foot=(0.05, 0, 0.8), lean=style.uniform(0.3, 0.9), hands=(0.2, -0.5, 0.3))
    if flat.pitch > 0:
        poses = [flat.but(hands=(0.3, -0.1, 0.2), hips=0), ON_ALL_FOURS, one_of(style, half_kneeling, SQUATTING)]
    else:
        sitting = Pose(pitch=-LEVEL, lean=1.2, drop=0.35, twist=style.normal(0, 0.4)).but(hands=(0.35, -0.2, -0.55))
        rolled = ON_ALL_FOURS.but(roll=0.5, turn=style.uniform(0, 1.5))
        poses = [sitting, *one_of(style, [SQUATTING], [rolled, half_kneeling.but(turn=rolled.turn)])]
    poses += [ready.but(drop=0.25, lean=0.6, turn=poses[-1].turn), ready.but(turn=poses[-1].turn)]
    return [(0, flat), *((pace * style.uniform(0.7, 1.3), one) for one in poses)]


def lie(style: Generator, ready: Pose) -> list[Key]:
    flat = sprawled(style, style.choice([-LEVEL, -LEVEL, LEVEL]))
    stirred = one_of(style, flat, flat.but(right=(0.1, -0.3, 0.15), twist=style.normal(0, 0.2)))
    return [(0, flat), (style.uniform(1, 2), stirred), (style.uniform(1, 2), flat)]


def _aloft(style: Generator, ready: Pose) -> Pose:
    feet = {name: between(style, (0, 0.12, -0.4), (0.25, 0.6, 0.3)) for name in ("left_foot", "right_foot")}
    hands = between(style, (0.45, -0.35, -0.15), (0.75, 0.45, 0.3))
    return ready.but(**feet, hands=hands, drop=0, lean=style.uniform(-0.1, 0.4), look=(0, 0.3), elbows=(0.3, -1, -0.3))


def land(style: Generator, ready: Pose) -> list[Key]:
    depth, height = style.uniform(0.2, 0.7), style.uniform(0.3, 1.5) * (style.random() < 0.6)
    touching = _aloft(style, ready).but(left_foot=ready.left_foot, right_foot=ready.right_foot)
    sunk = ready.but(drop=depth, lean=depth * style.uniform(0.6, 1.6), shift=(0, -0.1))
    sunk = sunk.but(hands=between(style, (0.25, -0.6, 0), (0.55, -0.3, 0.35)))
    falling = [(0, _aloft(style, ready).but(lift=height)), (0.08 + 0.2 * height, touching)]
    return [*falling, *held(style, sunk, 0.14, 0.1 + depth), (style.uniform(0.25, 0.5) + depth / 2, ready)]


def leap(style: Generator, ready: Pose) -> list[Key]:
    """A game's jump: exaggerated, with the legs tucked, and often with the height left to the engine."""
    height, air = style.uniform(0.3, 1.2) * (style.random() < 0.7), style.uniform(0.2, 0.4)
    ahead = style.uniform(0, 2) * (style.random() < 0.4)
    sunk = ready.but(drop=style.uniform(0.2, 0.45), lean=style.uniform(0.3, 0.8), hands=(0.3, -0.5, -0.25))
    stretched = Pose(lift=0.3 * height).but(hands=between(style, (0.25, -0.4, 0.1), (0.5, 0.5, 0.4)))
    keys = [(0, ready), (style.uniform(0.12, 0.4), sunk), (0.15, stretched)]
    keys.append((air, _aloft(style, ready).but(lift=height, travel=(0, ahead / 2))))
    landed = sunk.but(hands=(0.4, -0.45, 0.2), travel=(0, ahead))
    landing = [(air, ready.but(travel=landed.travel, hands=(0.55, -0.2, 0.1))), (0.14, landed)]
    return keys + [*landing, (0.4, ready.but(travel=landed.travel))] * (style.random() < 0.7)


def free_fall(style: Generator, ready: Pose) -> list[Key]:
    """Upright with the legs dangling, or level like a skydiver, and the limbs drifting or flailing."""
    first = _aloft(style, ready)
    if style.random() < 0.3:
        first = first.but(pitch=style.choice([-1, 1]) * style.uniform(0.7, 1.4), lean=-0.2, hands=(0.65, 0.2, 0))
    other, share = _aloft(style, ready), style.uniform(0.1, 1)
    limbs = ("left", "right", "left_foot", "right_foot")
    second = first.but(**{n: (1 - share) * np.array(getattr(first, n)) + share * getattr(other, n) for n in limbs})
    pace = style.uniform(0.3, 0.8)
    return [(0, first), *repeated(style, [(pace, second), (pace, first)], 2, 3)]


def fly(style: Generator, ready: Pose) -> list[Key]:
    hands = one_of(style, {"hands": (0.2, 0.62, 0.1)}, {"right": (0.2, 0.62, 0.1)}, {"hands": (0.4, -0.55, -0.15)})
    flying = Pose(pitch=style.uniform(0.7, 1.5), look=(0, -0.8), left_foot=(0, style.uniform(0.1, 0.4), -0.15), lift=1)
    flying = flying.but(**hands, lean=-0.15)
    return [(0, flying), *repeated(style, [(0.7, flying.but(lift=1.08, roll=0.05)), (0.7, flying)], 1, 3)]


def swim(style: Generator, ready: Pose) -> list[Key]:
    """Breaststroke or front crawl."""
    body, pace = Pose(pitch=style.uniform(1.0, 1.55), look=(0, -0.7), lean=-0.1, lift=1), style.uniform(0.25, 0.7)
    if style.random() < 0.55:
        hands = [(0.08, 0.62, 0.1), (0.65, 0.25, 0.15), (0.35, -0.15, 0.3), (0.08, 0.1, 0.25)]
        feet = [(0, 0.1, 0), (0, 0.12, -0.05), (0.12, 0.55, -0.2), (0.4, 0.3, -0.05)]
        poses = [
            body.but(hands=hand, feet=foot, elbows=(1, -0.2, -0.2)) for hand, foot in zip(hands, feet, strict=True)
        ]
    else:
        circle = [(0.15, 0.62, 0.05), (0.15, 0, 0.58), (0.3, -0.6, 0.05), (0.5, 0, -0.25)]
        poses = [
            body.but(left=circle[at], right=circle[at - 2], elbows=(1, 0, -0.5), twist=0.4 * (0, -1, 0, 1)[at]).but(
                left_foot=(0, 0.14, 0.18 * (-1) ** at), right_foot=(0, 0.14, -0.18 * (-1) ** at)
            )
            for at in range(4)
        ]
    return repeated(style, [(pace, one) for one in poses], 2, 3)


def tread_water(style: Generator, ready: Pose) -> list[Key]:
    body, pace = Pose(lean=style.uniform(0, 0.4), pitch=style.uniform(0, 0.3), lift=1), style.uniform(0.45, 1.1)
    height, high, low = style.uniform(-0.35, -0.05), between(style, (0.1, 0.35, -0.2), (0.3, 0.6, 0.2)), (0.15, 0.18, 0)
    apart = body.but(hands=(0.7, height, 0.1), left_foot=high, right_foot=low, elbows=(1, -0.3, -0.4))
    together = apart.but(hands=(style.uniform(0.15, 0.4), height, 0.45), left_foot=low, right_foot=high, lift=1.06)
    return repeated(style, [(pace, apart), (pace, together)], 2, 4)


def slide(style: Generator, ready: Pose) -> list[Key]:
    running = Pose((0.25, -0.3, 0.3), (0.3, -0.4, -0.2), left_foot=(0, 0, 0.35), right_foot=(0, 0.4, -0.5), lean=0.3)
    low = Pose(pitch=-style.uniform(0.7, 1.3), lean=style.uniform(0.2, 0.6), roll=style.uniform(0, 0.4))
    low = low.but(
        left_foot=(0, 0.15, 0.25), right_foot=(0, 0.6, -0.1), right=(0.45, -0.35, -0.4), left=(0.4, -0.1, 0.3)
    )
    speed, seconds = style.uniform(0, 3), style.uniform(0.3, 0.8)
    poses = [(0, running), (0.3, low), (seconds, low), (0.35, SQUATTING), (0.25, running)]
    ahead = np.cumsum([speed * time for time, _ in poses])
    return [(time, one.but(travel=(0, far))) for (time, one), far in zip(poses, ahead, strict=True)]


def roll(style: Generator, ready: Pose) -> list[Key]:
    """Head over heels, tucked, from a crouch or a dive."""
    tucked = Pose(drop=0.65, lean=1.0, look=(0, 1.0), roll=style.normal(0, 0.25)).but(hands=(0.22, -0.3, 0.35))
    diving = Pose(pitch=style.uniform(0.9, 1.6), drop=0.15, lean=0.5).but(hands=(0.2, 0.35, 0.5))
    pace, far = style.uniform(0.13, 0.3), style.uniform(0, 0.7)
    poses = [diving, tucked.but(pitch=2.6), tucked.but(pitch=4.4), SQUATTING.but(pitch=2 * np.pi)]
    keys = [(pace, one.but(travel=(0, far * at))) for at, one in enumerate(poses, 1)]
    crouched = ready.but(drop=0.3, lean=0.7)
    return [(0, ready), (0.25, crouched), *keys, (0.4, ready.but(pitch=2 * np.pi, travel=(0, 4.5 * far)))]


def flip(style: Generator, ready: Pose) -> list[Key]:
    way, pace = style.choice([-1, -1, 1]), style.uniform(0.16, 0.28)
    sunk = ready.but(drop=0.35, lean=0.6, hands=(0.3, -0.5, -0.3))
    stretched = Pose(pitch=0.4 * way, lift=0.15).but(hands=(0.25, 0.55, 0.2))
    tucked = Pose(drop=style.uniform(0.1, 0.65), lean=style.uniform(-0.2, 0.8), lift=0.8).but(hands=(0.25, -0.3, 0.3))
    turning = [(pace, tucked.but(pitch=way * angle)) for angle in (2.1, 4.2)]
    over = [(pace, sunk.but(pitch=way * 2 * np.pi, hands=(0.4, -0.2, 0.4))), (0.5, ready.but(pitch=way * 2 * np.pi))]
    return [(0, ready), (0.4, sunk), (0.2, stretched), *turning, *over]


def hang(style: Generator, ready: Pose) -> list[Key]:
    """From a bar or a ledge, with the legs free or braced on the wall, still or edging sideways."""
    hanging = Pose(lift=0.5, look=(0, -0.2)).but(hands=between(style, (0.2, 0.45, 0.05), (0.35, 0.65, 0.3)))
    hanging = hanging.but(elbows=(1, -0.3, 0.3), feet=one_of(style, (0, 0.12, -0.05), (0, 0.2, -0.2), (0.1, 0.6, 0.35)))
    swung = hanging.but(pitch=style.normal(0, 0.08), roll=style.normal(0, 0.06))
    if style.random() < 0.35:
        swung = swung.but(left=np.add(hanging.left, (0.22, 0, 0)), left_foot=np.add(hanging.left_foot, (0.2, 0, 0)))
    pace = style.uniform(0.5, 1.2)
    return [(0, hanging), *repeated(style, [(pace, swung), (pace, hanging)], 1, 3)]


def climb_ladder(style: Generator, ready: Pose) -> list[Key]:
    high, low = (0.2, style.uniform(0.25, 0.55), 0.3), (0.2, style.uniform(-0.25, 0.1), 0.33)
    raised, planted = (0.05, style.uniform(0.45, 0.75), 0.28), (0.03, 0.14, 0.2)
    feet = (raised, planted)[:: style.choice([1, -1])]
    one = Pose(high, low, left_foot=feet[0], right_foot=feet[1], lean=style.uniform(0, 0.3), look=(0, -0.3))
    one = one.but(elbows=(0.6, -1, 0))
    other = one.but(left=low, right=high, left_foot=feet[1], right_foot=feet[0])
    pace, rise = style.uniform(0.3, 0.8), style.choice([0, 0, 0.35, -0.35])
    return [(pace, step.but(lift=3 + rise * at)) for at, step in enumerate([one, other] * 3)]
