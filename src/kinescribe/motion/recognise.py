"""Decide what happens when: the network proposes, and geometry and calibrated confidence dispose."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kinescribe.motion.actions import OTHER, POSTURE_NAMES
from kinescribe.motion.features import step_centres
from kinescribe.motion.geometry import runs
from kinescribe.motion.joints import FPS, Array
from kinescribe.motion.measures.checks import FRAME_CONDITIONS, is_possible
from kinescribe.motion.measures.posture import is_noise, is_still, posture_of
from kinescribe.motion.measures.signals import NOTICEABLE_RANGE, hand_ranges
from kinescribe.motion.model import Encoding, Model, Settings
from kinescribe.motion.segments import Segment, track_segments

LOWEST_CONFIDENCE = 0.5
"""Below this an action is `other`."""
_UNVALIDATED_TRUST = 0.7  # shrinks the log-odds of an action that could not be tested
_GEOMETRY_ALONE = 0.7  # the posture rules' confidence, where the network doesn't back them
_SHORTEST_FILLER = round(0.75 * FPS)
# Almost any brief movement could be a moment of one of these.
_ACTIVITIES, _SHORTEST_ACTIVITY = ("dance", "dribble", "mop", "wipe"), 2 * FPS
_SHORTEST_UNFINISHED = round(0.75 * FPS)  # many gestures begin alike


def proposals(positions: Array, encoding: Encoding, settings: Settings) -> list[Segment]:
    """The network's segments on both tracks. Those that geometry rules out are `other`."""
    tracks = ((encoding.body, settings.body_classes), (encoding.arms, settings.arm_classes))
    sided = {action.name for action in settings.actions if action.part}
    least = {action.name: action.shortest * FPS for action in settings.actions}
    return [
        segment if _is_plausible(positions, segment, least.get(segment.action, 0)) else replace(segment, action=OTHER)
        for scores, classes in tracks
        for segment in track_segments(_within_conditions(positions, scores, classes), classes, positions, sided)
    ]


def _is_plausible(positions: Array, segment: Segment, least_frames: float) -> bool:
    unfinished = segment.arms_only and segment.stop == len(positions)
    shortest = _SHORTEST_ACTIVITY if segment.action in _ACTIVITIES else _SHORTEST_UNFINISHED * unfinished
    if segment.stop - segment.start < min(max(shortest, least_frames), len(positions) / 2):
        return False
    return is_possible(positions[segment.frames_with_margin], segment.action)


def _within_conditions(positions: Array, log_probabilities: Array, classes: list[str]) -> Array:
    probabilities = np.exp(log_probabilities)
    for name in sorted(FRAME_CONDITIONS.keys() & classes):
        condition, otherwise = FRAME_CONDITIONS[name]
        ruled_out = 0.99 * probabilities[:, classes.index(name)] * ~condition(positions)[step_centres(len(positions))]
        probabilities[:, classes.index(name)] -= ruled_out
        probabilities[:, classes.index(otherwise)] += ruled_out
    return np.log(probabilities + 1e-12)


def recognise(positions: Array, encoding: Encoding, model: Model, may_name: Callable[[Segment], bool]) -> list[Segment]:
    """Segments in order of start. The body's never overlap each other, nor do the arms'."""
    judged = [_judged(positions, one, model.settings) for one in proposals(positions, encoding, model.settings)]
    judged = [one if one is None or may_name(one) else replace(one, action=OTHER, confidence=0) for one in judged]
    noise = is_noise(positions)
    segments = [piece for segment in judged if segment for piece in _outside(segment, noise, _SHORTEST_FILLER)]
    segments = [] if noise.all() else _tidied(_merged(segments), len(positions), bool(noise.any()))
    segments += [Segment(start, stop, OTHER, noise=True) for start, stop in runs(noise)]
    return sorted(segments, key=lambda segment: (segment.start, segment.arms_only))


def calibrated(action: str, evidence: tuple[float, ...], settings: Settings) -> float:
    """The chance that the action is right."""
    trust = _UNVALIDATED_TRUST if action in settings.unvalidated else 1
    return float(1 / (1 + np.exp(-trust * np.dot(settings.calibration, evidence))))


def _judged(positions: Array, segment: Segment, settings: Settings) -> Segment | None:
    frames = positions[segment.frames]
    action = segment.action
    confidence = 0.0 if action == OTHER else calibrated(action, segment.evidence, settings)
    if confidence < LOWEST_CONFIDENCE:
        action = OTHER
    if action not in POSTURE_NAMES and is_still(frames):
        if segment.arms_only:
            return None
        action = posture_of(frames) or OTHER
        confidence = 0.0 if action == OTHER else _GEOMETRY_ALONE
    if action == OTHER and segment.arms_only and hand_ranges(frames).max() < NOTICEABLE_RANGE:
        return None
    return replace(segment, action=action, confidence=confidence)


def _outside(segment: Segment, covered: Array, shortest: int) -> list[Segment]:
    """What is left of a segment where `covered` is false."""
    if not covered[segment.frames].any():
        return [segment]
    return [
        replace(segment, start=segment.start + start, stop=segment.start + stop)
        for start, stop in runs(~covered[segment.frames])
        if stop - start >= shortest
    ]


def _merged(segments: list[Segment]) -> list[Segment]:
    """Neighbours that ended up with the same name are one segment."""
    merged: list[Segment] = []
    for segment in sorted(segments, key=lambda segment: (segment.arms_only, segment.start)):
        last = merged[-1] if merged else None
        if last and last.stop == segment.start and (last.action, last.arms_only) == (segment.action, segment.arms_only):
            merged[-1] = replace(last, stop=segment.stop, confidence=min(last.confidence, segment.confidence))
        else:
            merged.append(segment)
    return merged


def _tidied(segments: list[Segment], frames: int, may_be_empty: bool) -> list[Segment]:
    """Drop what adds nothing: standing under a gesture, nameless movement under an action, and slivers of either."""

    def covered_by(chosen: list[Segment]) -> Array:
        covered = np.zeros(frames, bool)
        for segment in chosen:
            covered[segment.frames] = True
        return covered

    kept = [segment for segment in segments if segment.action not in (OTHER, *POSTURE_NAMES)]
    for action, arms_only in ((OTHER, False), (OTHER, True), ("stand", False)):
        covered = covered_by(kept)
        fillers = [one for one in segments if (one.action, one.arms_only) == (action, arms_only)]
        pieces = [piece for filler in fillers for piece in _outside(filler, covered, _SHORTEST_FILLER)]
        kept += [piece for piece in pieces if piece.stop - piece.start >= min(_SHORTEST_FILLER, frames / 2)]
    kept += [segment for segment in segments if segment.action in POSTURE_NAMES[1:]]
    if kept or may_be_empty:
        return kept
    return [max(segments, key=lambda one: one.stop - one.start, default=Segment(0, frames, OTHER))]
