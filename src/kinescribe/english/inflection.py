"""The forms of verbs and nouns, from LemmInflect's dictionary and its model for words that no dictionary has."""

from functools import lru_cache

import snowballstemmer

_PAST_FORMS = (
    "ran:run sat:sit stood:stand threw:throw thrown:throw knelt:kneel caught:catch swung:swing drew:draw drawn:draw "
    "drank:drink bent:bend crept:creep leapt:leap got:get rose:rise spun:spin took:take swept:sweep fought:fight "
    "struck:strike strode:stride flung:fling wrote:write fell:fall"
)
IRREGULAR = dict(pair.split(":") for pair in _PAST_FORMS.split())
"""The base forms of verbs of movement that a stemmer can't find."""
_REMEMBERED = 20_000


@lru_cache(_REMEMBERED)
def stem(word: str) -> str:
    """A word's stem, for matching. It doesn't use the dictionary, which takes longer to load than a search takes."""
    return str(snowballstemmer.stemmer("english").stemWord(IRREGULAR.get(word, word)))


def third_person(verb: str) -> str:
    return _inflected(verb, "VBZ")


def participle(verb: str) -> str:
    return _inflected(verb, "VBG")


def is_inflected(word: str) -> bool:
    return base_form(word) != word


@lru_cache(_REMEMBERED)
def base_form(word: str, kind: str = "VERB") -> str:
    """The base form of a VERB or NOUN. A word such as "left" or "shot", which can be read as it stands, is kept."""
    from lemminflect import getAllLemmas, getLemma

    known, has_ending = getAllLemmas(word), word.endswith(("s", "ing", "ed"))
    if kind == "VERB" and word in IRREGULAR:
        return IRREGULAR[word]
    if not known:
        return str(getLemma(word, kind)[0]) if has_ending and len(word) > 3 else word
    if not has_ending and word in (base for own, bases in known.items() if own != kind for base in bases):
        return word
    return str((known.get(kind) or known.get("NOUN") or [word])[0])


@lru_cache(_REMEMBERED)
def _inflected(verb: str, tag: str) -> str:
    """`tag` is the Penn Treebank's name for the form."""
    from lemminflect import getInflection

    return str(getInflection(verb, tag)[0])
