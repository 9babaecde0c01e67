"""What an animator asks of a whole clip: whether it loops, whether it travels, and when each foot is down."""

from collections.abc import Callable, Sequence

import numpy as np

from kinescribe.description import Animation, Contacts, Cue
from kinescribe.motion.actions import definition_of
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.geometry import length, middle
from kinescribe.motion.kinematics.joints import FPS, HIPS, Array
from kinescribe.motion.measures.footfalls import contacts, stays_in_place

_LEAST_TRAVEL = 0.25  # legs


def animation_of(
    body: Body, stretches: Sequence[tuple[int, int]], cues: Sequence[Cue], frames_at: Callable[[Array], Array]
) -> Animation:
    """Measured over those stretches of the body's rows. `frames_at` gives the file's own frames for some seconds."""
    is_whole = list(stretches) == [(0, len(body.positions))]
    animation = Animation(loops=body.loops and is_whole)
    if not (stretches and body.seen != "upper" and body.path_is_known and body.depth_is_known):
        return animation
    positions = body.positions[stretches[0][0] : stretches[-1][1]]
    first, last = middle(positions[[0, -1]], HIPS)
    animation.root_motion = bool(length((last - first)[::2]) > _LEAST_TRAVEL or not stays_in_place(positions))
    # A clip has no floor of its own, so feet that hang still look planted.
    aloft = [(cue.start, cue.end) for cue in cues if definition_of(cue.action or "").aloft]
    feet: list[list[tuple[int, int]]] = [[], []]
    for start, stop in stretches:
        for own, found in zip(feet, contacts(body.positions[start:stop]), strict=True):
            times = body.frames[np.add(np.array(found, int).reshape(-1, 2), (start, start - 1))] / FPS
            for begins, ends in aloft:
                times = times[(times.mean(axis=1) < begins) | (times.mean(axis=1) > ends)]
            own += map(tuple, frames_at(times).tolist())
    animation.contacts = Contacts(*feet)
    return animation
