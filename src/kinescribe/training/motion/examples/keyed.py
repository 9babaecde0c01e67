"""Training clips from the performer's keyed moves, each begun from one of the stances that suit it."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from kinescribe.motion.actions import NO_GESTURE, SIT, STAND, definition_of
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.performer import Controls, pose
from kinescribe.performer.keyed import emotes, exercises, falls, melee, ranged, stances
from kinescribe.performer.keyed.keys import Key, Pose, one_of, performed, roughened
from kinescribe.training.motion.examples.clips import Clip
from kinescribe.training.motion.labels.label_sets import ARMS, BODY, IDLE_ARMS, allowed, mark, track_of

Stance = Callable[[Generator], Pose]
Move = Callable[[Generator, Pose], list[Key]]

_STANCES: dict[Stance, tuple[str, tuple[str, ...]]] = {
    stances.relaxed: (STAND, (NO_GESTURE,)),
    stances.braced: (STAND, (NO_GESTURE, "guard")),
    stances.boxing: (STAND, ("guard",)),
    stances.two_handed: (STAND, ("guard", "hold weapon")),
    stances.rifle_low: (STAND, ("hold weapon",)),
    stances.rifle_raised: (STAND, ("aim",)),
    stances.pistol_raised: (STAND, ("aim",)),
    emotes.seated: (SIT, (NO_GESTURE,)),
}
"""What each stance is, on the body's track and on the arms'."""
_AT_EASE = (stances.relaxed,) * 4 + (stances.braced,)
_SEATED = (emotes.seated,)
_UNARMED = (stances.boxing, stances.boxing, stances.braced, stances.relaxed)
_ARMED = (stances.braced, stances.braced, stances.two_handed, stances.two_handed, stances.relaxed)
_AIMING = (stances.rifle_raised, stances.rifle_raised, stances.pistol_raised, stances.pistol_raised, stances.rifle_low)
_ANY = (*_UNARMED, *_ARMED, stances.relaxed, stances.rifle_low, stances.rifle_raised)

_THERE_AND_BACK: dict[tuple[Stance, ...], dict[str, Move]] = {
    _ARMED: {"slash": melee.slash, "chop": melee.chop, "stab": melee.stab, "spin attack": melee.spin_attack},
    _UNARMED: {"punch": melee.punch, "knee strike": melee.knee},
    (*_UNARMED, *_ARMED): {"kick": melee.kick, "block": melee.block},
    _ANY: {"dodge": melee.dodge, "get hit": melee.get_hit},
    _AIMING: {"shoot": ranged.shoot, "reload": ranged.reload},
    (stances.braced, stances.relaxed): {
        "draw bow": ranged.draw_bow,
        "cast": ranged.cast,
        "throw": ranged.throw,
        "dig": emotes.dig,
    },
    _AT_EASE: {
        "point": emotes.point,
        "salute": emotes.salute,
        "cheer": emotes.cheer,
        "shrug": emotes.shrug,
        "talk": emotes.talk,
        "beckon": emotes.beckon,
        "pray": emotes.pray,
        "cover face": emotes.cover_face,
        "scratch head": emotes.scratch_head,
        "phone": emotes.phone,
        "blow kiss": emotes.blow_kiss,
        "flex": emotes.flex,
        "shake hands": emotes.shake_hands,
        "hug": emotes.hug,
        "nod": emotes.nod,
        "shake head": emotes.shake_head,
        "look around": emotes.look_around,
        "bow": emotes.bow,
        "touch": emotes.touch,
    },
    (*_SEATED, *_SEATED, stances.relaxed): {"type": emotes.type_keys},
    _SEATED: {"drive": emotes.drive, "row": emotes.row},
}
"""Moves that leave a stance and come back to it."""
_WHOLE: dict[tuple[Stance, ...], dict[str, Move]] = {
    _ANY: {
        "die": falls.die,
        "land": falls.land,
        "jump": falls.leap,
        "roll": falls.roll,
    },
    _AT_EASE: {
        "fall": falls.fall,
        "get up": falls.get_up,
        "lie": falls.lie,
        "free fall": falls.free_fall,
        "fly": falls.fly,
        "swim": falls.swim,
        "tread water": falls.tread_water,
        "slide": falls.slide,
        "flip": falls.flip,
        "hang": falls.hang,
        "climb ladder": falls.climb_ladder,
    },
    (stances.relaxed,): {
        "push up": exercises.push_up,
        "plank": exercises.plank,
        "mountain climber": exercises.mountain_climber,
        "burpee": exercises.burpee,
        "sit up": exercises.sit_up,
        "leg raise": exercises.leg_raise,
        "bridge": exercises.bridge,
        "pull up": exercises.pull_up,
        "shoulder press": exercises.shoulder_press,
        "handstand": exercises.handstand,
        "balance": exercises.balance,
        "stretch": exercises.stretch,
    },
}
"""Moves that give all their own keys."""
_END_LYING = ("die", "fall")
KEYED_ACTIONS = tuple(name for table in (_THERE_AND_BACK, _WHOLE) for moves in table.values() for name in moves)


def keyed_clips(style: Generator) -> Iterator[Clip]:
    """Each move and each stance once, in a new style."""
    for action in KEYED_ACTIONS:
        controls, labels = keyed_move(style, action)
        yield Clip.of(pose(controls).with_face, labels)
    for stance in _STANCES:
        controls, labels = _waiting(style, stance)
        yield Clip.of(pose(controls).with_face, labels)


def keyed_move(style: Generator, action: str) -> tuple[Controls, Array]:
    """One performance of the action, and its frames' labels."""
    for table, perform in ((_THERE_AND_BACK, _there_and_back), (_WHOLE, _whole)):
        for suited, moves in table.items():
            if action in moves:
                return perform(style, one_of(style, *suited), moves[action], action)
    raise KeyError(action)


def _in_stance(stance: Stance, frames: int) -> Array:
    body, arms = _STANCES[stance]
    return np.tile([allowed(BODY, body), allowed(ARMS, *arms)], (frames, 1))


def _waiting(style: Generator, stance: Stance) -> tuple[Controls, Array]:
    """Breathing, or bobbing on the knees."""
    ready, pace = stance(style), style.uniform(0.25, 1.3)
    sunk = ready.but(drop=ready.drop + 0.07 * style.random() ** 2, lean=ready.lean + style.uniform(0, 0.06))
    controls = performed(style, [(0, ready), *[(pace, sunk), (pace, ready)] * int(np.ceil(1.5 / pace))])
    return controls, _in_stance(stance, len(controls.roll))


def _as_vigorous_as(action: str, style: Generator, keys: list[Key]) -> list[Key]:
    return roughened(style, keys) if "vigorous" in definition_of(action).training else keys


def _there_and_back(style: Generator, stance: Stance, move: Move, action: str) -> tuple[Controls, Array]:
    ready = stance(style)
    keys = _as_vigorous_as(action, style, move(style, ready))
    before, back, after = style.uniform([0.05, 0.3, 0.05], [0.9, 0.8, 0.9])
    again = ready.but(turn=keys[-1][1].turn, travel=keys[-1][1].travel)
    controls = performed(style, [(0, ready), (before, ready), *keys, (back, again), (after, again)])
    labels, track = _in_stance(stance, len(controls.roll)), track_of(action)
    start, stop = round(before * FPS), len(labels) - round(after * FPS)
    labels[start:stop, track] |= allowed(track, action)
    labels[start:stop, ARMS] |= IDLE_ARMS
    mark(labels, start + 1, stop - round(back * FPS / 3), action)
    return controls, labels


def _whole(style: Generator, stance: Stance, move: Move, action: str) -> tuple[Controls, Array]:
    keys = _as_vigorous_as(action, style, move(style, stance(style)))
    lying = style.uniform(0.1, 2) * (action in _END_LYING)
    controls = performed(style, [*keys, (lying, keys[-1][1])])
    labels = _in_stance(stances.relaxed, len(controls.roll))
    mark(labels, 0, len(labels), action)
    labels[len(labels) - round(lying * FPS) :, BODY] |= allowed(BODY, "lie")
    labels[len(labels) - round(max(lying - 0.8, 0) * FPS) :, BODY] = allowed(BODY, "lie")
    return controls, labels
