"""What the words around an action ask of it: a side, a count, a direction, a pace or a turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kinescribe.library import vocabulary
from kinescribe.library.vocabulary import ARMS, DIRECTIONS, FILLER, LEGS, NUMBERS, PACES, SIDES
from kinescribe.motion.actions import OTHER, Action

ANY = 1e9
_GOING = ("walk", "run", "sneak", "skip", "crawl")


@dataclass
class Wish:
    actions: tuple[str, ...]
    """None of them, where the words name nothing that motion is described by."""
    words: list[str]
    """All but the action's phrase and filler: a film's sentence must hold these."""
    facts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The values allowed for side, direction and pace."""
    count: tuple[float, float] | None = None
    turn: tuple[float, float] | None = None
    """Degrees, either way."""
    turn_way: str | None = None
    ignored: list[str] = field(default_factory=list)
    """Words that motion can't be searched by."""


def wish_of(actions: tuple[str, ...], words: list[str], known: Mapping[str, Action]) -> Wish:
    said = set(words)
    goes = actions == (OTHER,) or (not actions and said & {"go", "goes", "going", "went"})
    if goes and said & {*DIRECTIONS, "left", "right"} and not said & (ARMS | LEGS):
        actions = _GOING
    parts = {known[name].part if name in known else None for name in actions}
    if (parts <= {"hand", "arm"} and said & LEGS and not said & ARMS) or (parts == {"leg"} and said & ARMS):
        actions = ()  # "lifts the left leg" is not a picking up
    wish = Wish(actions, [word for word in words if word not in FILLER])
    for at, word in enumerate(words):
        following = "".join(words[at + 1 : at + 2])
        if word not in FILLER and not (actions and _qualify(wish, word, following, said, known)):
            wish.ignored.append(word)
    if {"left", "right"} & said and wish.facts.get("direction", ())[:2] == ("left", "right"):  # "sidesteps right"
        wish.facts["direction"] = tuple(side for side in ("left", "right") if side in said)
    return wish


def kinds_named(words: list[str]) -> set[str] | None:
    """The kinds of fact that the words give, or None if they say more than that."""
    kinds = {"way": {*SIDES, *DIRECTIONS, *vocabulary.TURNING_WAYS}, "pace": set(PACES), "count": set(NUMBERS)}
    words = ["one" if word.isdecimal() else word for word in words if word not in FILLER | ARMS | LEGS]
    named = {kind for kind, known in kinds.items() if known.intersection(words)}
    return named if all(any(word in known for known in kinds.values()) for word in words) else None


def _qualify(wish: Wish, word: str, following: str, said: set[str], known: Mapping[str, Action]) -> bool:
    """Whether the word is something that the wish's actions are measured by."""
    actions = [known[name] for name in wish.actions if name != OTHER]
    has_side = not actions or any(action.part for action in actions)
    travels, turns = any(action.travels for action in actions), "turn" in wish.actions
    is_counted = bool(vocabulary.COUNTED.intersection(wish.actions))
    names_limb, circles = following in ARMS | LEGS, bool(said & {"circle", "circles", "curve"})
    number = NUMBERS.get(word) or (min(float(word), ANY) if word.isdecimal() else None)

    def allow(fact: str, *values: str) -> None:
        wish.facts[fact] = wish.facts.get(fact, ()) + values

    if word in SIDES and has_side:
        allow("side", word)
    elif word in vocabulary.TURNING_WAYS and (turns or travels):
        wish.turn_way = vocabulary.TURNING_WAYS[word]
    elif word in ("left", "right") and (turns or (travels and circles)):
        wish.turn_way = word
    elif word in ("left", "right") and travels and not names_limb:
        allow("direction", word)
    elif word in DIRECTIONS and travels:
        allow("direction", *DIRECTIONS[word])
    elif word in PACES and {"walk", "run"} & set(wish.actions):
        allow("pace", PACES[word])
    elif word in ("around", "round") and turns:
        wish.turn = (135, ANY)
    elif word in ("circle", "circles", "curve") and (travels or turns):
        wish.turn = (45 if word == "curve" or said & {"half", "quarter"} else 270, ANY)
    elif word in vocabulary.REPEATED and is_counted:
        wish.count = (2, ANY)
    elif number is None:
        return (word in ARMS | LEGS and has_side) or (word in ("degree", "degrees") and turns)
    elif names_limb and has_side and number in (1, 2):
        allow("side", *(["both"] if number == 2 else ["left", "right"]))
    elif turns and number >= 30:
        wish.turn = (0.75 * number, 1.25 * number)
    elif is_counted and not names_limb and following not in vocabulary.UNITS:
        wish.count = (number, number)
    else:
        return False
    return True
