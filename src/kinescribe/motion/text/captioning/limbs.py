"""Correct left and right in a caption from the measured side, since the paper's model confuses them."""

from kinescribe.description import Side
from kinescribe.motion.text.captioning.clauses import Predicate

_PLURALS = {"hand": "hands", "arm": "arms", "fist": "fists", "leg": "legs", "foot": "feet"}
_NOUNS = {"hand": ("hand", "arm", "fist"), "arm": ("hand", "arm"), "leg": ("leg", "foot")}
_OPPOSITE = {"left": "right", "right": "left"}


def with_side(predicate: Predicate, part: str, side: Side) -> Predicate:
    """The predicate with the acting limb, the first one named, on `side`. Other limbs swap with it."""
    predicate = _with_plain_both(predicate)
    words = [word for word, _ in predicate]
    singular = {form: noun for noun in _NOUNS[part] for form in (noun, _PLURALS[noun])}
    named = [
        at
        for at, word in enumerate(words[:-1])
        if word in (*_OPPOSITE, "both") and words[at + 1] in singular and words[at + 2 : at + 3] != ["side"]
    ]
    if not named or words[named[0]] == side:
        return predicate
    at, noun = named[0], singular[words[named[0] + 1]]
    if "both" not in (side, words[at]):
        return [
            (_OPPOSITE.get(word, word) if place in named else word, index)
            for place, (word, index) in enumerate(predicate)
        ]
    if side == "both" and len(named) > 1:  # "the left hand and the right hand"
        return predicate
    limb = ["both", _PLURALS[noun]] if side == "both" else ["the", side, noun]
    before = predicate[: at - (words[at - 1] in ("the", "their", "a"))]
    return [*before, *((word, predicate[at][1]) for word in limb), *predicate[at + 2 :]]


def _with_plain_both(predicate: Predicate) -> Predicate:
    """Shorten "both of their arms" to "both arms"."""
    kept: Predicate = []
    for word, index in predicate:
        if word == "their" and [said for said, _ in kept[-2:]] == ["both", "of"]:
            kept.pop()
        elif not (word == "their" and kept and kept[-1][0] == "both"):
            kept.append((word, index))
    return kept
