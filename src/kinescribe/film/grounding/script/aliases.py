"""Grouping the names that mean one role: Mary Jane, Mary and MJ, but not Mr. and Mrs. Bing."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from kinescribe.english.lexicon import FAMILY_TITLES, PARTICLES, TITLES, WORD
from kinescribe.film.grounding.script.records import Role


class Name(NamedTuple):
    titles: frozenset[str]
    words: tuple[str, ...]

    @staticmethod
    def of(text: str) -> "Name":
        keys = WORD.findall(unicodedata.normalize("NFC", text).casefold().replace("\u2019", "'"))
        words = tuple(key for key in keys if key not in TITLES | PARTICLES)
        return Name(TITLES.intersection(keys), words) if words else Name(frozenset(), tuple(keys))

    @property
    def family_pronoun(self) -> str | None:
        return next((FAMILY_TITLES[title] for title in sorted(self.titles) if title in FAMILY_TITLES), None)


def merge_aliases(written: Sequence[str], cast: Sequence[Role]) -> tuple[list[Role], dict[str, int | None]]:
    """The cast's roles and then the script's own, and the role of each written name. One that fits two has none."""
    roles, known = [Role(role.name, role.pronoun) for role in cast], [Name.of(role.name) for role in cast]
    names = {text: Name.of(text) for text in written}
    alone = {name.words[0] for name in names.values() if len(name.words) == 1 and not name.titles}
    role_of: dict[str, int | None] = {}
    for text in sorted(names, key=lambda text: (-len(names[text].words), -len(names[text].titles), text.isupper())):
        fits = [_fit(text, names[text], name, role.pronoun, alone) for name, role in zip(known, roles, strict=True)]
        # Of two that fit as well, the cast's role comes before the script's own, and Joey before Joey Sr.
        ranks = [(fit, number < len(cast), -len(known[number].words)) for number, fit in enumerate(fits)]
        if not any(fits):
            role_of[text] = len(roles)
            roles.append(Role(text.title() if text.isupper() and len(text) > 2 else text))
            known.append(names[text])
        else:
            role_of[text] = ranks.index(max(ranks)) if ranks.count(max(ranks)) == 1 else None
    return roles, role_of


def _fit(text: str, short: Name, full: Name, pronoun: str | None, alone: set[str]) -> int:
    """How well `short` could stand for `full`; 0 is not at all."""
    if short == full:
        return 5
    if text.isupper() and len(full.words) > 1 and "".join(short.words) == "".join(word[0] for word in full.words):
        return 1
    if not set(short.words) <= set(full.words):
        return 0
    if short.titles & full.titles:
        return 4
    if short.family_pronoun and short.family_pronoun != (full.family_pronoun or pronoun or short.family_pronoun):
        return 0
    if short.words == full.words:
        return 3
    # Somebody whom the script calls Rachel isn't also its Dr. Green.
    if short.titles and full.words[0] in alone and short.words[0] != full.words[0]:
        return 0
    return 2 if short.words[0] == full.words[0] else 1
