"""The bundled joint model's two decisions in the default `describe`: whom to mention, and where a pronoun is right."""

from collections.abc import Sequence

import torch

from kinescribe.film.grounding.footage import Clip, Figure, Footage
from kinescribe.film.joint.decoding import ENOUGH, Choice, choose
from kinescribe.film.joint.inputs import shown
from kinescribe.film.joint.model import bundled_joint

_MOST_SUBJECTS = 3


def subjects_of(footage: Footage, clip: Clip, previous: Sequence[Figure]) -> list[Figure]:
    """In the clip's order. One is chosen however low the chance."""
    if len(clip.figures) < 2:
        return clip.figures
    choices = sorted(_choices(footage, clip, previous), key=lambda one: -one.chance)
    chosen = choices[:1] + [choice for choice in choices[1:_MOST_SUBJECTS] if choice.chance >= ENOUGH]
    return [clip.figures[index] for index in sorted(choice.figure for choice in chosen)]


def refers_back(footage: Footage, track: int, start: float, end: float, before: Sequence[int]) -> bool:
    """Whether the attention ties a track to the same person's, among those of the sentence before."""
    clip = footage.clip_of(start, max(end, start + 0.1), {track: footage.tracks[track]})
    previous = [Figure(footage.person_of[index], [index], footage.tracks[index]) for index in before]
    choices = _choices(footage, clip, previous)
    return any(one.previous is not None and previous[one.previous].person == clip.figures[0].person for one in choices)


def _choices(footage: Footage, clip: Clip, previous: Sequence[Figure]) -> list[Choice]:
    """On one thread. The steps are tiny, and on a busy machine several threads spend their time waiting for another."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        return choose(bundled_joint(), shown(footage, clip, previous), 0)
    finally:
        torch.set_num_threads(threads)
