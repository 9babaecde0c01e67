"""Measure a segment, and put each measurement into words."""

from dataclasses import dataclass, field

import numpy as np

from kinescribe.description import Direction, Facts, Side
from kinescribe.english.action_words import NUMBER_WORDS
from kinescribe.motion.actions import STAND, TRAVEL, TURN, Action, definition_of
from kinescribe.motion.body.halves import Seen
from kinescribe.motion.kinematics.joints import HEAD, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures.footfalls import stays_in_place
from kinescribe.motion.measures.posture import is_still, is_stretched_out, posture_of, way_of_lying
from kinescribe.motion.measures.repetitions import Cycles, find_repetitions
from kinescribe.motion.measures.sides import acting_side, dominant
from kinescribe.motion.measures.signals import NOTICEABLE_RANGE, foot_ranges, hand_ranges
from kinescribe.motion.measures.travel import ground_speed, net_turn, travel_direction
from kinescribe.motion.recognise.segments import Segment

_OFF_FLOOR = 0.35  # legs
_SLOWEST = 0.3  # legs a second
ON_THE_GROUND = ("on", "the", "ground")
"""The tokens that are replaced, like slots, for somebody who lies on a bed or in water."""


@dataclass
class Measured:
    facts: Facts = field(default_factory=lambda: Facts())
    phrases: dict[str, str] = field(default_factory=dict)
    """Slot to the words that fill it."""
    cycles: Cycles = field(default_factory=list)
    """The repetitions that were counted."""


def measure(
    positions: Array,
    segment: Segment,
    action: Action | None,
    leg_metres: float,
    seen: Seen,
    known: Facts | None = None,
    floor: float | None = None,
) -> Measured:
    """A segment's facts and phrases. `action` is None for unnamed movement. `known` facts aren't measured again."""
    measured, known = Measured(), known or Facts()
    frames, padded = positions[segment.frames], positions[segment.frames_with_margin]
    if action is None:
        if not segment.noise:
            _add_nameless(measured, frames, segment.arms_only, seen)
        return measured
    side = (known.get("side") or acting_side(padded, action.name)) if action.part else None
    if action.part and side:
        measured.facts.update({"part": action.part, "side": side})
        measured.phrases["<limb>"] = _limb(action.part, side)
    elif action.part and action.limb_is_object:
        measured.phrases["<limb>"] = "an arm" if action.part == "arm" else f"a {action.part}"
    first = segment.frames_with_margin.start
    measured.cycles = [(first + start, first + end) for start, end in find_repetitions(padded, action.name, side)]
    if count := len(measured.cycles):
        measured.facts["count"] = count
        if count > 1:
            measured.phrases["<count>"] = _times(count)
    if is_on_the_ground(action) and floor is not None and abs(_lowest(frames) - floor) > _OFF_FLOOR:
        measured.phrases |= dict(zip(ON_THE_GROUND, (way_of_lying(frames), "", ""), strict=True))
    if action.travels:
        direction = known.get("direction") or travel_direction(frames, on_foot=not definition_of(action.name).airborne)
        _add_travel(measured, frames, action.name, leg_metres, direction)
    if action.travels or action.name == TURN:
        _add_turn(measured, frames if action.travels else padded, on_the_move=action.travels)
    return measured


def is_on_the_ground(action: Action) -> bool:
    """Whether the action's listed phrase has the words "on the ground"."""
    return " ".join(ON_THE_GROUND) in definition_of(action.name).phrase


def _lowest(frames: Array) -> float:
    return float(median(frames[:, :HEAD, 1].min(axis=1)))


def _limb(part: str, side: Side) -> str:
    return f"both {part}s" if side == "both" else f"the {side} {part}"


def _times(count: int) -> str:
    return "twice" if count == 2 else f"{NUMBER_WORDS[count - 1] if count <= len(NUMBER_WORDS) else count} times"


def _add_direction(measured: Measured, direction: Direction | None) -> None:
    if direction:
        measured.facts["direction"] = direction
        measured.phrases["<direction>"] = f"to the {direction}" if direction in ("left", "right") else direction


def _add_travel(measured: Measured, frames: Array, action: str, leg_metres: float, direction: Direction | None) -> None:
    _add_direction(measured, direction)
    if direction in ("left", "right") and (sideways := definition_of(action).sideways):
        measured.phrases[definition_of(action).phrase] = sideways
    if direction and action == TRAVEL:  # "moves forward on foot"
        measured.phrases |= {"on": "", "foot": "", "<direction>": f"{measured.phrases['<direction>']} on foot"}
    if direction == "in place" or definition_of(action).airborne:
        return
    speed = ground_speed(frames)
    if speed < _SLOWEST and stays_in_place(frames):  # the feet gave the direction, and they slip too much for a speed
        return
    measured.facts["speed"] = round(speed * leg_metres, 2)
    slow, quick = definition_of(action).usual_pace or (0, np.inf)
    if not slow <= speed <= quick:
        measured.phrases["<pace>"] = "slowly" if speed < slow else "quickly"


def _add_turn(measured: Measured, frames: Array, on_the_move: bool) -> None:
    degrees = net_turn(frames)
    if degrees is None:
        return
    measured.facts["turn"] = degrees
    way, size = "left" if degrees > 0 else "right", abs(degrees)
    if 150 <= size <= 210:
        amount = f"around to the {way}"
    elif on_the_move:
        amount = f"slightly {way}" if size < 60 else way if size < 330 else f"full circle to the {way}"
    else:
        amount = f"{way} by about {15 * round(size / 15)} degrees"
    measured.phrases["<turn>"] = amount


def _add_nameless(measured: Measured, frames: Array, arms_only: bool, seen: Seen) -> None:
    half = f"the {seen} body"
    if is_still(frames):
        measured.phrases["<still>"] = "holds a pose" if seen == "whole" else f"keeps {half} still"
        return
    roaming = {} if seen == "lower" else {"arm": hand_ranges(frames)}
    if not arms_only and seen != "upper":
        roaming["leg"] = foot_ranges(frames)
    moving = [
        (part, dominant(ranges, 0.45, 0.45) or "both")
        for part, ranges in roaming.items()
        if ranges.max() > NOTICEABLE_RANGE
    ]
    if moving:
        measured.phrases["<limb>"] = " and ".join(_limb(*limb) for limb in moving)
    elif seen != "whole":
        measured.phrases["<limb>"] = half
    if len(moving) == 1:
        measured.facts.update({"part": moving[0][0], "side": moving[0][1]})
    quarters = np.array_split(frames, min(len(frames), 4))
    if (direction := travel_direction(frames)) not in (None, "in place"):
        _add_direction(measured, direction)
    elif all(part == "arm" for part, _ in moving) and all(posture_of(quarter) == STAND for quarter in quarters):
        measured.phrases["<posture>"] = "while standing"
    elif is_stretched_out(frames):
        measured.phrases["<posture>"] = f"while lying {way_of_lying(frames)}"
