"""What to call somebody who has no name. A label says what they wear or have, and never guesses a gender or age."""

import re
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from kinescribe.film.words.nouns import COLOURS, GARMENTS, SAME_THING, words
from kinescribe.film.words.viewer import Views

_TRAITS = {
    "with the bald head": "Is the person bald?",
    "in the hat": "Is the person wearing a hat?",
    "with glasses": "Is the person wearing glasses?",
}
_LEAST_ODDS = 2.3
_HAIR = {
    "with dark hair": words("black brown dark"),
    "with fair hair": words("blond blonde"),
    "with red hair": words("red"),
}
_ORDINALS = ("", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ", "tenth ")
_BRIEFLY = "\nGive a very brief answer."


class Appearance(Struct):
    marks: list[str]
    """Such as "in the red coat", the best first."""
    maybe: list[str]
    """Marks that the person may have too, which therefore can't single out anybody else."""


def find_appearance(views: Views, body_shown: float) -> Appearance:
    odds = dict(zip(_TRAITS, views.odds(list(_TRAITS.values())).T, strict=True))
    marks = [trait for trait in _TRAITS if odds[trait].min() >= _LEAST_ODDS]
    maybe = [trait for trait in _TRAITS if odds[trait].min() > 1.5]
    if body_shown >= 0.4:
        first, second = map(_clothes, views.answers(f"What is the person wearing?{_BRIEFLY}", 8))
        maybe += first + second
        marks = [mark for mark in first if mark in second][:1] + marks
    if not {"with the bald head", "in the hat"} & set(maybe):
        answers = [set(_words_of(answer)) for answer in views.answers(f"What color is the person's hair?{_BRIEFLY}", 3)]
        marks += [mark for mark, colours in _HAIR.items() if all(answer & colours for answer in answers)]
    return Appearance(marks, maybe)


def choose_labels(appearances: Mapping[str, Appearance]) -> dict[str, str]:
    """A different label for each person: a mark that is theirs alone, or else a shared one with "second" or "third"."""
    holders = Counter(mark for appearance in appearances.values() for mark in {*appearance.marks, *appearance.maybe})
    labels, used = {}, Counter[str]()
    for person, appearance in appearances.items():
        mark = min(appearance.marks, key=lambda mark: holders[mark] > 1, default="")
        family = " ".join(word for word in mark.split() if word in COLOURS) if holders[mark] > 1 else ""
        count = used[family or mark]
        used[family or mark] += 1
        labels[person] = f"the {_ORDINALS[count]}person {mark}" if mark and count < len(_ORDINALS) else numbered(person)
    return labels


def numbered(person: str) -> str:
    return f"person {person.removeprefix('p')}"


def _words_of(answer: str) -> list[str]:
    return [SAME_THING.get(word, word) for word in re.findall(r"[a-z]+", answer.lower())]


def _clothes(answer: str) -> list[str]:
    """The ways to say what is worn, from the most exact to the least."""
    said = _words_of(answer)
    garment = next((word for word in said if word in GARMENTS), None)
    own = [word for word in (said[: said.index(garment)] if garment else said) if word in COLOURS]
    colours = sorted({word for word in said if word in COLOURS})
    marks = [f"in the {own[0]} {garment}"] if garment and len(own) == 1 else []
    marks += [f"in {' and '.join(colours)}"] if len(colours) == 2 else []
    marks += [f"in {colour}" for colour in own[:1]]
    return marks + ([f"in the {garment}"] if garment not in (None, "shirt", "top", "jacket") else [])
