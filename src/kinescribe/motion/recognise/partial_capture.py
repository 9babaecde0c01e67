"""What may be said of a capture that lacks half the body, its depth, its path, its size or its sides."""

import re
from typing import cast

from kinescribe.description import Facts
from kinescribe.motion.actions import STAND, definition_of
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import SIDES
from kinescribe.motion.recognise.facts import Measured
from kinescribe.motion.recognise.segments import Segment

_SURE = 0.8
"""The network learnt from whole bodies in space, so on anything else its doubtful answers are dropped."""
_SURE_OF_THE_COMMON, _COMMON_WEIGHT = 0.65, 2  # for what the arms do most often, such as waving
_SIDELESS = (
    ("<limb>", "the (left|right)", "one"),
    ("<direction>", "to the (left|right)", "sideways"),
    ("<turn>", "^(left|right)$", "to one side"),
    ("<turn>", "^(left|right) | (to the )?(left|right)$", ""),
)


def may_be_named(segment: Segment, body: Body) -> bool:
    """Whether the capture shows enough to support the segment's action."""
    if body.seen == "whole" and body.depth_is_known:
        return True
    known = definition_of(segment.action)
    least = _SURE_OF_THE_COMMON if segment.arms_only and known.weight >= _COMMON_WEIGHT else _SURE
    if segment.confidence < least or ((known.needs_depth or known.is_vague) and not body.depth_is_known):
        return segment.action == STAND and body.seen != "upper"
    if body.seen == "upper" and segment.arms_only:
        return known.shown_by != "whole"
    return body.seen in ("whole", known.shown_by)


def withheld(measured: Measured, action: str, body: Body) -> Measured:
    """The measurements without those that the capture can't support."""
    unknown = set() if body.seen == "whole" else {"posture"}
    if not body.path_is_known:
        unknown |= {"direction", "speed", "pace", *["count"] * definition_of(action).airborne}
    if not body.size_is_known:
        unknown |= {"speed"}  # the pace is in legs a second, so it stands
    if not body.depth_is_known:
        unknown |= {"turn"}
    facts = cast(Facts, {name: value for name, value in measured.facts.items() if name not in unknown})
    measured = Measured(facts, {slot: words for slot, words in measured.phrases.items() if slot[1:-1] not in unknown})
    return measured if body.sides_are_known else _without_sides(measured)


def _without_sides(measured: Measured) -> Measured:
    """A turn's sign is its side. "Both hands" is true in a mirror too."""
    facts = {name: value for name, value in measured.facts.items() if name != "turn" and value not in SIDES}
    phrases = dict(measured.phrases)
    for slot, pattern, words in _SIDELESS:
        if slot in phrases:
            phrases[slot] = re.sub(pattern, words, phrases[slot])
    return Measured(cast(Facts, facts), phrases)
