"""Taking a caption apart, so that each of its claims can be checked alone."""

import re
from dataclasses import dataclass

from kinescribe.film.words.verbs import FROM_PARTICIPLE, POSTURES, third_person


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HUMANS = _words(
    "man men woman women person people boy boys girl girls child children kid kids baby lady someone couple group"
    " crowd figure figures character characters individual individuals worker workers soldier soldiers others guy"
    " audience male female player players"
)
_VAGUE = _words(
    "background foreground distance camera something side left right center centre middle scene setting environment"
    " image photo photograph picture frame shot view close-up closeup movie film game video text overlay expression"
    " atmosphere area object objects thing front top bottom structure word words logo watermark screenshot"
    " variety series pair mix direction cityscape room place moment details design designs features pattern"
)
_DETERMINERS = _words("a an the his her their its another some several two three many various multiple")
_PREPOSITIONS = _words(
    "in on at with of by near behind beside under over above below against through across along into onto from to"
    " toward towards around down up out inside outside between among amidst atop past off for"
)
_BREAKS = _words(
    "is are was and or but that which who while as where possibly likely probably appears appear seems shown seen"
    " shows depicts features captures has have can be being there it he she they this set displayed visible reads"
    " surrounded illuminated filled covered dressed located positioned captured depicted . ; :"
)
_PLAIN_VERBS = {third_person(verb): verb for verb in (*POSTURES, "fly", "hold", "float", "hover", "hang", "rise")}
_NOUNS_IN_ING = _words(
    "building ceiling railing painting clothing lighting ring wing evening living dining swing string"
)


@dataclass(frozen=True)
class Phrase:
    """Such as "is standing | in front of | a | large machine". Any part may be empty."""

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
        return bool(self.words) and self.noun not in _VAGUE and self.noun not in HUMANS

    def agreed_with(self, other: "Phrase") -> str:
        """The noun, with the describing words that `other` has too."""
        kept = [*[word for word in self.words[:-1] if word in other.words][-2:], self.noun]
        if self.determiner in ("a", "an", "his", "her", "their", "its", "another") and not is_plural(self.noun):
            return " ".join(["an" if kept[0][0] in "aeiou" else "a", *kept])
        return " ".join(["the"] * (self.determiner == "the") + kept)


def is_plural(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "us"))


def phrases_of(caption: str) -> list[Phrase]:
    """The phrases of the first sentence. One that the caption's end may have cut short is left out."""
    text = re.split(r'["“]', caption.lower())[0].replace("in front of", "in_front_of").replace("next to", "beside")
    tokens = re.findall(r"[a-z][a-z_'-]*|[,.;:]", text.replace("black and white", "black-and-white"))
    phrases = []
    verb, links, determiner, words = "", list[str](), "", list[str]()
    for token, following in zip(tokens, [*tokens[1:], "."], strict=False):
        describing = determiner and not words  # as in "a glowing orb"
        is_verb = not describing and _is_verb(token)
        is_link = token in _PREPOSITIONS or token == "in_front_of"
        ends = token in _BREAKS or (token == "," and not (words and _is_plain(following)))
        if (words and (is_verb or is_link or token in _DETERMINERS)) or ends or (is_verb and verb):
            if verb or words:
                phrases.append(
                    Phrase(verb, " ".join(links).replace("_", " ") if words else "", determiner, tuple(words))
                )
            verb, links, determiner, words = "", [], "", []
        if token == ".":
            break
        if is_verb:
            verb = FROM_PARTICIPLE.get(token) or _PLAIN_VERBS.get(token) or token
        elif is_link:
            links.append(token)
        elif token in _DETERMINERS:
            determiner = token
        elif not ends and token != ",":
            words.append(token)
    return phrases


def _is_verb(token: str) -> bool:
    return token in _PLAIN_VERBS or (token.endswith("ing") and token not in _NOUNS_IN_ING and "thing" not in token)


def _is_plain(token: str) -> bool:
    return not (token in _BREAKS or token in _PREPOSITIONS or token in _DETERMINERS or _is_verb(token))
