"""Close combat. Each move gives the keys that follow a stance, `ready`; the performer then returns to it."""

import numpy as np
from numpy.random import Generator

from kinescribe.performer.keyed.keys import Key, Pose, between, held, one_of


def _stepped_in(style: Generator, ready: Pose) -> Pose:
    """The weight goes into the blow, and often the front foot too."""
    step = style.uniform(0.1, 0.4) * (style.random() < 0.6)
    return ready.but(
        left_foot=np.add(ready.left_foot, (0, 0, step)),
        shift=(0, 0.6 * step + style.uniform(0, 0.12)),
        drop=ready.drop + style.uniform(0, 0.18),
        lean=ready.lean + style.uniform(0, 0.35),
    )


def _wielding(style: Generator, ready: Pose) -> tuple[str, Pose]:
    """What holds the weapon, as a name for `Pose.but`, and the pose with the other hand out of the way."""
    if np.linalg.norm(np.subtract(ready.left, np.multiply(ready.right, (-1, 1, 1)))) < 0.12:
        return "grip", ready
    return "right", ready.but(left=one_of(style, ready.left, between(style, (0.1, -0.5, -0.1), (0.55, -0.15, 0.4))))


def slash(style: Generator, ready: Pose) -> list[Key]:
    """One to three cuts: level, falling or rising, forehand or backhand."""
    (hand, base), keys = _wielding(style, ready), []
    way, power = style.choice([1, 1, -1]), style.uniform(0.4, 1.1)
    for _ in range(style.choice([1, 1, 1, 1, 2, 3])):
        slope, level = style.uniform(-0.35, 0.5), style.uniform(-0.25, 0.05)
        outside = (style.uniform(0.35, 0.75), style.uniform(-0.35, 0.1))
        inside = (-style.uniform(0.2, 0.5), style.uniform(0.05, 0.35))
        first, last = (outside, inside)[::way]
        swing, into = style.uniform(0.06, 0.16), _stepped_in(style, base)
        wound = base.but(**{hand: (first[0], level + slope, first[1])}, right_elbow=(1, -0.4, -0.1))
        through = into.but(**{hand: (0.1, level, 0.75)}, hips=ready.hips / 2, twist=0)
        spent = into.but(**{hand: (last[0], level - slope, last[1])}, lean=into.lean + 0.4 * slope)
        spent = spent.but(hips=ready.hips / 2 + 0.5 * way * power, twist=0.7 * way * power)
        keys += [
            (style.uniform(0.2, 0.65), wound.but(hips=ready.hips / 2 - 0.4 * way * power, twist=-0.7 * way * power)),
            (swing * 1.2, through),
            (swing, spent),
            (style.uniform(0.05, 0.3), spent),
        ]
        way *= -1
    return keys


def chop(style: Generator, ready: Pose) -> list[Key]:
    hand, base = _wielding(style, ready)
    out, swing = (0.05 if hand == "grip" else style.uniform(0.15, 0.35)), style.uniform(0.06, 0.14)
    leap = style.uniform(0.2, 0.7) * (style.random() < 0.2)
    raised = base.but(**{hand: between(style, (out, 0.3, -0.2), (out + 0.1, 0.6, 0.1))}, elbows=(0.7, 0, 0.7))
    raised = raised.but(lean=-style.uniform(0, 0.25), twist=-style.uniform(0, 0.5), drop=0, lift=leap)
    into = _stepped_in(style, base).but(twist=style.uniform(0, 0.5), hips=ready.hips * style.uniform(-0.3, 0.7))
    down = into.but(**{hand: between(style, (-0.05, -0.65, 0.2), (0.15, -0.25, 0.55))}, drop=into.drop + 0.5 * leap)
    down = down.but(lean=into.lean + style.uniform(0.1, 0.6))
    return [
        (style.uniform(0.15, 0.3), base.but(**{hand: (out + 0.1, 0, 0.35)}, drop=base.drop + 0.4 * leap)),
        (style.uniform(0.15, 0.45), raised),
        (swing * 1.3, into.but(**{hand: (out / 2, 0.3, 0.6)}, lift=leap / 2)),
        (swing, down),
        (style.uniform(0.1, 0.45), down),
    ]


def stab(style: Generator, ready: Pose) -> list[Key]:
    """A thrust from beside the hip, behind a lunge."""
    hand, base = _wielding(style, ready)
    height = style.uniform(-0.35, -0.05)
    drawn = base.but(**{hand: (0.28, height - 0.15, -style.uniform(0, 0.3))}, twist=-style.uniform(0.2, 0.6))
    out = _stepped_in(style, _stepped_in(style, base)).but(**{hand: (0.05, height, 0.85)}, lean=style.uniform(0.1, 0.5))
    out = out.but(hips=style.uniform(-0.2, 0.5), twist=style.uniform(0.2, 0.7))
    drawn = drawn.but(right_elbow=(0.4, 0, -1), shift=(0, -0.06))
    return [(style.uniform(0.25, 0.6), drawn), (style.uniform(0.1, 0.22), out), (style.uniform(0.1, 0.45), out)]


def spin_attack(style: Generator, ready: Pose) -> list[Key]:
    hand, base = _wielding(style, ready)
    way, seconds = style.choice([-1, 1]), style.uniform(0.4, 0.9)
    out = base.but(**{hand: (0.3 if hand == "grip" else 0.75, style.uniform(-0.3, 0.05), 0.4)}, feet=(0.08, 0, 0))
    return [
        (style.uniform(0.2, 0.6), base.but(**{hand: (0.4 * way, -0.1, 0.1)}, twist=-0.7 * way, turn=-0.3 * way)),
        (seconds / 2, out.but(turn=way * np.pi, lift=style.uniform(0, 0.15))),
        (seconds / 2, out.but(turn=way * 2 * np.pi, twist=0.5 * way)),
        (style.uniform(0.1, 0.3), _stepped_in(style, out).but(turn=way * 2 * np.pi, twist=0.7 * way)),
    ]


def punch(style: Generator, ready: Pose) -> list[Key]:
    """Jabs, crosses, hooks and uppercuts, each with the body behind it."""
    keys: list[Key] = []
    for _ in range(style.choice([1, 1, 1, 2, 3])):
        hand, way = one_of(style, ("left", -1), ("right", 1))
        into = _stepped_in(style, ready).but(twist=way * style.uniform(0.2, 0.6), hips=ready.hips + 0.3 + 0.4 * way)
        height = style.uniform(-0.15, 0.15)
        wound, struck, elbow = one_of(
            style,
            *[(getattr(ready, hand), (0.02, height, 0.85), (0.8, -0.6, 0))] * 2,
            ((0.35, -0.1, -0.15), (0.02, height, 0.85), (1, -0.3, -0.3)),
            ((0.5, -0.1, 0.15), (-0.12, height + 0.05, 0.5), (1, 0, 0.1)),
            ((0.25, -0.45, 0.2), (0.02, 0.25, 0.42), (0.2, -1, 0.3)),
        )
        keys += [
            (style.uniform(0.1, 0.4), ready.but(**{hand: wound}, twist=ready.twist - way * style.uniform(0, 0.5))),
            (style.uniform(0.1, 0.2), hit := into.but(**{hand: struck, f"{hand}_elbow": elbow})),
            (style.uniform(0.03, 0.18), hit),
            (style.uniform(0.15, 0.3), into.but(twist=ready.twist, hips=ready.hips)),
        ]
    return keys


def kick(style: Generator, ready: Pose) -> list[Key]:
    """A front, roundhouse or spinning kick."""
    foot, way = one_of(style, ("left_foot", -1), ("right_foot", 1), ("right_foot", 1))
    other = "right_foot" if way < 0 else "left_foot"
    height, round_house = style.uniform(0.55, 1.45), style.uniform(0.8, 1.6) * (style.random() < 0.5)
    spun = 2 * np.pi * way * (round_house > 0) * (style.random() < 0.3)
    on_one = ready.but(**{other: (0, 0, 0)}, drop=0.04, lift=style.uniform(0, 0.4) * (style.random() < 0.15))
    chamber = on_one.but(**{foot: (0.25 * round_house, 0.3 + 0.25 * height, 0.1)}, hips=way * round_house / 2)
    out = on_one.but(**{foot: (0, height + 0.1, 1.0)}, hips=way * round_house, turn=spun * 0.8)
    out = out.but(lean=-0.3 * height * (not round_house), tilt=-0.35 * way * round_house * height)
    out = out.but(**{foot.removesuffix("_foot"): between(style, (0.3, -0.55, -0.3), (0.6, -0.1, 0.2))})
    return [
        (style.uniform(0.1, 0.35), ready.but(shift=(0, 0.08), twist=-0.2 * way)),
        (style.uniform(0.15, 0.3), chamber.but(turn=spun / 2)),
        (style.uniform(0.08, 0.18), out),
        (style.uniform(0.12, 0.3), chamber.but(turn=spun, lift=0)),
    ]


def knee(style: Generator, ready: Pose) -> list[Key]:
    seizing = ready.but(hands=between(style, (0.08, -0.1, 0.35), (0.2, 0.2, 0.6)), shift=(0, 0.1))
    raised = between(style, (-0.05, 0.55, -0.05), (0.1, 0.85, 0.2))
    struck = ready.but(hands=between(style, (0.08, -0.45, 0.15), (0.3, -0.05, 0.4)), right_foot=raised, drop=0)
    struck = struck.but(left_foot=(0, 0, 0), hips=0.3, lean=style.uniform(-0.3, 0.25))
    return [(style.uniform(0.2, 0.5), seizing), (style.uniform(0.15, 0.3), struck), (0.08, struck)]


def block(style: Generator, ready: Pose) -> list[Key]:
    """Behind a shield, crossed or raised forearms, or a sword held across. It may then be struck."""
    cover = one_of(
        style,
        {"left": between(style, (-0.15, -0.15, 0.3), (0.05, 0.2, 0.45)), "left_elbow": (1, -0.3, 0.5)},
        {"left": between(style, (-0.15, 0, 0.3), (0.05, 0.3, 0.45)), "left_elbow": (1, 0, 0.5)},
        {"hands": between(style, (-0.08, 0.12, 0.18), (0.12, 0.28, 0.32)), "elbows": (0.3, -1, 0.6)},
        {"grip": between(style, (0.05, 0.05, 0.3), (0.25, 0.35, 0.45))},
        {"right": between(style, (-0.05, 0.05, 0.3), (0.2, 0.35, 0.45)), "right_elbow": (1, -0.3, 0.3)},
    )
    covered = ready.but(**cover, drop=ready.drop + style.uniform(0, 0.15), look=(0, style.uniform(0, 0.35)))
    struck = covered.but(lean=covered.lean - style.uniform(0.1, 0.35), shift=(0, -style.uniform(0.04, 0.15)))
    return held(style, covered, 0.22, 0.7) + [(0.1, struck), (0.3, covered)] * (style.random() < 0.5)


def dodge(style: Generator, ready: Pose) -> list[Key]:
    """The trunk ducks or sways out of the way, or the whole body darts aside."""
    bearing = style.choice([0.5, -0.5, 1, 1, 0]) * np.pi + style.normal(0, 0.2)
    way, size = np.array([np.sin(bearing), np.cos(bearing)]), style.uniform(0.35, 0.85)
    ducked = ready.but(drop=ready.drop + style.uniform(0.08, 0.35), shift=0.2 * way, tilt=-size * way[0])
    ducked = ducked.but(lean=ready.lean + size * (way[1] if way[1] > 0 else 0.7 * way[1]))
    if style.random() < 0.5:
        return [(style.uniform(0.18, 0.35), ducked), (style.uniform(0.05, 0.3), ducked)]
    far = way * style.uniform(0.8, 2)
    aloft = ducked.but(travel=far / 2, lift=style.uniform(0.02, 0.2), feet=(0.25 * abs(way[0]), 0, -0.2 * way[1]))
    landed = ready.but(travel=far, drop=ducked.drop, lean=ready.lean + 0.3)
    return [(style.uniform(0.08, 0.2), ducked), (style.uniform(0.1, 0.2), aloft), (style.uniform(0.12, 0.25), landed)]


def get_hit(style: Generator, ready: Pose) -> list[Key]:
    """The head and trunk are knocked away at once, the arms follow loosely, and the recovery is slow."""
    size, side = style.uniform(0.2, 1), style.choice([-1, 0, 1]) * style.uniform(0.4, 1)
    knocked = ready.but(twist=ready.twist + 0.7 * side * size, tilt=-0.4 * side * size, shift=(0, -0.15 * size))
    if style.random() < 0.6:
        flung = between(style, (0.25, -0.5, 0), (0.6, 0.1, 0.45))
        knocked = knocked.but(lean=ready.lean - 0.75 * size, look=(1.2 * side * size, -style.uniform(0.3, 0.9) * size))
    else:
        flung = between(style, (0.05, -0.5, -0.05), (0.3, -0.25, 0.25))
        knocked = knocked.but(lean=ready.lean + size, look=(side * size, 0.8 * size), drop=ready.drop + 0.2 * size)
    loose = min(size * style.uniform(0.5, 1.5), 1)
    left, right = (np.add(hand, loose * (flung - hand)) for hand in (ready.left, ready.right))
    reeling = knocked.but(left=left, right=right, drop=knocked.drop + 0.08 * size, look=np.multiply(knocked.look, 0.6))
    keys = [(style.uniform(0.06, 0.16), knocked), (style.uniform(0.08, 0.3), reeling)]
    if size > 0.6 and style.random() < 0.6:
        back = (0.2 * side, -style.uniform(0.1, 0.6))
        hunched = ready.but(travel=back, lean=style.uniform(0.3, 0.9), drop=ready.drop + 0.12, look=(0, 0.4))
        keys.append((style.uniform(0.25, 0.55), hunched.but(hands=between(style, (0.1, -0.5, 0.1), (0.4, 0, 0.3)))))
    return keys
