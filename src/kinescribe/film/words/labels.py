"""What to call somebody who has no name. A label says what they wear or have, and never guesses a gender or age."""

import re
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from kinescribe.film.words.viewer import Views

_COLOURS = [
    "black",
    "white",
    "grey",
    "red",
    "maroon",
    "burgundy",
    "pink",
    "purple",
    "blue",
    "green",
    "yellow",
    "gold",
    "orange",
    "brown",
    "beige",
    "tan",
]
_GARMENTS = [
    "jacket",
    "coat",
    "suit",
    "dress",
    "uniform",
    "shirt",
    "sweater",
    "hoodie",
    "blouse",
    "vest",
    "robe",
    "apron",
    "top",
]
_TRAITS = {
    "with the bald head": "Is the person bald?",
    "in the hat": "Is the person wearing a hat?",
    "with glasses": "Is the person wearing glasses?",
    "with the beard": "Does the person have a beard?",
    "with blond hair": "Does the person have blond hair?",
    "with long hair": "Does the person have long hair?",
    "with dark hair": "Does the person have dark hair?",
}
_LEAST_ODDS = 2.2
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]


class Appearance(Struct):
    marks: list[str]
    """Such as "in the red coat", the best first."""
    maybe: list[str]
    """Marks that the person may have too, which therefore can't single out anybody else."""


def find_appearance(views: Views, body_shown: float) -> Appearance:
    odds = dict(zip(_TRAITS, views.odds(list(_TRAITS.values())).T, strict=True))
    marks = [trait for trait in _TRAITS if odds[trait].min() >= _LEAST_ODDS]
    maybe = [trait for trait in _TRAITS if odds[trait].min() > 0.8]
    if body_shown >= 0.4:
        first, second = map(_clothes, views.answers("What is the person wearing?\nGive a very brief answer.", 7))
        maybe += first + second
        marks = [mark for mark in first if mark in second][:1] + marks
    return Appearance(marks, maybe)


def choose_labels(appearances: Mapping[int, Appearance]) -> dict[int, str]:
    """A different label for each person. Earlier people choose first."""
    holders = Counter(mark for appearance in appearances.values() for mark in {*appearance.marks, *appearance.maybe})
    labels, used = {}, Counter[str]()
    for person, appearance in appearances.items():
        mark = min(appearance.marks, key=lambda mark: (used[mark], holders[mark] > 1), default="")
        used[mark] += 1
        if mark and used[mark] == 1:
            labels[person] = f"the person {mark}"
        elif used[mark] <= len(_ORDINALS) and mark:
            labels[person] = f"the {_ORDINALS[used[mark] - 1]} person {mark}"
        else:
            labels[person] = numbered(person)
    return labels


def numbered(person: int) -> str:
    return f"person {person + 1}"


def _clothes(answer: str) -> list[str]:
    """The first thing worn, from the most exact wording to the least."""
    words = re.findall(r"[a-z]+", re.split(r",| and (?!white)| with ", answer.lower().replace("gray", "grey"))[0])
    colours = [word for word in words if word in _COLOURS]
    colour = colours[0] if len(colours) == 1 else None
    garment = next((word for word in words if word in _GARMENTS), None)
    exact = [f"in the {colour} {garment}"] if colour and garment else []
    return exact + [f"in {colour}"] * bool(colour) + [f"in the {garment}"] * (garment not in (None, "shirt", "top"))
