"""Keeping a cue's words timed when its text or its times change."""

from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from kinescribe.description import Cue, Word
from kinescribe.film.words.sentences import words_of


def reworded(cue: Cue, text: str, is_film: bool) -> Cue:
    """A word that stays keeps its start, and new ones share out the time between."""
    if is_film:
        return replace(cue, text=text, words=words_of(text, cue.start, cue.end))
    words = text.split()
    starts = {0: cue.start, len(words): cue.end}
    matcher = SequenceMatcher(None, [_bare(word.text) for word in cue.words], list(map(_bare, words)), autojunk=False)
    for change, old, old_stop, new, new_stop in matcher.get_opcodes():
        # A replacement starts where the words that it replaces did.
        for step in range({"equal": new_stop - new, "replace": 1}.get(change, 0) if old < old_stop else 0):
            if cue.start < cue.words[old + step].start < cue.end:
                starts.setdefault(new + step, cue.words[old + step].start)
    known = sorted(starts)
    edges = np.maximum.accumulate(np.interp(range(len(words) + 1), known, [starts[at] for at in known])).round(3)
    return replace(
        cue, text=text, words=[Word(word, *span) for word, span in zip(words, pairwise(edges.tolist()), strict=True)]
    )


def stretched(cue: Cue, start: float, end: float) -> Cue:
    def moved(time: float) -> float:
        return round(float(np.interp(time, [cue.start, cue.end], [start, end])), 3)

    words = [Word(word.text, moved(word.start), moved(word.end)) for word in cue.words]
    return replace(cue, start=start, end=end, words=words)


def _bare(word: str) -> str:
    return word.casefold().strip(".,;:!?")
