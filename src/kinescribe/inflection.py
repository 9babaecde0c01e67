"""The forms of English verbs and pronouns."""

from enum import IntEnum


class Case(IntEnum):
    SUBJECT, OBJECT, POSSESSIVE, REFLEXIVE, INDEPENDENT = range(5)


PRONOUN_FORMS = {
    "he": ("he", "him", "his", "himself", "his"),
    "she": ("she", "her", "her", "herself", "hers"),
    "they": ("they", "them", "their", "themself", "theirs"),
}
"""In the order of `Case`."""

_PAST_FORMS = (
    "ran:run sat:sit stood:stand threw:throw thrown:throw knelt:kneel caught:catch swung:swing drew:draw drawn:draw "
    "drank:drink bent:bend crept:creep leapt:leap got:get rose:rise spun:spin took:take swept:sweep fought:fight "
    "struck:strike strode:stride flung:fling wrote:write"
)
IRREGULAR = dict(pair.split(":") for pair in _PAST_FORMS.split())
"""A past form's base form, where a stemmer can't find it."""


def third_person(verb: str) -> str:
    if verb == "be":
        return "is"
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "sh", "ch", "o")) else "s")
