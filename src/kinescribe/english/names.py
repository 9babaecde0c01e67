"""The words in the name of a file or a clip, such as `Melee_1H_Attack_Chop` or `standingDeathBackward01`."""

import re
import unicodedata

from kinescribe.english.inflection import stem

_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_])|_")
_SHORT_FOR = {"l": "left", "r": "right", "fwd": "forward", "bwd": "backward", "back": "backward", "atk": "attack"}
OPPOSITES = {"left": "right", "right": "left", "forward": "backward", "backward": "forward"}


def spaced(name: str) -> str:
    return _BETWEEN_WORDS.sub(" ", unicodedata.normalize("NFKC", name))


def words_in(name: str) -> list[str]:
    return re.findall(r"\w+", spaced(name).casefold())


def key_of(word: str) -> str:
    """What a word is looked up by: its stem, or a number without its leading zeros."""
    return (word.lstrip("0") or "0") if word.isdecimal() else stem(_SHORT_FOR.get(word, word))
