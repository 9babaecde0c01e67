"""Parsing the model's caption into phrases, so that each of its claims can be checked alone."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from kinescribe.english.inflection import third_person
from kinescribe.english.lexicon import words
from kinescribe.film.perceive.events import POSTURES, Thing, is_plural
from kinescribe.film.perceive.picture.vlm import Views
from kinescribe.film.perceive.picture.vocabulary import ADJECTIVES, COLOURS, FROM_PARTICIPLE, HUMANS, SAME_THING, VAGUE

_DETERMINERS = words("a an the his her their its another some several two three many various multiple")
_PREPOSITIONS = words(
    "in on at with of by near behind beside under over above below against through across along into onto from to"
    " toward towards around down up out inside outside between among amidst atop past off for"
)
_BREAKS = words(
    "is are was and or but that which who while as where possibly likely probably appears appear seems shown seen"
    " shows depicts features captures has have can be being there it he she they this set displayed visible reads"
    " surrounded illuminated filled covered dressed located positioned captured depicted . ; :"
)
_PLAIN_VERBS = {third_person(verb): verb for verb in (*POSTURES, "fly", "hold", "float", "hover", "hang", "rise")}
_NOUNS_IN_ING = words(
    "building ceiling railing painting clothing lighting ring wing evening living dining swing string"
)


@dataclass(frozen=True)
class Phrase:
    """A part of a caption, such as "is standing | in front of | a | large machine". Any field may be empty."""

    verb: str
    link: str
    determiner: str
    words: tuple[str, ...]

    @property
    def noun(self) -> str:
        return self.words[-1] if self.words else ""

    @property
    def concrete(self) -> bool:
        """Whether it names a thing that isn't a person, and that a listener could picture."""
        return bool(self.words) and self.noun not in VAGUE | HUMANS | ADJECTIVES

    def thing(self, twin: "Phrase | None" = None) -> Thing:
        """The noun, with those of its describing words that `twin` has too."""
        shared = [word for word in self.words[:-1] if twin and word in twin.words]
        several_colours = len(COLOURS.intersection(self.words)) > 1
        kept = tuple(word for word in shared if not (several_colours and word in COLOURS))[-2:]
        if is_plural(self.noun) or self.determiner not in ("the", "a", "an", "his", "her", "their", "its", "another"):
            return Thing(self.noun, kept)
        return Thing(self.noun, kept, "the" if self.determiner == "the" else "a")


class Agreed(NamedTuple):
    thing: Thing
    phrase: Phrase
    twin: Phrase


def agreed_things(first: list[Phrase], second: list[Phrase]) -> list[Agreed]:
    """The things that two captions both name, once each, in the first one's order."""
    twins = {phrase.noun: phrase for phrase in reversed(second)}
    things = []
    for phrase in first:
        if phrase.concrete and (twin := twins.pop(phrase.noun, None)):
            things.append(Agreed(phrase.thing(twin), phrase, twin))
    return things


def captions_of(views: Views) -> list[list[Phrase]]:
    """Each view's caption, as phrases. The prompt is neutral, because a leading one makes the model invent."""
    return [phrases_of(caption) for caption in views.answers("Describe this image in one short sentence.", 26)]


def phrases_of(caption: str) -> list[Phrase]:
    """The phrases of the first sentence. One that the caption's end may have cut short is left out."""
    text = re.split(r'["“]', caption.lower())[0].replace("in front of", "in_front_of").replace("next to", "beside")
    tokens = re.findall(r"[a-z][a-z_'-]*|[,.;:]", text)
    phrases = []
    verb, links, determiner, held = "", list[str](), "", list[str]()
    for token, following in zip(tokens, [*tokens[1:], "."], strict=False):
        describing = held[-1] in ADJECTIVES if held else determiner  # as in "a large, glowing orb"
        is_verb = not describing and _is_verb(token)
        is_link = token in _PREPOSITIONS or token == "in_front_of"
        if token == "and" and held and describing:  # as in "a red and black shirt"
            continue
        ends = token in _BREAKS or (token == "," and not (held and (describing or _is_plain(following))))
        if (held and (is_verb or is_link or token in _DETERMINERS)) or ends or (is_verb and verb):
            if verb or held:
                phrases.append(Phrase(verb, " ".join(links).replace("_", " ") if held else "", determiner, tuple(held)))
            verb, links, determiner, held = "", [], "", []
        if token == ".":
            break
        if is_verb:
            verb = FROM_PARTICIPLE.get(token) or _PLAIN_VERBS.get(token) or token
        elif is_link:
            links.append(token)
        elif token in _DETERMINERS:
            determiner = token
        elif not ends and token != ",":
            held.append(SAME_THING.get(token, token))
    return phrases


def _is_verb(token: str) -> bool:
    return token in _PLAIN_VERBS or (token.endswith("ing") and token not in _NOUNS_IN_ING and "thing" not in token)


def _is_plain(token: str) -> bool:
    return not (token in _BREAKS or token in _PREPOSITIONS or token in _DETERMINERS or _is_verb(token))
