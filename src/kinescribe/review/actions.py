"""Keeping a motion cue's action and facts true to its corrected sentence."""

import re
from typing import cast

from msgspec.structs import replace

from kinescribe.description import Cue, Facts
from kinescribe.motion.actions import ACTIONS, OTHER
from kinescribe.motion.captioning.phrases import action_at, stem

_SAYS = {
    "part": r"hands?|arms?|legs?|foot|feet",
    "side": r"left|right|both",
    "count": r"\w+ times|once|twice|\d+",
    "direction": r"forwards?|backwards?|left|right|sideways|in place",
    "turn": r"turn\w*(?: \w+)?|circle",
    "speed": r"slow\w*|quick\w*|fast",
}


def with_action(cue: Cue, old: Cue, typed: str) -> Cue:
    """A fact goes when the words that told of it change, since then the measurement is in doubt."""
    action = typed.casefold() or (old.action if cue.text == old.text else _action_of(cue, old.action))
    kept = {
        fact: value
        for fact, value in cue.facts.items()
        if action == old.action and _said(fact, cue) == _said(fact, old)
    }
    return replace(cue, action=action, facts=cast(Facts, kept))


def _action_of(cue: Cue, old: str | None) -> str:
    words = re.findall(r"\w+", _without_mentions(cue))
    named = [action for at in range(len(words)) if (action := action_at(words, at))]
    if old in named or (old and old not in ACTIONS and set(map(stem, old.split())) <= set(map(stem, words))):
        return old or OTHER
    text = " ".join(words)
    phrased = [action.name for action in ACTIONS.values() if f" {action.phrase} " in f" {text} "]
    first = next(iter(named), None)
    if first in ACTIONS and not re.search(r"\b(while|not)\b", text.partition(stem(first.split()[0]))[0]):
        return first or OTHER
    return old if old in phrased else OTHER


def _said(fact: str, cue: Cue) -> list[str]:
    return re.findall(rf"\b(?:{_SAYS[fact]})\b", _without_mentions(cue))


def _without_mentions(cue: Cue) -> str:
    text = cue.text
    for mention in reversed(cue.mentions):
        text = text[: mention.span[0]] + text[mention.span[1] :]
    return text.casefold()
