"""Frame labels for a recording, from its publisher's labels, geometry and model-labelled spans.

Where the evidence is weak a frame allows several classes, so the network is never taught a guess.
"""

import csv
import re
from functools import cache
from importlib.resources import files

import numpy as np

from kinescribe.motion.actions import NO_GESTURE, OTHER
from kinescribe.motion.kinematics.geometry import (
    as_seen_by_body,
    heading,
    length,
    middle,
    per_second,
    runs,
    smoothed,
)
from kinescribe.motion.kinematics.joints import ANKLES, FPS, HIPS, KNEES, SHOULDERS, WRISTS, Array
from kinescribe.motion.measures.checks import is_possible
from kinescribe.motion.measures.signals import footwork
from kinescribe.training.motion.labels.activity import (
    arms_are_up,
    away_from_ends,
    extent,
    hand_speed,
    is_upright,
    pelvis_speed,
)
from kinescribe.training.motion.labels.classes import CUT_SETS, action_of_class, action_of_take
from kinescribe.training.motion.labels.label_sets import (
    ANYTHING,
    ARMS,
    BODY,
    IDLE_ARMS,
    IDLE_OR_UNKNOWN_ARMS,
    Label,
    allowed,
    allows,
    mark,
    track_of,
)
from kinescribe.training.motion.labels.sources import Recording

_KARATE_BLOCKS = ("gedanbarai", "syutouuke")
_OUTSIDE_VOCABULARY = r"human subject|signal|nursery|vacation|laugh|traffic|angry talk|range of motion"
_BUSY_ARMS = {"signal|traffic|laugh": "gesture", "angry talk": "talk", "|".join(_KARATE_BLOCKS): "block"}
_STAND = allowed(BODY, "stand")
_WHOLE_CLIP_IN_HDM05 = {"squat", "elbow to knee", "jump", "run", "sneak", "circle arms"}
_BEFORE_AND_AFTER = {"sit down": ("stand", "sit"), "stand up": ("sit", "stand"), "lie down": ("stand", "lie")}


def frame_labels(recording: Recording) -> Array:
    positions = recording.body.positions
    action = action_of_take(recording)
    if recording.source in CUT_SETS and action:
        labels = _cut_clip(positions, action, recording.source == "hdm05")
    elif recording.source == "utkinect":
        labels = _between_gestures(recording)
    else:
        labels = _titled_take(recording, action)
    published = [(start, end, action_of_class(label)) for start, end, label in _sound(recording.segments)]
    for start, end, name in [*published, *_model_labelled_spans().get(recording.name, [])]:
        if name:
            _mark_segment(labels, positions, round(start * FPS), round(end * FPS), name)
        else:
            labels[round(start * FPS) : round(end * FPS)] = ANYTHING
    for start, end in recording.body.gaps:
        labels[int(start * FPS) : int(end * FPS)] = ANYTHING
    return labels


def labels_in_reverse(labels: Array) -> Array | None:
    """Labels for playing a take of lying down backward, as getting up, which no set has. Otherwise None."""
    lying_down = allows(labels[:, BODY], "lie down")
    if not lying_down.any():
        return None
    rising = labels.copy()
    rising[lying_down, BODY] = [Label(one ^ {"lie down", "get up"}) for one in labels[lying_down, BODY]]
    return rising


def _sound(segments: list[tuple[float, float, str]]) -> list[tuple[float, float, str]]:
    """The segments without any that contains another, which is a publisher's typing slip."""
    return [one for one in segments if not any(one[0] < other[0] and other[1] < one[1] for other in segments)]


@cache
def _model_labelled_spans() -> dict[str, list[tuple[float, float, str]]]:
    spans: dict[str, list[tuple[float, float, str]]] = {}
    for row in csv.DictReader(files(__package__).joinpath("model_labelled_spans.csv").read_text().splitlines()):
        spans.setdefault(row["take"], []).append((float(row["start_s"]), float(row["end_s"]), row["action"]))
    return spans


def _mark_segment(labels: Array, positions: Array, start: int, stop: int, action: str) -> None:
    mark(labels, start, stop, action)
    if action == "carry":
        labels[start:stop, BODY] = np.where(
            pelvis_speed(positions)[start:stop] > 0.3, allowed(BODY, "walk"), ANYTHING[BODY]
        )
    elif track_of(action) == ARMS:
        labels[start:stop, BODY] |= _STAND
    else:
        labels[start:stop, ARMS] = IDLE_ARMS


def _footing(positions: Array, moving: Array, unclear: Label) -> Array:
    """Labels of stand, turn or `moving`, where the feet and the heading leave no doubt."""
    speed, upright = pelvis_speed(positions), is_upright(positions)
    feet = smoothed(length(per_second(positions[:, ANKLES])).max(axis=1), 0.2)
    labels = np.full(len(positions), unclear | allowed(BODY, "stand", "turn")) | moving
    labels[upright & (feet < 0.2) & (speed < 0.25)] = _STAND
    labels = np.where(speed > 0.45, moving, labels)
    turning = np.degrees(smoothed(per_second(heading(positions)), 0.2))
    for start, stop in runs((abs(turning) > 35) & upright & (speed < 0.42)):
        if abs(turning[start:stop].sum()) / FPS > 70 and not unclear:
            labels[start:stop] = allowed(BODY, "turn")
    return labels


def _gait(positions: Array, title: str) -> Array:
    walk, run = allowed(BODY, "walk"), allowed(BODY, "run")
    speed = pelvis_speed(positions)
    if "run" not in title:
        return np.full(len(speed), walk)
    if "walk" in title:
        return np.select([speed > 2.4, speed < 1.6], [run, walk], walk | run)
    return np.where(speed > 1.3, run, walk | run)


def _titled_take(recording: Recording, action: str | None) -> Array:
    positions, title = recording.body.positions, recording.label.lower()
    labels = np.tile(np.array(ANYTHING), (len(positions), 1))
    afoot = allowed(BODY, "walk", "run", "stand", "turn")
    labels[:, BODY] = _footing(positions, afoot, ANYTHING[BODY])
    labels[~arms_are_up(positions), ARMS] = IDLE_OR_UNKNOWN_ARMS
    if title in _KARATE_BLOCKS or re.search(_OUTSIDE_VOCABULARY, title):
        return _outside_vocabulary(positions, title)
    if action in ("dance", "sneak"):
        active = smoothed(hand_speed(positions) + pelvis_speed(positions), 0.3) > 0.3
        mark(labels, *extent(active), action)
        labels[footwork(positions) < 0.25, BODY] |= allowed(BODY, "stand", OTHER)
    elif action in ("punch", "dribble", "wipe", "mop", "carry"):
        labels[:, BODY] = _STAND if action in ("wipe", "mop", "punch") else afoot
        _mark_segment(labels, positions, *extent(hand_speed(positions) > 0.5 * (action != "carry")), action)
    elif "climb" in title:
        rising = abs(smoothed(per_second(middle(positions, HIPS))[:, 1], 0.5)) > 0.09
        raised = positions[:, ANKLES, 1].mean(axis=1) - positions[0, ANKLES, 1].mean() > 0.12
        labels[raised] = ANYTHING
        for start, stop in runs(rising & raised):
            if stop - start > 1.6 * FPS:
                mark(labels, start, stop, "climb")
    elif action in ("walk", "run", "stand", "jump") or re.search(r"walk|run|skip|sit |side step", title):
        labels[:, BODY] = _footing(positions, _gait(positions, title), allowed(BODY))
        labels[:, ARMS] = IDLE_ARMS | allowed(ARMS, "carry") if "box" in title else IDLE_ARMS
        if re.search(r"duck|happy|quick side", title):
            labels[:, BODY] |= allowed(BODY, OTHER, "sneak", "skip", "jump", "crouch walk", "dodge")
        if "look" in title:
            labels[:, ARMS] |= allowed(ARMS, "look around")
    elif action == "kick":
        labels[:] = allowed(BODY, "stand", "walk", "run", "turn", OTHER), IDLE_OR_UNKNOWN_ARMS
    elif title == "oiduki":
        labels[:] = allowed(BODY, "stand", "walk", OTHER), allowed(ARMS, "punch", NO_GESTURE, OTHER)
    return labels


def _outside_vocabulary(positions: Array, title: str) -> Array:
    labels = np.tile([allowed(BODY, "stand", "turn", OTHER), IDLE_OR_UNKNOWN_ARMS], (len(positions), 1))
    speed, upright = pelvis_speed(positions), is_upright(positions)
    labels[upright & (speed < 0.25), BODY] = _STAND
    labels[speed > 0.25, BODY] |= allowed(BODY, "walk", "sneak")
    labels[~upright, BODY] = allowed(BODY, OTHER, "bend", "crouch", "kneel", "crawl")
    if title in _KARATE_BLOCKS:
        labels[speed > 0.15, BODY] = allowed(BODY, OTHER)
    made = next((action for pattern, action in _BUSY_ARMS.items() if re.search(pattern, title)), OTHER)
    labels[:, ARMS] |= allowed(ARMS, made)
    labels[arms_are_up(positions) & (smoothed(hand_speed(positions), 0.3) > 0.3), ARMS] = allowed(ARMS, made)
    hand_high = (positions[:, WRISTS, 1] > positions[:, SHOULDERS, 1] + 0.1).any(axis=1)
    labels[hand_high, ARMS] |= allowed(ARMS, "raise hand", "wave")
    if "traffic" in title:
        labels[:, ARMS] |= allowed(ARMS, "wave", "point", "beckon")
    return labels


def _between_gestures(recording: Recording) -> Array:
    """Labels for UTKinect, whose performers walk about in unlabelled time, so that little is certain."""
    positions = recording.body.positions
    labels = np.tile([ANYTHING[BODY], IDLE_OR_UNKNOWN_ARMS | allowed(ARMS, "carry")], (len(positions), 1))
    speed, arms_up = pelvis_speed(positions), arms_are_up(positions)
    labels[speed > 0.5, BODY] = allowed(BODY, "walk", "turn")
    labels[(speed < 0.15) & is_upright(positions), BODY] = _STAND
    for start, end, label in _sound(recording.segments):
        action = action_of_class(label)
        if action and action != "carry" and track_of(action) == ARMS:
            near = slice(max(round((start - 1) * FPS), 0), round((end + 1) * FPS))
            labels[near][arms_up[near], ARMS] |= allowed(ARMS, action)
            labels[near, BODY] = np.where(speed[near] < 0.4, _STAND, labels[near, BODY])
    labels[~arms_up & (speed < 0.15), ARMS] = IDLE_ARMS
    return labels


def _cut_clip(positions: Array, action: str, optical: bool) -> Array:
    labels = np.tile([_STAND, IDLE_ARMS], (len(positions), 1))
    if optical:
        labels[smoothed(pelvis_speed(positions), 0.2) > 0.25, BODY] |= allowed(BODY, "walk", "turn")
    heights = smoothed(middle(positions, SHOULDERS)[:, None, 1:2], 0.05)
    if optical and action in _WHOLE_CLIP_IN_HDM05:
        mark(labels, 0, len(labels), action)
    elif action == "pick up and throw":
        lowest = int(heights.argmin())
        depth = np.ravel(heights.max() - heights)
        risen = lowest + extent(depth[lowest:] < 0.25 * depth.max())[0]
        mark(labels, extent(depth > 0.2 * depth.max())[0], risen, "pick up")
        if (stop := extent(hand_speed(positions) > 0.8)[1]) > risen + 8:
            mark(labels, risen, stop, "throw")
    elif track_of(action) == ARMS:
        mark(labels, *extent(arms_are_up(positions) | (hand_speed(positions) > 0.8)), action)
        if action == "hammer" and not is_possible(positions, action):  # one stroke alone looks just like a throw
            labels[labels[:, ARMS] != IDLE_ARMS, ARMS] |= allowed(ARMS, "throw")
    else:
        legs = smoothed(as_seen_by_body(positions)[:, KNEES.start : ANKLES.stop], 0.04)
        start, stop = away_from_ends(legs if action in ("kick", "walk", "run", "lunge", "bowl") else heights)
        before, after = _BEFORE_AND_AFTER.get(action, ("stand", "stand"))
        if before != after:
            start, stop = max(start - 5, 0), min(stop + 5, len(labels))  # the trunk leans before the body moves
            labels[:start, BODY] = labels[:start, BODY] if before == "stand" else allowed(BODY, before)
            labels[stop:, BODY] = allowed(BODY, after)
        mark(labels, max(start - 2, 0), min(stop + 2, len(labels)), action)
    return labels
