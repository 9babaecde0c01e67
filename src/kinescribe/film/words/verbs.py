"""The verbs that a caption may bring into a sentence. Each names something that a picture can show."""

from kinescribe.inflection import third_person

POSTURES = ("stand", "sit", "lie", "kneel", "crouch", "lean", "walk", "run")
_NEED_NO_OBJECT = "smile laugh cry dance sing sleep swim jump wave clap point climb fly float glow burn rise hang flow"
_NEED_AN_OBJECT = (
    "hold carry read write type eat drink smoke cook cut play ride drive aim fire use open push pull lift throw look"
    " work paint draw pour wash touch examine operate speak hover orbit cross sail travel move graze"
)
NEED_AN_OBJECT = frozenset(_NEED_AN_OBJECT.split())
_DOUBLED = frozenset(["sit", "run", "swim", "clap", "cut"])


def participle(verb: str) -> str:
    if verb == "lie":
        return "lying"
    return (verb + verb[-1] if verb in _DOUBLED else verb.removesuffix("e")) + "ing"


def conjugated(predicate: str, plural: bool) -> str:
    """A predicate starts with a verb in its base form."""
    verb, *rest = predicate.split(" ", 1)
    return " ".join([("are" if verb == "be" else verb) if plural else third_person(verb), *rest])


FROM_PARTICIPLE = {participle(verb): verb for verb in (*POSTURES, *_NEED_NO_OBJECT.split(), *NEED_AN_OBJECT)}
