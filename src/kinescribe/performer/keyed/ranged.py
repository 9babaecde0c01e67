"""Guns, bows, spells and throws. Each move gives the keys that follow a stance, `ready`."""

import numpy as np
from numpy.random import Generator

from kinescribe.performer.keyed.keys import Key, Pose, between, held, one_of, repeated


def shoot(style: Generator, ready: Pose) -> list[Key]:
    """Single shots or a burst, from a gun that is already raised."""
    is_burst = style.random() < 0.4
    size = style.uniform(0.02, 0.05) if is_burst else style.uniform(0.04, 0.14)
    kick = size * np.array([0, style.uniform(0.2, 1.5), -1])
    kicked = ready.but(left=np.add(ready.left, kick), right=np.add(ready.right, kick), lean=ready.lean - size)
    if is_burst:
        return repeated(style, [(0.05, kicked), (style.uniform(0.06, 0.16), ready)], 4, 12)
    return repeated(style, [(0.06, kicked), (style.uniform(0.2, 0.45), ready), (style.uniform(0, 0.3), ready)], 1, 3)


def reload(style: Generator, ready: Pose) -> list[Key]:
    """The gun tips up, and the other hand fetches a magazine from the belt, seats it and works the bolt."""
    gun = between(style, (0.03, -0.35, 0.18), (0.2, -0.02, 0.4))
    lowered = ready.but(right=gun, look=(0, style.uniform(0.1, 0.6)), twist=ready.twist * style.uniform(0.3, 1))
    at_gun = gun * [-1, 1, 1] + [0.08, -0.08, 0.06]
    belt = between(style, (0.1, -0.62, -0.12), (0.32, -0.45, 0.15))
    places = [at_gun, belt, belt, np.add(at_gun, (0, -0.08, 0)), np.add(at_gun, (0, 0.03, 0))]
    places += [np.add(at_gun, (0, 0.14, 0.08)), np.add(at_gun, (0, 0.14, -0.08))] * (style.random() < 0.5)
    pace = style.uniform(0.14, 0.42)
    return [(pace * style.uniform(0.6, 1.4), lowered.but(left=place)) for place in places]


def draw_bow(style: Generator, ready: Pose) -> list[Key]:
    """Some part of taking an arrow, drawing it to the cheek, aiming and loosing."""
    height, turned = style.uniform([-0.02, 1.0], [0.2, 1.55])
    drawn = ready.but(left=(-0.05, height, 0.85), right=(0.12, 0.1, style.uniform(-0.12, 0.12)), lean=0.05)
    drawn = drawn.but(right_elbow=(0.3, style.uniform(-0.1, 0.4), -1), hips=-0.6 * turned, twist=-0.4 * turned)
    nocked = drawn.but(left=(-0.03, height - style.uniform(0, 0.3), 0.65), right=(0.08, -0.05, 0.4), twist=0)
    quiver = ready.but(left=(0.1, -0.35, 0.4), right=(0.2, 0.3, -0.12), right_elbow=(0.6, 0.5, 0.6))
    loosed = drawn.but(right=between(style, (0.1, 0, -0.5), (0.3, 0.15, -0.2)))
    keys = [(style.uniform(0.3, 0.6), quiver)] * (style.random() < 0.35) + [(style.uniform(0.25, 0.6), nocked)]
    keys += held(style, drawn, 0.45, 1.6)
    return keys + held(style, loosed, 0.1, 0.5) * (style.random() < 0.65)


def cast(style: Generator, ready: Pose) -> list[Key]:
    """The hands gather, circle or rise, and then thrust or spread and stay there."""
    hand = one_of(style, "hands", "hands", "right")
    gathered = one_of(
        style,
        ready.but(grip=between(style, (0.15, -0.45, -0.05), (0.35, -0.1, 0.15)), twist=-0.6),
        ready.but(**{hand: between(style, (0.2, 0.3, -0.1), (0.5, 0.6, 0.2))}, lean=-0.15, look=(0, -0.3)),
        ready.but(**{hand: between(style, (0.4, -0.4, -0.25), (0.7, 0, 0.1))}, lean=-0.1),
        ready.but(**{hand: (0.06, -0.2, 0.22)}, drop=ready.drop + 0.12, lean=0.35),
    )
    released = one_of(
        style,
        *[ready.but(**{hand: between(style, (0.05, -0.15, 0.7), (0.2, 0.15, 0.8))}, shift=(0, 0.15), lean=0.25)] * 3,
        ready.but(**{hand: between(style, (0.2, 0.4, 0.1), (0.6, 0.65, 0.35))}, lean=-0.15, look=(0, -0.4)),
        ready.but(**{hand: (0.25, -0.6, 0.35)}, drop=0.45, lean=0.7),
    )
    released = released.but(twist=-ready.hips + 0.4 * (hand == "right"))
    weaving = [
        (style.uniform(0.2, 0.4), gathered.but(left=np.add(gathered.left, stir), right=np.add(gathered.right, -stir)))
        for stir in style.normal(0, 0.12, (style.integers(0, 4), 3))
    ]
    return [(style.uniform(0.3, 0.8), gathered), *weaving, *held(style, released, 0.22, 1.2)]


def throw(style: Generator, ready: Pose) -> list[Key]:
    """Overarm with the whole body, the other arm pointing the way."""
    cocked = ready.but(right=between(style, (0.25, 0.05, -0.45), (0.5, 0.35, -0.15)), right_elbow=(1, -0.5, -0.2))
    cocked = cocked.but(left=between(style, (0.05, -0.3, 0.35), (0.25, 0.15, 0.7)), hips=-0.7, twist=-0.5, lean=-0.15)
    stepped = ready.but(left_foot=(0.05, 0, style.uniform(0.2, 0.5)), shift=(0, 0.2), left=(0.35, -0.45, -0.1))
    release = stepped.but(right=(0.25, style.uniform(0.25, 0.5), 0.5), hips=0, twist=0.1, right_elbow=(1, -0.3, 0.3))
    spent = stepped.but(right=between(style, (-0.25, -0.55, 0.3), (0.05, -0.15, 0.65)), hips=0.3, twist=0.5)
    spent = spent.but(lean=style.uniform(0.2, 0.7))
    whip = style.uniform(0.1, 0.2)
    return [*held(style, cocked, 0.55, 0.25), (whip, release), (whip, spent), (0.15, spent)]
