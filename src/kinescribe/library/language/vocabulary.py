"""The words that people search with, and what each asks of a cue."""

from kinescribe.english.action_words import NUMBER_WORDS
from kinescribe.english.lexicon import words
from kinescribe.motion.actions import ACTIONS, OTHER, kinds_of


def _action_phrases() -> dict[str, tuple[str, ...]]:
    phrases: dict[str, tuple[str, ...]] = {name: (name,) for name in ACTIONS}
    for action in ACTIONS.values():
        for phrase in filter(None, action.search.split(", ")):
            phrases[phrase] = (*phrases.get(phrase, ()), action.name)
    phrases["gesture"] += (OTHER,)
    return {"move": (OTHER,)} | {phrase: with_their_kinds(names) for phrase, names in phrases.items()}


def with_their_kinds(names: tuple[str, ...]) -> tuple[str, ...]:
    """An attack may be a slash. But nobody who asks for a walk or a jump wants a limp or a landing."""
    is_plain = {name: ACTIONS[name].travels and ACTIONS[name].is_class for name in names if name in ACTIONS}
    return tuple(dict.fromkeys(kind for name in names for kind in ((name,) if is_plain.get(name) else kinds_of(name))))


ACTION_PHRASES = _action_phrases()
DIRECTED_GAITS = {"sidestep": "sideways", "strafe": "sideways", "backpedal": "backward"}

NUMBERS = {word: number for number, word in enumerate(NUMBER_WORDS, 1)}
NUMBERS |= {"once": 1, "single": 1, "twice": 2, "double": 2, "thrice": 3, "triple": 3}
REPEATED = {"repeatedly", "several", "multiple", "many", "few"}
DIRECTIONS = {
    **dict.fromkeys(("forward", "forwards", "ahead"), ("forward",)),
    **dict.fromkeys(("backward", "backwards", "back", "reverse"), ("backward",)),
    **dict.fromkeys(("sideways", "sidewards", "side", "laterally"), ("left", "right")),
    **dict.fromkeys(("place", "spot", "treadmill"), ("in place",)),
}
PACES = {
    **dict.fromkeys(("slow", "slowly", "leisurely"), "slowly"),
    **dict.fromkeys(("quick", "quickly", "fast", "briskly", "brisk", "rapidly"), "quickly"),
}
TURNING_WAYS = {"clockwise": "right", "anticlockwise": "left", "counterclockwise": "left"}
SIDES = ("left", "right", "both")
ARMS = {"hand", "hands", "handed", "arm", "arms", "fist", "fists"}
LEGS = {"leg", "legs", "legged", "foot", "feet", "footed", "knee", "knees"}
UNITS = words("m meter meters metre metres cm s second seconds step steps people degrees")
THINGS = {"step", "pace", "box", "bat", "hammer", "basketbal", "basebal"}
"""Stems that are nouns, once there is a verb."""

LINKS = {
    **dict.fromkeys(("then", "next", "followed", "afterwards", "finally", "into", ";", ">"), "then"),
    **dict.fromkeys(("while", "whilst", "during", "when"), "while"),
    **dict.fromkeys(("not", "no", "without", "never", "except", "doesn't", "don't", "isn't"), "not"),
    **{",": ",", "and": "and", "but": "and", "&": "and", "or": "or", "before": "before", "after": "after"},
}
PROPS = words("air ground floor ball object chair")
FILLER = PROPS | words(
    "a an the person people someone somebody something anyone man woman guy character performer actor figure human "
    "he she they it his her their its him them who that which where is are was be does do doing did "
    "performs perform performing makes make making plays play playing goes go going went starts start begins "
    "with using on in at of to by from for as first time times x again "
    "find me show all any some take takes clip clips animation animations motion"
)
