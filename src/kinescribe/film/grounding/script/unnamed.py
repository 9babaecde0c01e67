"""Roles that a script never names: "the captain", "the old woman"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kinescribe.english.action_words import ROLES
from kinescribe.english.inflection import is_inflected
from kinescribe.english.lexicon import COMMON, TITLES, UNNAMED, WORD, overlap, words
from kinescribe.film.grounding.script.aliases import Name
from kinescribe.film.grounding.script.records import Reference, Role, Script, Sentence

_NOUNS = (UNNAMED.keys() | ROLES | TITLES) - words("dog cat monkey private major general miss col") | words(
    "sniper guest host chef cook judge priest monk nun lawyer reporter singer drummer conductor manager owner servant"
    " maid butler prisoner thief killer victim hunter farmer sailor engineer mechanic technician surgeon medic cashier"
    " passenger visitor tourist leader commander trooper warrior knight wizard witch clown nanny professor performer"
)
_PERSONAL_ENDING = re.compile(r"\w{3,}(ist|ician|man|keeper)")
_FOR_ANYBODY = words("man woman boy girl guy lady gentleman person stranger child kid teenager teen")
_SCENE = 120.0
"""Seconds after which "the man" may be another."""
_MOST_WORDS = 3


@dataclass
class _Cast:
    """A role as it was last mentioned."""

    role: int
    words: tuple[str, ...]
    end: float


def add_unnamed_roles(script: Script) -> None:
    """Add a reference for each. One that only ever comes with "a" is a passer-by, unless the cast has it."""
    found = [(sentence, *one) for sentence in script.sentences for one in _phrases(sentence)]
    definite, latest = {said[-1] for _, _, article, said in found if article == "the"}, list[_Cast]()
    listed = {_without_article(role.name): number for number, role in enumerate(script.roles)}
    for sentence, span, article, said in found:
        role = listed.get(said, listed.get(said[-1:]))
        if role is None and article == "the":
            titled = [number for number, one in enumerate(script.roles) if said[-1] in Name.of(one.name).titles]
            role = titled[0] if len(titled) == 1 else _recalled(latest, said, sentence)
        if role is None and said[-1] in definite:
            role = len(script.roles)
            script.roles.append(Role(_free_name(script, said), UNNAMED.get(said[-1]) or None))
            latest.append(_Cast(role, said, sentence.end))
        if role is not None:
            sentence.references = [one for one in sentence.references if not overlap(one.span, span)]
            sentence.references = sorted(
                [*sentence.references, Reference(span, role, "name")], key=lambda one: one.span
            )


def _recalled(latest: list[_Cast], said: tuple[str, ...], sentence: Sentence) -> int | None:
    """The role last called that. "The woman" may be the old woman, but "the young woman" isn't."""
    for one in sorted(latest, key=lambda one: -one.end):
        is_near = said[-1] not in _FOR_ANYBODY or sentence.start - one.end < _SCENE
        if one.words[-1] == said[-1] and set(said) <= set(one.words) and is_near:
            one.end = sentence.end
            return one.role
    return None


def _phrases(sentence: Sentence) -> Iterator[tuple[tuple[int, int], str, tuple[str, ...]]]:
    """The span of each phrase for a person, its article, and its other words."""
    text, found = sentence.text, list(WORD.finditer(sentence.text))
    keys, starts = [word[0].casefold() for word in found], {one.span[0] for one in sentence.references}
    for first in (at for at, key in enumerate(keys) if key in ("the", "a", "an")):
        nouns = []
        for last in range(first + 1, min(first + 1 + _MOST_WORDS, len(keys))):
            if text[found[last - 1].end() : found[last].start()] != " " or keys[last] in COMMON:
                break
            if keys[last] in _NOUNS or _PERSONAL_ENDING.fullmatch(keys[last]):
                nouns.append(last)
            elif nouns or (keys[last].endswith("s") and is_inflected(keys[last])):
                break
        end = found[nouns[-1]].end() if nouns else 0
        if nouns and not starts & {end + 1, end + 2}:  # not "the old man, Proog"
            yield (found[first].start(), end), keys[first], tuple(keys[first + 1 : nouns[-1] + 1])


def _without_article(name: str) -> tuple[str, ...]:
    return tuple(re.sub(r"^(the|an?) ", "", name.casefold()).split())


def _free_name(script: Script, said: tuple[str, ...]) -> str:
    name = f"the {' '.join(said)}"
    taken = sum(re.fullmatch(rf"{re.escape(name)}( \d+)?", role.name) is not None for role in script.roles)
    return f"{name} {taken + 1}" if taken else name
