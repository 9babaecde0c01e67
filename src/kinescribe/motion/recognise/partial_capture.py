"""What may be said of a capture that lacks half the body, its depth, its path, its size or its sides."""

import re
from dataclasses import replace
from typing import cast

import numpy as np

from kinescribe.description import Facts
from kinescribe.motion.actions import NO_GESTURE, OTHER, STAND, TURN, broader_than, definition_of
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.geometry import across, unit
from kinescribe.motion.kinematics.joints import SHOULDERS, SIDES, Array
from kinescribe.motion.model.networks import Encoding, Model
from kinescribe.motion.recognise.facts import Measured
from kinescribe.motion.recognise.segments import Segment

_SURE = 0.8
"""A network that learnt from whole bodies in space isn't calibrated on others, so its doubtful answers are dropped."""
_SURE_OF_THE_COMMON, _COMMON_WEIGHT = 0.65, 2  # for what the arms do most often, such as waving
_SIDE_ON = 0.85
"""The sine of how far the shoulders are turned from a camera that no longer tells left limbs from right."""
_SIDELESS = (
    ("<limb>", "the (left|right)", "one"),
    ("<direction>", "to the (left|right)", "sideways"),
    ("<turn>", "^(left|right)$", "to one side"),
    ("<turn>", "^(left|right) | (to the )?(left|right)$", ""),
)


def without_depth(encoding: Encoding, model: Model) -> Encoding:
    """The scores, with each class that one camera can't tell counted as a broader one, or as no action."""
    tracks = []
    for scores, classes in ((encoding.body, model.body_classes), (encoding.arms, model.arm_classes)):
        columns = [classes.index(_in_a_picture(one, classes)) for one in classes]
        tracks.append(np.log(np.exp(scores) @ np.eye(len(classes), dtype=np.float32)[columns] + 1e-12))
    return replace(encoding, body=tracks[0], arms=tracks[1])


def _in_a_picture(name: str, classes: tuple[str, ...]) -> str:
    at_rest = NO_GESTURE if definition_of(name).needs_face else STAND if name == TURN else OTHER
    names = (name, *broader_than(name), at_rest)
    return next(one for one in names if one in classes and not definition_of(one).needs_depth)


def may_be_named(segment: Segment, body: Body, is_calibrated: bool = False) -> bool:
    """Whether the capture shows enough to support the segment's action. The model may be calibrated on its like."""
    if body.seen == "whole" and body.depth_is_known:
        return True
    known = definition_of(segment.action)
    least = _SURE_OF_THE_COMMON if segment.arms_only and known.weight >= _COMMON_WEIGHT else _SURE
    if (segment.confidence < least and not is_calibrated) or (
        (known.needs_depth or known.is_vague) and not body.depth_is_known
    ):
        return segment.action == STAND and body.seen != "upper"
    if body.seen == "upper" and segment.arms_only:
        return known.shown_by != "whole"
    return body.seen in ("whole", known.shown_by)


def shows_sides(positions: Array, body: Body) -> bool:
    """Whether left and right can be told in those frames. From the side, an estimator often confuses them."""
    if body.depth_is_known:
        return body.sides_are_known
    return bool(abs(unit(across(positions, SHOULDERS))[:, 2]).mean() < _SIDE_ON)


def withheld(measured: Measured, action: str, body: Body, positions: Array) -> Measured:
    """The measurements of those positions, without any that the capture can't support."""
    unknown = set() if body.seen == "whole" else {"posture"}
    if not body.path_is_known:
        unknown |= {"direction", "speed", "pace", *["count"] * (definition_of(action).airborne and body.depth_is_known)}
    if not body.size_is_known:
        unknown |= {"speed"}  # the pace is in legs a second, so it stands
    if not body.depth_is_known:
        unknown |= {"turn"}
    facts = cast(Facts, {name: value for name, value in measured.facts.items() if name not in unknown})
    phrases = {slot: words for slot, words in measured.phrases.items() if slot[1:-1] not in unknown}
    measured = Measured(facts, phrases, measured.cycles)
    if shows_sides(positions, body):
        return measured
    if facts.get("side") == "both" and not body.depth_is_known:  # a hidden limb is drawn where the other is
        facts.pop("side")
        limb = phrases.pop("<limb>", None)
        if limb and definition_of(action).limb_is_object:
            phrases["<limb>"] = "an arm" if facts.get("part") == "arm" else f"a {facts.get('part')}"
    return _without_sides(measured)


def _without_sides(measured: Measured) -> Measured:
    """A turn's sign is its side. "Both hands" is true in a mirror too."""
    facts = {name: value for name, value in measured.facts.items() if name != "turn" and value not in SIDES}
    phrases = dict(measured.phrases)
    for slot, pattern, words in _SIDELESS:
        if slot in phrases:
            phrases[slot] = re.sub(pattern, words, phrases[slot])
    return Measured(cast(Facts, facts), phrases, measured.cycles)
