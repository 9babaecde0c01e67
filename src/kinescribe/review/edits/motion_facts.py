"""Keeping a motion cue's action and facts true after its sentence, its times or its performer change."""

import re
from collections.abc import Mapping
from typing import cast, get_args

from msgspec import UNSET
from msgspec.structs import replace

from kinescribe.description import Cue, Facts, Repetition
from kinescribe.english.inflection import stem
from kinescribe.motion.actions import ACTIONS, OTHER, Action
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.measures.moments import Moment
from kinescribe.motion.recognise.facts import measure
from kinescribe.motion.recognise.partial_capture import withheld
from kinescribe.motion.recognise.segments import Segment
from kinescribe.motion.text.captioning.phrases import phrases_of
from kinescribe.motion.text.captioning.tokens import tokenise
from kinescribe.motion.text.statements import usable_stretches
from kinescribe.review.sentences.records import doubted, normalised, performer_of

_SAYS = {
    "part": r"hands?|arms?|legs?|foot|feet",
    "side": r"left|right|both",
    "count": r"\w+ times|once|twice|\d+",
    "direction": r"forwards?|backwards?|left|right|sideways|in place",
    "turn": r"turn.*|circle.*",
    "speed": r"slow\w*|quick\w*|fast",
    "meanwhile": "|".join(action.meanwhile for action in ACTIONS.values() if action.meanwhile),
}


_OF_THE_STRETCH = ("turn", "speed")
_OF_THE_STEPS = ("cadence", "symmetry")
_MOMENTS = get_args(Moment)
_LEAST_OVERLAP = 0.8
"""With no body to measure, `turn` and `speed` are kept if the old and new times overlap by this share."""
_DOUBTFUL_TURN_DEGREES = 30
_TURN = re.compile(r"\b(?:turn|circl)\w*(?: \w+){0,4}? (left|right)\b", re.IGNORECASE)


def with_action(cue: Cue, old: Cue, typed: str | None) -> Cue:
    """Set the cue's action from `typed` or from its text. A fact is dropped when the words that stated it change."""
    typed = typed and normalised(typed)
    is_kept = typed is None and cue.text == old.text
    action = old.action if is_kept else (typed or "").casefold() or _action_of(cue, None if typed == "" else old.action)
    kept = {
        fact: value
        for fact, value in cue.facts.items()
        if (action, performer_of(cue)) == (old.action, performer_of(old)) and _said(fact, cue) == _said(fact, old)
    }
    is_same = (action, performer_of(cue)) == (old.action, performer_of(old)) and _said("count", cue) == _said(
        "count", old
    )
    repetitions = cue.repetitions or () if is_same else ()
    if _said("side", cue) != _said("side", old):  # each one's side, and so its angle, is now in doubt
        repetitions = [Repetition(one.start, one.end) for one in repetitions]
    return replace(cue, action=action, facts=cast(Facts, kept), repetitions=list(repetitions) or UNSET)


def _action_of(cue: Cue, old: str | None) -> str:
    """The old action while the main clause still names it, or else the first that it names."""
    words = tokenise(re.split(r"\b(?:while|not|never|without)\b|n['\u2019]t", _without_mentions(cue))[0])
    named = [phrase.action for phrase in phrases_of(words)]
    is_own_word = old and old not in (*ACTIONS, OTHER) and set(map(stem, old.split())) <= set(map(stem, words))
    if old and (old in named or is_own_word):
        return old
    return named[0] if named and named[0] in ACTIONS else OTHER


def _said(fact: str, cue: Cue) -> list[str]:
    return re.findall(rf"\b(?:{_SAYS[fact]})\b", _without_mentions(cue)) if fact in _SAYS else []


def _without_mentions(cue: Cue) -> str:
    text = cue.text
    for mention in reversed(cue.mentions):
        text = text[: mention.span[0]] + text[mention.span[1] :]
    return text.casefold()


def measured_again(cue: Cue, old: Cue, bodies: Mapping[str, Body]) -> Cue:
    """Measure `turn` and `speed` over the cue's new times. With no body, keep them only after a small change."""
    if (cue.start, cue.end, performer_of(cue)) == (old.start, old.end, performer_of(old)):
        return cue
    if cue.start > old.start or cue.end < old.end:  # the moment, and some repetitions, may now lie outside it
        inside = [one for one in cue.repetitions or () if cue.start <= (one.start + one.end) / 2 <= cue.end]
        outdated = (*_MOMENTS, *(_OF_THE_STEPS if inside != cue.repetitions else ()))
        kept = cast(Facts, {name: value for name, value in cue.facts.items() if name not in outdated})
        cue = replace(cue, facts=kept, repetitions=inside or UNSET)
    body = bodies.get(performer_of(cue) or "")
    shared = min(cue.end, old.end) - max(cue.start, old.start)
    if not body and shared >= _LEAST_OVERLAP * (max(cue.end, old.end) - min(cue.start, old.start)):
        return cue
    measured = _measured(cue, body) if body else Facts()
    if said := _TURN.search(cue.text):
        turn = measured.get("turn", 0)
        if body and "turn" in cue.facts and abs(turn - cue.facts["turn"]) >= _DOUBTFUL_TURN_DEGREES:
            size = f"{abs(turn):g} degrees to the {'left' if turn > 0 else 'right'}" if turn else "slight or unclear"
            cue = doubted(cue, f"Between these times, the turn is {size}.")
        if (turn > 0) != (said[1].lower() == "left"):
            measured.pop("turn", None)
    elif "turn" not in cue.facts and cue.action != "turn":  # a person may have taken it out
        measured.pop("turn", None)
    facts = {name: value for name, value in cue.facts.items() if name not in _OF_THE_STRETCH}
    facts |= {name: value for name, value in measured.items() if name in _OF_THE_STRETCH}
    return replace(cue, facts=cast(Facts, facts))


def _measured(cue: Cue, body: Body) -> Facts:
    """The facts measured over a cue's times. There are none if it spans a gap in the capture."""
    start, stop, name = round(cue.start * FPS), round(cue.end * FPS), cue.action or OTHER
    touched = [(first, last) for first, last in usable_stretches(body) if min(last, stop) - max(first, start) > 1]
    if len(touched) != 1:
        return Facts()
    ((first, last),) = touched
    action = ACTIONS.get(name) or Action(name, "", travels=not cue.facts.keys().isdisjoint(_OF_THE_STRETCH))
    segment = Segment(max(start, first) - first, min(stop, last) - first, name)
    measured = measure(body.positions[first:last], segment, action, body.leg_metres, body.seen)
    return withheld(measured, name, body, body.positions[first:last][segment.frames]).facts
