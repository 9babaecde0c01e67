"""Takes with rests of uneven length, which make a word's place in its sentence a poor guide to its time."""

import numpy as np
from numpy.random import Generator

from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.recognise.segments import Segment
from kinescribe.training.motion.datasets.published.public import Spans, draw_actions
from kinescribe.training.motion.examples.clips import Clip, joined

_LONGEST_REST, _LONGEST_PAUSE = 3.0, 0.7  # seconds: at either end of a take, and between its actions
_BLEND = 8


def with_rests(spans: Spans, random: Generator) -> tuple[Clip, list[Segment]]:
    """Some actions joined into one clip, with a rest before each and after the last."""
    clip, segments = None, []
    for action, piece, start, stop in draw_actions(spans, random):
        seated = piece if action == "stand up" else None
        rest = _rest(spans, seated, _LONGEST_REST if clip is None else _LONGEST_PAUSE, random)
        clip = rest if clip is None else joined(clip, rest, _BLEND)
        clip = joined(clip, piece, int(random.integers(6, 16)))
        segments.append(Segment(len(clip) - len(piece) + start, len(clip) - len(piece) + stop, action))
    assert clip is not None
    seated = clip.backwards() if segments[-1].action == "sit down" else None
    return joined(clip, _rest(spans, seated, _LONGEST_REST, random), _BLEND), segments


def _rest(spans: Spans, pose: Clip | None, longest: float, random: Generator) -> Clip:
    """Somebody standing, or holding the first frame of `pose`."""
    frames = 2 + int(random.integers(int(longest * FPS)))
    if pose is not None:
        return Clip(pose.bones[[0] * frames], np.zeros((frames, 4), np.float32), pose.labels[[0] * frames])
    standing = spans["stand"][random.integers(len(spans["stand"]))]
    clip, start, stop = standing[random.integers(len(standing))]
    return clip.cut(start, min(stop, start + frames), min((stop - start) / frames, 1))
