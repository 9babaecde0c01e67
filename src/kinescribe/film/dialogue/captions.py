"""Separating captions of speech from those that name a sound. One that could be either counts as speech."""

import re
from collections.abc import Sequence

from kinescribe.film.media.subtitles import Line

_SQUARE = r"\[[^\[\]]*\]|【[^【】]*】"
_ROUND = r"\([^()]*\)|\uff08[^\uff08\uff09]*\uff09|\*[^*]+\*"
_ASIDE = re.compile(f"({_SQUARE})|{_ROUND}")
_SPEAKER_ALONE = re.compile(r"^.{1,30}:[ \t]*$", re.MULTILINE)
_MUSIC = tuple("♪♫♬♩#")
_ADDRESSED = re.compile(r"[?!\uff1f\uff01]|\b(I|me|my|we|us|our|you|your)\b", re.IGNORECASE)
"""Marks of speech: the name of a sound has no question, no exclamation, and no "I" or "you"."""
_PUNCTUATED = re.compile(r"""[.,:;…"“”]|\w['\u2019]\w|[-\u2013—]\s*$""")
_MOST_WORDS_IN_NAME = 5


def of_speech(captions: Sequence[Line]) -> list[Line]:
    texts = [_without_asides(caption.text) for caption in captions]
    # Capitals mark a sound only where the rest is written otherwise. American captions are often all in capitals.
    in_capitals = sum(text.isupper() and not _could_name_a_sound(text) for text in texts)
    is_mostly_small = sum(map(_has_small_letter, texts)) >= in_capitals
    capitals_mark_sounds = is_mostly_small and any(_has_small_letter(caption.text) for caption in captions)

    def is_speech(text: str) -> bool:
        # Lyrics are between the same signs as the name of the music, but each line starts with a capital.
        is_music = text.lstrip().startswith(_MUSIC) and text.islower()
        is_marked = is_music or (capitals_mark_sounds and text.isupper())
        return any(map(str.isalnum, text)) and not (is_marked and _could_name_a_sound(text))

    return [caption for caption, text in zip(captions, texts, strict=True) if is_speech(text)]


def _without_asides(text: str) -> str:
    """Remove bracketed names of sounds. Words that may be whispered or stressed speech are kept."""
    rest = _ASIDE.sub(lambda aside: "" if aside[1] or not _ADDRESSED.search(aside[0]) else aside[0], text)
    return text if rest == text else _SPEAKER_ALONE.sub("", rest)


def _could_name_a_sound(text: str) -> bool:
    is_short = all(len(re.findall(r"\w+", row)) <= _MOST_WORDS_IN_NAME for row in text.splitlines())
    return is_short and not _ADDRESSED.search(text) and not _PUNCTUATED.search(text)


def _has_small_letter(text: str) -> bool:
    return any(map(str.islower, text))
