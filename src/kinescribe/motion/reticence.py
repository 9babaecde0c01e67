"""What may be said of a capture that lacks half the body, its depth or its path."""

from typing import cast

from kinescribe.description import Facts
from kinescribe.motion.body import Body
from kinescribe.motion.facts import Measured
from kinescribe.motion.segments import Segment

_SURE = 0.8
"""The network learnt from whole bodies in space, so on anything else its doubtful answers are dropped."""
_OF_THE_TRUNK = {"bend", "side bend", "twist"}
_NEEDS_LEGS = {"carry", "mop", "dribble", "swing club"}
_OF_THE_LEGS = {"stand", "walk", "run", "jump", "climb", "kick", "sit", "sit down", "stand up", "squat"}
_NEEDS_DEPTH = {"turn", "twist", "catch", "push", "pull"}


def may_be_named(segment: Segment, body: Body) -> bool:
    if body.seen == "whole" and body.depth_is_known:
        return True
    if segment.confidence < _SURE or (segment.action in _NEEDS_DEPTH and not body.depth_is_known):
        return segment.action == "stand" and body.seen != "upper"
    if body.seen == "upper":
        return segment.action not in _NEEDS_LEGS if segment.arms_only else segment.action in _OF_THE_TRUNK
    return body.seen == "whole" or segment.action in _OF_THE_LEGS


def withheld(measured: Measured, action: str, body: Body) -> Measured:
    """The measurements without those that the capture can't support."""
    unknown = set() if body.seen == "whole" else {"posture"}
    if not body.path_is_known:
        unknown |= {"direction", "speed", "pace", *["count"] * (action == "jump")}
    if not body.depth_is_known:
        unknown |= {"turn"}
    facts = cast(Facts, {name: value for name, value in measured.facts.items() if name not in unknown})
    return Measured(facts, {slot: words for slot, words in measured.phrases.items() if slot[1:-1] not in unknown})
