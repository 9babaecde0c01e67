"""Put measured changes into clauses, each timed to its own event: "drops to one knee, then raises both arms"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.measures.changes import NOTICEABLE, SLIGHT, Change, arms, largest_changes, legs
from kinescribe.motion.measures.signals import hand_ranges

Clause = tuple[str, float, float]
"""Words, perhaps after a comma, and the shares of their segment at which their event starts and ends."""

_VERBS = """bend bends bending, bring brings bringing, crouch crouches crouching, dip dips dipping, draw draws drawing,
drop drops dropping, go goes going, hold holds holding, lean leans leaning, lift lifts lifting, lower lowers lowering,
move moves moving, raise raises raising, reach reaches reaching, rise rises rising, roll rolls rolling,
sink sinks sinking, sit sits sitting, spin spins spinning, spring springs springing,
straighten straightens straightening, stretch stretches stretching, sway sways swaying, sweep sweeps sweeping,
swing swings swinging, throw throws throwing, thrust thrusts thrusting, tip tips tipping, turn turns turning,
twist twists twisting"""
FORMS = {forms[0]: forms for forms in map(str.split, _VERBS.split(","))}
"""The changes' verbs, written out because the inflection library takes longer to load than a take does to describe."""
_FINITE, _PARTICIPLE = 1, 2
_EDGE = FPS // 3
_SIDELESS = (("to the (left|right)", "to one side"), ("the (left|right)", "one"))


def movement(positions: Array, body: Body) -> list[Clause]:
    """A whole predicate for movement with no name. Empty if nothing clear was measured."""
    changes = largest_changes(positions, body)
    posture = legs.posture_throughout(positions) if body.seen == "whole" else None
    hands = _held_hands(positions, body, changes)
    if changes:
        clauses = _clauses(changes, len(positions), _FINITE)
        around = [f"while {posture}"] * (posture not in (None, "standing")) + hands * (len(changes) < 3)
        clauses += [(f", {' '.join(around)}", clauses[-1][2], 1)] * bool(around)
    elif hands or posture:
        clauses = [(" ".join([f"stays {posture}" if posture else "holds a pose", *hands]), 0, 1)]
    else:
        return []
    return _as_captured(clauses, body)


def means(positions: Array, body: Body) -> list[Clause]:
    """What follows a vague verb: "(attacks) by swinging the right arm down"."""
    changes = largest_changes(positions, body)
    return _as_captured(_opened("by", _clauses(changes, len(positions), _PARTICIPLE)), body)


def while_at_rest(positions: Array, body: Body, is_alone: bool, says_the_arms: bool) -> list[Clause]:
    """What follows a posture: "(stands) and turns the head". In a take with nothing else, slight movement counts."""
    if (
        not is_alone
        and hand_ranges(positions[_EDGE:-_EDGE] if len(positions) > 3 * _EDGE else positions[:1]).max() < 0.35
    ):
        return []  # its edges are the ends of the actions beside it
    changes = largest_changes(positions, body, SLIGHT if is_alone else 1.5 * NOTICEABLE)
    clauses = _clauses(changes, len(positions), _FINITE)
    clauses = _opened("," if any(words.startswith("and ") for words, _, _ in clauses) else "and", clauses)
    if is_alone and not (clauses or says_the_arms):
        clauses = [(words, 0.3, 1) for words in _held_hands(positions, body, changes)]
    return _as_captured(clauses, body)


def _held_hands(positions: Array, body: Body, changes: Sequence[Change]) -> list[str]:
    is_seen = body.seen != "lower" and body.depth_is_known and all(change.part != "arms" for change in changes)
    return [f"with {words}"] if is_seen and (words := arms.held(positions)) else []


def _clauses(changes: Sequence[Change], frames: int, form: int) -> list[Clause]:
    links = [""] * bool(changes)
    for before, change in pairwise(changes):
        shared = min(before.stop, change.stop) - max(before.start, change.start)
        is_together = shared > 0.3 * min(before.stop - before.start, change.stop - change.start)
        links.append("and" if is_together else ", then")
    for at in range(1, len(links) - 1):
        links[at] = "," if links[at] == links[at + 1] == "and" else links[at]
    return [
        (f"{link} {FORMS[change.verb][form]} {change.rest}".strip(), change.start / frames, change.stop / frames)
        for link, change in zip(links, changes, strict=True)
    ]


def _opened(word: str, clauses: list[Clause]) -> list[Clause]:
    return [(f"{word} {words}" if at == 0 else words, start, end) for at, (words, start, end) in enumerate(clauses)]


def _as_captured(clauses: list[Clause], body: Body) -> list[Clause]:
    for pattern, plain in () if body.sides_are_known else _SIDELESS:
        clauses = [(re.sub(pattern, plain, words), start, end) for words, start, end in clauses]
    return clauses
