"""Sentences as the joint model sees them: with each person replaced by a token such as MaleName or FemaleCoref."""

import re
from typing import NamedTuple

from kinescribe.film.grounding.script.records import Script

_GENDERS = {"he": "Male", "she": "Female"}
PERSON_TOKENS = tuple(gender + kind for gender in ("Male", "Female", "Neutral") for kind in ("Name", "Coref"))
_TOKEN = re.compile(r"\w+(?:-\w+)*|'\w+|[,.]")


class Token(NamedTuple):
    text: str
    role: int | None = None


def person_token(pronoun: str | None, mentioned_before: bool) -> str:
    return _GENDERS.get(pronoun or "", "Neutral") + ("Coref" if mentioned_before else "Name")


def tokens_of(script: Script, index: int) -> list[Token]:
    """A sentence's tokens. Anybody whom the sentence before mentions is a Coref, even if named again.

    A pronoun stays a word if it has no role, or if it only points back within the sentence, as in "taps his foot".
    """
    sentence, before = script.sentences[index], script.sentences[index - 1].roles if index else []
    tokens: list[Token] = []
    done = 0
    for reference in sentence.references:
        start, end = reference.span
        own = reference.possessive or "sel" in sentence.text[start:end]
        repeats = reference.form == "pronoun" and own and any(token.role == reference.role for token in tokens)
        if reference.role is None or repeats:
            continue
        tokens += plain_tokens(sentence.text[done:start])
        tokens.append(
            Token(person_token(script.roles[reference.role].pronoun, reference.role in before), reference.role)
        )
        if reference.possessive and reference.form == "pronoun":
            tokens.append(Token("'s"))
        done = end
    return tokens + plain_tokens(sentence.text[done:])


def plain_tokens(text: str) -> list[Token]:
    text = re.sub(r"^'(?!\w)", "'s", text.lower().replace("\u2019", "'"))
    return [Token(word) for word in _TOKEN.findall(text)]
