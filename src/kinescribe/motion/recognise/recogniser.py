"""Decide what happens when: the network's segments, less those that fail a geometric check or lack confidence."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np

from kinescribe.motion.actions import EXERCISE, OTHER, POSTURE_NAMES, STAND, Action, definition_of, is_rest
from kinescribe.motion.body.halves import arm_length
from kinescribe.motion.kinematics.features import step_centres
from kinescribe.motion.kinematics.geometry import has_face, runs
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.kinematics.loops import LONGEST_CYCLE, played_round
from kinescribe.motion.measures.checks import FRAME_CHECKS, is_possible
from kinescribe.motion.measures.posture import is_noise, is_still, posture_of
from kinescribe.motion.measures.signals import NOTICEABLE_RANGE, hand_heights, hand_ranges
from kinescribe.motion.model.networks import Encoding, Model, Settings
from kinescribe.motion.recognise.bounce import by_the_bounce
from kinescribe.motion.recognise.confidence import calibrated
from kinescribe.motion.recognise.segments import Segment, track_segments

LOWEST_CONFIDENCE = 0.5
"""Below this an action is `other`."""
_SURE_ENOUGH = 0.6  # below this, a broader name is better if it reaches this
_GEOMETRY_ALONE = 0.7  # the posture rules' confidence, where the network doesn't back them
_SHORTEST_RECORDING = round(1.5 * FPS)
_SHORTEST_FILLER = round(0.75 * FPS)
_SHORTEST_UNFINISHED = round(0.75 * FPS)  # many gestures begin alike
_LONGEST_PAUSE = 5 * FPS


def proposals(positions: Array, encoding: Encoding, model: Model, loops: bool = False) -> list[Segment]:
    """The network's segments on both tracks, without the names that geometry rules out. One with none is `other`."""
    body = by_the_bounce(positions, np.exp(encoding.body), model.body_classes)
    is_edited, is_cycle = loops or len(positions) < _SHORTEST_RECORDING, loops and len(positions) <= LONGEST_CYCLE
    return [
        _as_geometry_allows(positions, segment, model, is_cycle)
        for scores, classes in ((body, model.body_classes), (np.exp(encoding.arms), model.arm_classes))
        for segment in track_segments(
            _within_conditions(positions, scores, classes), encoding.states, classes, positions, model, is_edited
        )
    ]


def _as_geometry_allows(positions: Array, segment: Segment, model: Model, loops: bool) -> Segment:
    frames = positions[segment.frames_with_margin]
    # One round of a wave is only half of a to and fro, but one blow played thrice is no dance.
    if loops and len(frames) == len(positions) and "sustained" not in definition_of(segment.action).training:
        frames = played_round(positions, len(positions))
    for at, (name, _) in enumerate(segment.evidence):
        known = definition_of(name)
        # A kick with no leg in the air is no attack either, but a failed fall to death may pass as a fall.
        if name == OTHER or (at and not known.check) or (known.needs_face and not has_face(frames)):
            continue
        if _lasts(segment, len(positions), model.actions[name]) and is_possible(frames, name):
            return replace(segment, action=name, evidence=segment.evidence[at:])
    return replace(segment, action=OTHER, evidence=())


def _lasts(segment: Segment, frames: int, action: Action) -> bool:
    unfinished = segment.arms_only and segment.stop == frames
    shortest = max(action.shortest * FPS, definition_of(action.name).shortest * FPS, _SHORTEST_UNFINISHED * unfinished)
    return segment.stop - segment.start >= min(shortest, frames / 2)


def _within_conditions(positions: Array, probabilities: Array, classes: tuple[str, ...]) -> Array:
    checks = {name: own for name in classes if (own := definition_of(name).frame_check)}
    for name, (check, otherwise) in sorted(checks.items()):
        fails = ~FRAME_CHECKS[check](positions)[step_centres(len(positions))]
        ruled_out = 0.99 * probabilities[:, classes.index(name)] * fails
        probabilities[:, classes.index(name)] -= ruled_out
        probabilities[:, classes.index(otherwise if otherwise in classes else OTHER)] += ruled_out
    return np.log(probabilities + 1e-12)


def recognise(
    positions: Array, encoding: Encoding, model: Model, may_name: Callable[[Segment], bool], loops: bool = False
) -> list[Segment]:
    """Segments in order of start. The body's never overlap each other, nor do the arms'."""
    judged = [_judged(positions, one, model.settings) for one in proposals(positions, encoding, model, loops)]
    judged = [one if one is None or may_name(one) else replace(one, action=OTHER, confidence=0) for one in judged]
    kept = [one for one in judged if one]
    noise = is_noise(positions)
    segments = [
        piece
        for segment in (_in_sets(kept) if model.settings.for_pictures else kept)
        for piece in _outside(segment, noise, _SHORTEST_FILLER)
    ]
    segments = [] if noise.all() else _tidied(_merged(segments), len(positions), bool(noise.any()))
    segments += [Segment(start, stop, OTHER, noise=True) for start, stop in runs(noise)]
    return sorted(segments, key=lambda segment: (segment.start, segment.arms_only))


def _named(segment: Segment, settings: Settings) -> tuple[str, float]:
    """The narrowest name that is sure; failing that, the narrowest that is likely; and its confidence."""
    chances = [(name, calibrated(name, evidence, settings)) for name, evidence in segment.evidence]
    if definition_of(segment.action).is_literal and chances:
        chances = [(segment.action, max(chance for _, chance in chances))]
    for least in (_SURE_ENOUGH, LOWEST_CONFIDENCE):
        if found := next((one for one in chances if one[1] >= least), None):
            return found
    return OTHER, chances[0][1] if chances else 0.0


def _judged(positions: Array, segment: Segment, settings: Settings) -> Segment | None:
    frames = positions[segment.frames]
    action, confidence = _named(segment, settings)
    known = definition_of(action)
    if not (action in POSTURE_NAMES or known.held or known.needs_face or known.meanwhile) and is_still(frames):
        if segment.arms_only:
            return replace(segment, action=OTHER) if _holds_a_hand_up(frames) else None
        action = posture_of(frames) or OTHER
        confidence = 0.0 if action == OTHER else _GEOMETRY_ALONE
    if (
        action == OTHER
        and segment.arms_only
        and hand_ranges(frames).max() < NOTICEABLE_RANGE
        and not _holds_a_hand_up(frames)
    ):
        return None
    return replace(segment, action=action, confidence=confidence)


def _holds_a_hand_up(positions: Array) -> bool:
    """A hand that is kept near the shoulder's height is doing something, even if nobody knows what."""
    return bool(hand_heights(positions).min(axis=0).max() > -0.35 * arm_length(positions))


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


def _in_sets(segments: list[Segment]) -> list[Segment]:
    """Join an exercise's repetitions across a held pose, or a moment in which an estimator's errors hid it."""
    joined: list[Segment] = []
    for segment in sorted(segments, key=lambda segment: (segment.arms_only, segment.start)):
        pause = [*takewhile(partial(_is_pause_in, segment.action), reversed(joined))]
        last = joined[-len(pause) - 1] if len(pause) < len(joined) else None
        known = definition_of(segment.action)
        is_repeated = last and last.action == segment.action and known.family == EXERCISE and known.count
        if last and is_repeated and segment.start - last.stop <= _LONGEST_PAUSE:
            confidence = max(last.confidence, segment.confidence)
            joined[-len(pause) - 1 :] = [replace(last, stop=segment.stop, confidence=confidence)]
        else:
            joined.append(segment)
    return joined


def _is_pause_in(action: str, segment: Segment) -> bool:
    known = definition_of(segment.action)
    is_held = is_rest(segment.action) or (known.held and not known.count)
    return segment.action != action and (is_held or segment.confidence < _SURE_ENOUGH)


def _tidied(segments: list[Segment], frames: int, may_be_empty: bool) -> list[Segment]:
    """Drop what adds nothing: standing under a gesture, nameless movement under an action, and slivers of either."""

    def covered_by(chosen: list[Segment]) -> Array:
        covered = np.zeros(frames, bool)
        for segment in chosen:
            covered[segment.frames] = True
        return covered

    def uncovered(fillers: list[Segment], covered: Array) -> list[Segment]:
        pieces = [piece for filler in fillers for piece in _outside(filler, covered, _SHORTEST_FILLER)]
        return [piece for piece in pieces if piece.stop - piece.start >= min(_SHORTEST_FILLER, frames / 2)]

    kept = [segment for segment in segments if segment.action != OTHER and not is_rest(segment.action)]
    # A stance goes with a gait, and is left out beside anything else.
    covered = covered_by([one for one in kept if one.arms_only or definition_of(one.action).family != "gait"])
    stances = [one for one in segments if definition_of(one.action).is_stance]
    kept += uncovered(stances, covered)
    for action, arms_only in ((OTHER, False), (OTHER, True), (STAND, False)):
        kept += uncovered(
            [one for one in segments if (one.action, one.arms_only) == (action, arms_only)], covered_by(kept)
        )
    kept += [segment for segment in segments if segment.action in POSTURE_NAMES and segment.action != STAND]
    if kept or may_be_empty:
        return kept
    return [max(segments, key=lambda one: one.stop - one.start, default=Segment(0, frames, OTHER))]
