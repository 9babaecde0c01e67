"""What the index keeps of a take beside its description: its gists, its rig, and a small figure to play."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kinescribe.description import Description
from kinescribe.library.records import POSES, Traits, Window
from kinescribe.motion.clips import Clip
from kinescribe.motion.kinematics.features import bones
from kinescribe.motion.kinematics.geometry import heading, length, middle, sampled, turned, unit
from kinescribe.motion.kinematics.joints import FPS, HEAD, HIPS, Array
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.recognise.gist import ONE_MOVE, gists_of, steps_of

FIGURE_RATE, FIGURE_UNIT = 15, 36
"""A figure's frames a second, and its steps to an adult's leg. A frame is each joint, then the way travelled."""
_SHORTEST_WINDOW = 0.6  # seconds
_STATURE = 1.8  # legs, from the ankles to the head


def traits_of(clip: Clip) -> Traits:
    duration, positions = clip.description.source.duration, clip.bodies[0].positions
    animation = clip.description.people[0].animation
    loops, root_motion = (animation.loops, animation.root_motion) if animation else (None, None)
    moments = sampled(positions, np.linspace(0, len(positions) - 1, POSES))
    poses = (unit(turned(bones(moments), -heading(moments))) * 127).round().astype(np.int8).tobytes()
    travels = root_motion if isinstance(root_motion, bool) else None
    return Traits(
        duration, clip.frames_between(0, duration), loops, travels, _rig_of(clip.take), poses, _figure(positions)
    )


def _rig_of(take: Take) -> str:
    """A name that is the same for every take of one skeleton: the joint that its limbs branch from, and a count."""
    branches = Counter(parent for parent in take.parents if parent >= 0)
    hub = next((joint for joint in range(len(take.names)) if branches[joint] > 2), None)
    return f"{len(take.names)} points" if hub is None else f"{take.names[hub]}, {len(take.names)} joints"


def _figure(positions: Array) -> bytes:
    """The body over its own hips, as it first faces, standing on its lowest point."""
    own = positions[:: FPS // FIGURE_RATE, : HEAD + 1]
    own = turned(own, np.full(len(own), -heading(positions[:FPS]).mean()))
    trunk = np.median(length(own[:, HEAD] - middle(own, HIPS)))
    own = own * _STATURE / (1 + trunk)  # a cartoon's legs may be a fifth of it
    ground = middle(own, HIPS) * [1, 0, 1]
    lowest = own[..., 1].min(1)
    lift = np.maximum(lowest - 0.45, lowest.min())  # a climber stays in the picture
    joints = own - ground[:, None] - lift[:, None, None] * [0, 1, 0]
    travelled = (ground % 1)[:, None]
    return (
        (np.nan_to_num(np.hstack([joints, travelled])) * FIGURE_UNIT).round().clip(-127, 127).astype(np.int8).tobytes()
    )


def gists_in(clip: Clip) -> tuple[bytes, list[Window]]:
    """A short clip is one move. A longer take has a gist for each cue, or for each part of a long cue."""
    gists, windows = b"", []
    for person, body in zip(clip.description.people, clip.bodies, strict=True):
        if body.kept_frames is None and (spans := list(_spans(clip.description, person.id))):
            gists += gists_of(steps_of(body.positions, body.loops), spans).tobytes()
            windows += [Window(*span, clip.frames_between(*span)) for span in spans]
    return gists, windows


def _spans(description: Description, person: str) -> Iterator[tuple[float, float]]:
    if description.source.duration <= ONE_MOVE:
        yield 0.0, description.source.duration
        return
    for cue in description.cues:
        if cue.mentions and cue.mentions[0].person == person and cue.end - cue.start >= _SHORTEST_WINDOW:
            edges = np.linspace(cue.start, cue.end, int((cue.end - cue.start) // ONE_MOVE) + 2).round(3).tolist()
            yield from pairwise(edges)
