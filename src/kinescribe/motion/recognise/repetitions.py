"""Each repetition of a segment, or each step of a gait, with its times, its side and its main joint's range."""

from msgspec import UNSET

from kinescribe.description import Facts, Repetition, Side
from kinescribe.motion.actions import definition_of
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import FPS, SIDES, Array
from kinescribe.motion.measures.angles import range_in_picture, range_in_space
from kinescribe.motion.measures.sides import acting_side
from kinescribe.motion.measures.steps import find_steps, gait_facts
from kinescribe.motion.recognise.facts import Measured
from kinescribe.motion.recognise.partial_capture import shows_sides
from kinescribe.motion.recognise.segments import Segment

_SIDES: tuple[Side, Side] = ("left", "right")
_ARM_JOINTS = ("shoulder", "elbow")


def measured_repetitions(
    positions: Array, points: Array | None, segment: Segment, measured: Measured, body: Body
) -> tuple[list[Repetition], Facts]:
    """The repetitions, timed from the first of `positions`, and a gait's facts. `points` are the picture's."""
    known, facts, spans = definition_of(segment.action), Facts(), list[tuple[float, float, Side | None]]()
    if known.steps:
        steps = find_steps(positions[segment.frames])
        facts = gait_facts(steps)
        spans = [(segment.start + step.start, segment.start + step.end, _SIDES[step.leg]) for step in steps]
        if not body.depth_is_known:  # a camera's frames are too far apart, and its guesses of the far leg too poor
            facts.pop("symmetry", None)
    elif "count" in measured.facts:
        for start, end in measured.cycles:
            side = measured.facts.get("side")
            if known.part and side in (None, "both"):  # the limbs may take turns
                side = acting_side(positions[start : end + 1], segment.action)
            spans.append((start, end, side))
    repetitions = []
    for first, last, side in spans:
        frames = slice(round(first), round(last) + 1)
        is_sided = shows_sides(positions[frames], body)
        said = side if side and (is_sided or (side == "both" and body.depth_is_known)) else UNSET
        repetitions.append(one := Repetition(first / FPS, last / FPS, said))
        if known.joint and body.seen in ("whole", "upper" if known.joint in _ARM_JOINTS else "lower"):
            _add_angle(one, known.joint, side, positions[frames], None if points is None else points[frames], body)
    return repetitions, facts


def _add_angle(one: Repetition, joint: str, side: Side | None, frames: Array, points: Array | None, body: Body) -> None:
    limbs = [SIDES.index(side)] if side in SIDES else [0, 1]
    if body.depth_is_known:
        if joint != "hip" or body.seen == "whole":  # with no upper body, the trunk is a stand-in
            one.joint, one.angle = joint, range_in_space(frames, joint, limbs)
    elif points is not None and (
        found := [own for limb in limbs if (own := range_in_picture(points, frames, joint, limb))]
    ):
        least, most = (round(sum(ends) / len(found)) for ends in zip(*found, strict=True))
        one.joint, one.angle = joint, (least, most)
