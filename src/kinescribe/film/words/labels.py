"""What to call somebody who has no name. A label says what they wear or have, and never guesses a gender or age."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import combinations

from msgspec import Struct

from kinescribe.film.words.captions import Phrase
from kinescribe.film.words.nouns import COLOURS, GARMENTS, HUMANS, ONE_PERSON, SAME_THING
from kinescribe.film.words.viewer import Views

_TRAITS = {
    "with the bald head": "Is the person bald?",
    "in the hat": "Is the person wearing a hat?",
    "with glasses": "Is the person wearing glasses?",
}
_LEAST_ODDS = 2.3
_HAIR = {"black": "with dark hair", "brown": "with brown hair", "blonde": "with fair hair", "red": "with red hair"}
_HUES = COLOURS - {"black", "white", "grey"}
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth")
_OTHER_SUITS = re.compile(r"(futuristic|space|protective|hazmat|armou?red|diving|wet|bathing) suit", re.IGNORECASE)
"""None of these is what "the suit" brings to mind."""
_BRIEFLY = "\nGive a very brief answer."


class Appearance(Struct):
    marks: list[str]
    """Such as "in the red coat", the best first."""
    maybe: list[str]
    """Marks that the person may have too, which therefore can't single out anybody else."""

    def __add__(self, other: "Appearance") -> "Appearance":
        return Appearance(self.marks + other.marks, self.maybe + other.maybe)


def find_appearance(views: Views, body_shown: float) -> Appearance:
    odds = dict(zip(_TRAITS, views.odds(list(_TRAITS.values())).T, strict=True))
    found = Appearance(
        [trait for trait in _TRAITS if odds[trait].min() >= _LEAST_ODDS],
        [trait for trait in _TRAITS if odds[trait].min() > 1.5],
    )
    if not {"with the bald head", "in the hat"} & set(found.maybe):
        answers = views.answers(f"What color is the person's hair?{_BRIEFLY}", 3)
        first, second = ({_HAIR[word] for word in _words_of(answer) if word in _HAIR} for answer in answers)
        found.maybe += sorted(first | second)
        mixed = len(first) == len(second) == 1 and first | second == {_HAIR["black"], _HAIR["brown"]}
        found.marks += [_HAIR["black"]] if mixed else sorted(first & second)
    if body_shown < 0.4:
        return found
    return _agreed_clothes(views.answers(f"What is the person wearing?{_BRIEFLY}", 8)) + found


def captioned_clothes(captions: list[list[Phrase]]) -> Appearance:
    """What two captions, unasked, both say that their subject wears."""
    worn = []
    for phrases in captions:
        subject = next((index for index, phrase in enumerate(phrases) if phrase.noun in HUMANS), None)
        own = [] if subject is None or phrases[subject].noun not in ONE_PERSON else phrases[subject + 1 : subject + 2]
        worn.append(" ".join(word for phrase in own if phrase.noun in GARMENTS for word in phrase.words))
    return _agreed_clothes(worn)


def without_hues(appearance: Appearance) -> Appearance:
    """The model sees colours in black-and-white films too."""
    return Appearance([mark for mark in appearance.marks if not _HUES & set(mark.split())], appearance.maybe)


def _agreed_clothes(answers: list[str]) -> Appearance:
    first, second = map(_clothes, answers)
    return Appearance([mark for mark in first if mark in second][:1], first + second)


def choose_labels(appearances: Mapping[str, Appearance], seen_together: Callable[[str, str], bool]) -> dict[str, str]:
    """A different label for each person, with a mark that is theirs alone if they have one.

    "The second person in red" says that there are two, which is known only of people seen together.
    """
    holders = Counter(mark for appearance in appearances.values() for mark in {*appearance.marks, *appearance.maybe})
    labels: dict[str, str] = {}
    labelled = defaultdict[str, list[str]](list)
    for person, appearance in appearances.items():
        # Hair colour is the last resort: many share it, and the model often has it wrong.
        mark = min(appearance.marks, key=lambda mark: (holders[mark] > 1, mark.endswith("hair")), default="")
        colour = " ".join(word for word in mark.split() if word in COLOURS and not mark.endswith("hair"))
        alike = labelled[colour if colour and holders[mark] > 1 else mark]
        if mark and not alike:
            labels[person] = f"the person {mark}"
        elif (
            mark
            and len(alike) <= len(_ORDINALS)
            and all(seen_together(*pair) for pair in combinations([*alike, person], 2))
        ):
            labels[person] = f"the {_ORDINALS[len(alike) - 1]} person {mark}"
        else:
            labels[person] = f"{numbered(person)} {mark}".strip()
        alike.append(person)
    return labels


def numbered(person: str) -> str:
    return f"person {person.removeprefix('p')}"


def _words_of(answer: str) -> list[str]:
    return [SAME_THING.get(word, word) for word in re.findall(r"[a-z]+", answer.lower())]


def _clothes(answer: str) -> list[str]:
    """The ways to say what is worn, from the most exact to the least."""
    said = _words_of(_OTHER_SUITS.sub("", answer))
    garment = next((word for word in said if word in GARMENTS), None)
    own = [word for word in (said[: said.index(garment)] if garment else said) if word in COLOURS]
    colours = sorted({word for word in said if word in COLOURS})
    marks = [f"in the {own[0]} {garment}"] if garment and len(own) == 1 else []
    marks += [f"in {' and '.join(colours)}"] if len(colours) == 2 else []
    marks += [f"in {colour}" for colour in own[:1]]
    return marks + ([f"in the {garment}"] if garment not in (None, "shirt", "top", "jacket") else [])
