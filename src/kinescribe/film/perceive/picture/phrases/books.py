"""The lists of phrases, with the prompts that stand for each phrase."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kinescribe.english.inflection import participle

GREYS = ("black", "white", "grey")
COLOURS = (*GREYS, "red", "pink", "purple", "blue", "green", "yellow", "orange", "brown")
GARMENTS = ("shirt", "jacket", "sweater", "dress", "suit", "uniform", "coat", "vest")
_HAIR = ("dark hair", "fair hair", "grey hair", "red hair", "a bald head", "a hat", "a cap", "a helmet", "a headscarf")
_EXPRESSIONS = {
    ("smile", ""): "with a big happy smile",
    ("cry", ""): "crying, with tears running down",
    ("look", "angry"): "looking furious",
    ("look", "frightened"): "looking terrified",
    ("look", "shocked"): "gaping in shock, with eyes wide open",
    ("grimace", ""): "grimacing in pain",
}
_NO_EXPRESSION = ("with a neutral face", "looking serious", "speaking", "seen from behind", "looking down", "in a blur")
_HUMANS = ("a man", "a woman", "a child", "a person in a costume", "a person seen from behind", "a blurred person")
_CREATURES = (
    "dog cat rabbit mouse bear monkey horse pig cow sheep fox lion squirrel bird duck penguin fish frog dragon monster"
    " robot alien"
)
_ANYBODY = ("a man", "a woman", "someone")
"""A phrase's embedding is the mean of these prompts', so that it favours no gender."""


class Phrase(NamedTuple):
    line: int
    """Phrases of one line mean much the same."""
    is_said: bool
    subject: str
    verb: str
    rest: str


Book = dict[Phrase, tuple[str, ...]]
"""Each phrase's prompts. A line is said only if its first phrase is."""


def prompts_for(subject: str, verb: str, rest: str) -> tuple[str, ...]:
    """With no subject, those for anybody."""
    doing = f"{participle(verb)} {rest}" if verb else rest
    subjects = (subject, f"a video still of {subject}") if subject else _ANYBODY
    return tuple(f"{who} {doing}".strip() + "." for who in subjects)


@cache
def books() -> dict[str, Book]:
    places = [Phrase(line, is_said, "", "", place) for line, is_said, _, place in _choices("places")]
    doings = [Phrase(line, is_said, "", verb, rest) for line, is_said, verb, rest in _choices("doings")]
    # Without these, anybody in a shop would shop, and anybody in a gym would exercise.
    idle = [Phrase(0, False, "", "stand", place.rest) for place in places if place.is_said]
    subjects = [
        Phrase(line, is_said, subject, verb, rest)
        for line, is_said, subject, does in _choices("subjects")
        for verb, _, rest in [does.partition(" ")]
    ]
    drawn = enumerate(["character", *_CREATURES.split()], subjects[-1].line + 1)
    subjects += [Phrase(line, True, f"a cartoon {creature}", "", "") for line, creature in drawn]
    return {
        "doings": {one: prompts_for(*one[2:]) for one in doings} | {one: prompts_for(*one[2:])[:2] for one in idle},
        "subjects": {one: prompts_for(*one[2:]) for one in subjects},
        "places": {
            one: tuple(f"{what} {one.rest}." for what in ("a scene", "a photo taken", "people")) for one in places
        },
        "clothes": dict(_clothes()),
        "hair": dict(_shown(line, True, "have", one, f"with {one}") for line, one in enumerate(_HAIR)),
        "glasses": dict(
            _shown(line, bool(one), "have", one, one and f"wearing {one}")
            for line, one in enumerate(["glasses", "sunglasses", ""])
        ),
        "expressions": dict(_shown(line, True, *said, one) for line, (said, one) in enumerate(_EXPRESSIONS.items()))
        | dict(_shown(len(_EXPRESSIONS), False, "", one, one) for one in _NO_EXPRESSION),
        "kinds": dict(_kinds()),
    }


def _clothes() -> Iterator[tuple[Phrase, tuple[str, ...]]]:
    for line, colour in enumerate(COLOURS):
        for garment in GARMENTS:
            yield _shown(line, True, "wear", f"{colour} {garment}", f"wearing a {colour} {garment}")
    yield from (_shown(len(COLOURS), False, "", one, one) for one in ("with a bare chest", "in a close-up"))


def _kinds() -> Iterator[tuple[Phrase, tuple[str, ...]]]:
    """What a head may belong to."""
    for who in _HUMANS:
        yield Phrase(0, False, who, "", ""), (f"a photo of {who}.", f"a film still of {who}.")
    for who in ("man", "woman", "child"):
        yield Phrase(1, True, "cartoon character", "", who), (f"a cartoon {who}.", f"a {who} in an animated film.")
    for line, who in enumerate(_CREATURES.split(), 1):
        yield Phrase(2 * line, True, who, "", ""), (f"a photo of a {who}.", f"a film still of a {who}.")
        yield (
            Phrase(2 * line + 1, True, f"cartoon {who}", "", ""),
            (f"a cartoon {who}.", f"a {who} in an animated film."),
        )


def _shown(line: int, is_said: bool, verb: str, rest: str, words: str) -> tuple[Phrase, tuple[str, ...]]:
    return Phrase(line, is_said, "", verb, rest), prompts_for("", "", words)[:2]


def _choices(name: str) -> Iterator[tuple[int, bool, str, str]]:
    """For each choice: its line's number, whether it is said, what stands before the colon, and the choice."""
    text = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
    for number, line in enumerate(line for line in text.splitlines() if line and not line.startswith("#")):
        for head, _, choices in (group.rpartition(": ") for group in line.removeprefix("~ ").split("; ")):
            for choice in choices.split(", "):
                yield number, not line.startswith("~") and choice[0] != "(", head, choice.strip("()").removesuffix("-")
