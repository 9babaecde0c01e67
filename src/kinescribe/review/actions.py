"""Keeping a motion cue's action and facts true to its corrected sentence."""

import re
from typing import cast

from msgspec.structs import replace

from kinescribe.description import Cue, Facts
from kinescribe.motion.actions import ACTIONS, OTHER
from kinescribe.motion.captioning.phrases import phrases_of, stem
from kinescribe.motion.captioning.tokens import tokenise

_SAYS = {
    "part": r"hands?|arms?|legs?|foot|feet",
    "side": r"left|right|both",
    "count": r"\w+ times|once|twice|\d+",
    "direction": r"forwards?|backwards?|left|right|sideways|in place",
    "turn": r"turn.*|circle.*",
    "speed": r"slow\w*|quick\w*|fast",
}


def with_action(cue: Cue, old: Cue, typed: str | None) -> Cue:
    """A fact goes when the words that told of it change, since then the measurement is in doubt."""
    is_kept = typed is None and cue.text == old.text
    action = old.action if is_kept else (typed or "").casefold() or _action_of(cue, None if typed == "" else old.action)
    kept = {
        fact: value
        for fact, value in cue.facts.items()
        if action == old.action and _said(fact, cue) == _said(fact, old)
    }
    return replace(cue, action=action, facts=cast(Facts, kept))


def _action_of(cue: Cue, old: str | None) -> str:
    """The old action while the main clause still names it, or else the first that it names."""
    words = tokenise(re.split(r"\b(?:while|not|never|without)\b|n['\u2019]t", _without_mentions(cue))[0])
    named = [phrase.action for phrase in phrases_of(words)]
    is_own_word = old and old not in (*ACTIONS, OTHER) and set(map(stem, old.split())) <= set(map(stem, words))
    if old and (old in named or is_own_word):
        return old
    return named[0] if named and named[0] in ACTIONS else OTHER


def _said(fact: str, cue: Cue) -> list[str]:
    return re.findall(rf"\b(?:{_SAYS[fact]})\b", _without_mentions(cue))


def _without_mentions(cue: Cue) -> str:
    text = cue.text
    for mention in reversed(cue.mentions):
        text = text[: mention.span[0]] + text[mention.span[1] :]
    return text.casefold()
