"""What the pose, the tracks and the soundtrack say of a claim. Still pictures show neither movement nor sound."""

import re

import numpy as np

from kinescribe.english.inflection import stem
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.picture.claims import Claim
from kinescribe.film.perceive.subjects import Stretch
from kinescribe.film.perceive.tracks.movement import travels
from kinescribe.film.pose.bodies import POSES_A_SECOND
from kinescribe.film.pose.poses import seen_joints
from kinescribe.motion.kinematics.joints import ANKLES
from kinescribe.speech.spans import overlapping

_GAITS = ("walk", "run", "chase", "march", "hike")
_MOSTLY = 0.6


def is_posed(claim: Claim, excerpt: Excerpt, stretch: Stretch) -> bool:
    """Whether the motion recogniser found the same action, however unsure it was."""
    said = {stem(word) for word in re.findall(r"\w+", f"{claim.verb} {claim.rest}")}
    return any(
        event.movement
        and event.who in claim.who
        and _share(event, stretch) > 0
        and stem(event.movement.action.split()[0]) in said
        for event in (*excerpt.movements, *excerpt.hunches)
    )


def is_told_by_pose(excerpt: Excerpt, stretch: Stretch) -> bool:
    """Whether one person is seen, and the pose already says what their whole body does."""
    whole = [event for event in excerpt.movements if event.movement and event.movement.is_whole_body]
    return len(stretch.subjects) == 1 and sum(_share(event, stretch) for event in whole) > _MOSTLY


def is_belied(claim: Claim, excerpt: Excerpt, stretch: Stretch) -> bool:
    """Whether somebody is said to walk whose legs or head don't, or to talk when nobody is heard."""
    if claim.verb in _GAITS and claim.who and not claim.is_posed:
        return not any(_may_travel(excerpt, stretch, track) for track in claim.who)
    if claim.sort == "speech" and claim.verb != "sing" and excerpt.speech:
        return not overlapping((stretch.start, stretch.end), excerpt.speech)
    return False


def _may_travel(excerpt: Excerpt, stretch: Stretch, track: int) -> bool:
    analysis = excerpt.analysis
    if (poses := analysis.poses.get(track)) is not None:
        own = poses[(poses["time"] >= stretch.start) & (poses["time"] < stretch.end)]
        with_legs = np.isfinite(seen_joints(own)[:, ANKLES]).all(axis=(1, 2)).sum()
        if with_legs > _MOSTLY * POSES_A_SECOND * (stretch.end - stretch.start):
            return False  # the recogniser would have found a gait
    return travels(stretch.subjects[track], analysis.samples, analysis.film.aspect)


def _share(event: Event, stretch: Stretch) -> float:
    return max(min(event.end, stretch.end) - max(event.start, stretch.start), 0) / (stretch.end - stretch.start)
