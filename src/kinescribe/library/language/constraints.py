"""The constraints that a query puts on an action: a side, a count, a direction, a pace or a turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kinescribe.library.language import vocabulary
from kinescribe.library.language.vocabulary import ARMS, DIRECTIONS, FILLER, LEGS, NUMBERS, PACES, SIDES
from kinescribe.motion.actions import OTHER, TURN, Action, definition_of, family

ANY = 1e9


@dataclass
class Constraint:
    actions: tuple[str, ...]
    """Any of these will do. Empty where the words name no known action."""
    words: list[str]
    """The words other than the action's phrase and filler. A film's sentence must hold these."""
    facts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The values allowed for side, direction and pace."""
    count: tuple[float, float] | None = None
    turn: tuple[float, float] | None = None
    """The least and the most degrees, in either direction."""
    turn_way: str | None = None
    ignored: list[str] = field(default_factory=list)
    """Words that motion can't be searched by."""


def constraint_of(actions: tuple[str, ...], words: list[str], known: Mapping[str, Action]) -> Constraint:
    said = set(words)
    goes = actions == (OTHER,) or (not actions and said & {"go", "goes", "going", "went"})
    if goes and said & {*DIRECTIONS, "left", "right"} and not said & (ARMS | LEGS):
        actions = family("gait")
    parts = {known[name].part if name in known else None for name in actions}
    if (parts <= {"hand", "arm"} and said & LEGS and not said & ARMS) or (parts == {"leg"} and said & ARMS):
        actions = ()  # "lifts the left leg" is not a picking up
    constraint = Constraint(actions, [word for word in words if word not in FILLER])
    for at, word in enumerate(words):
        following = "".join(words[at + 1 : at + 2])
        if word not in FILLER and not (actions and _qualify(constraint, word, following, said, known)):
            constraint.ignored.append(word)
    if {"left", "right"} & said and constraint.facts.get("direction", ())[:2] == ("left", "right"):  # "sidesteps right"
        constraint.facts["direction"] = tuple(side for side in ("left", "right") if side in said)
    return constraint


def kinds_named(words: list[str]) -> set[str] | None:
    """The kinds of fact that the words give, or None if they say more than that."""
    kinds = {"way": {*SIDES, *DIRECTIONS, *vocabulary.TURNING_WAYS}, "pace": set(PACES), "count": set(NUMBERS)}
    words = ["one" if word.isdecimal() else word for word in words if word not in FILLER | ARMS | LEGS]
    named = {kind for kind, known in kinds.items() if known.intersection(words)}
    return named if all(any(word in known for known in kinds.values()) for word in words) else None


def _qualify(constraint: Constraint, word: str, following: str, said: set[str], known: Mapping[str, Action]) -> bool:
    """Add the word to the constraint, if its actions can be searched by it. Returns whether they can."""
    actions = [known[name] for name in constraint.actions if name != OTHER]
    has_side = not actions or any(action.part for action in actions)
    travels, turns = any(action.travels for action in actions), TURN in constraint.actions
    is_counted = any(definition_of(name).count for name in constraint.actions)
    names_limb, circles = following in ARMS | LEGS, bool(said & {"circle", "circles", "curve"})
    number = NUMBERS.get(word) or (min(float(word), ANY) if word.isdecimal() else None)

    def allow(fact: str, *values: str) -> None:
        constraint.facts[fact] = constraint.facts.get(fact, ()) + values

    if word in SIDES and has_side:
        allow("side", word)
    elif word in vocabulary.TURNING_WAYS and (turns or travels):
        constraint.turn_way = vocabulary.TURNING_WAYS[word]
    elif word in ("left", "right") and (turns or (travels and circles)):
        constraint.turn_way = word
    elif word in ("left", "right") and travels and not names_limb:
        allow("direction", word)
    elif word in DIRECTIONS and travels:
        allow("direction", *DIRECTIONS[word])
    elif word in PACES and any(definition_of(name).usual_pace for name in constraint.actions):
        allow("pace", PACES[word])
    elif word in ("around", "round") and turns:
        constraint.turn = (135, ANY)
    elif word in ("circle", "circles", "curve") and (travels or turns):
        constraint.turn = (45 if word == "curve" or said & {"half", "quarter"} else 270, ANY)
    elif word in vocabulary.REPEATED and is_counted:
        constraint.count = (2, ANY)
    elif number is None:
        return (word in ARMS | LEGS and has_side) or (word in ("degree", "degrees") and turns)
    elif names_limb and has_side and number in (1, 2):
        allow("side", *(["both"] if number == 2 else ["left", "right"]))
    elif turns and number >= 30:
        constraint.turn = (0.75 * number, 1.25 * number)
    elif is_counted and not names_limb and following not in vocabulary.UNITS:
        constraint.count = (number, number)
    else:
        return False
    return True
