"""Keeping a cue's words timed when its text or its times change."""

from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from kinescribe.description import Cue, Word
from kinescribe.film.narrate.sentences import words_of
from kinescribe.motion.kinematics.joints import Array

_ENOUGH = 0.4
"""The seconds that a new word gets, where the cue has that much for every word."""


def reworded(cue: Cue, text: str, is_film: bool) -> Cue:
    """Give a cue new text. A word that stays keeps its start if it can, and new words share the time between."""
    if is_film and not cue.action:
        return replace(cue, text=text, words=words_of(text, cue.start, cue.end))
    words = text.split()
    starts = {0: cue.start, len(words): cue.end}
    least, share = np.zeros(len(words)), min((cue.end - cue.start) / max(len(words), 1), _ENOUGH)
    matcher = SequenceMatcher(None, [_bare(word.text) for word in cue.words], list(map(_bare, words)), autojunk=False)
    for change, old, old_stop, new, new_stop in matcher.get_opcodes():
        if new_stop - new > old_stop - old:
            least[new:new_stop] = share
        # A replacement starts where the words that it replaces did.
        for step in range({"equal": new_stop - new, "replace": 1}.get(change, 0) if old < old_stop else 0):
            if cue.start < cue.words[old + step].start < cue.end:
                starts.setdefault(new + step, cue.words[old + step].start)
    if least.any() and matcher.ratio() < 0.5:  # a new sentence, whose old words stay only by chance
        least[:] = share
    known = sorted(starts)
    edges = np.maximum.accumulate(np.interp(range(len(words) + 1), known, [starts[at] for at in known]))
    edges = _spaced(edges, np.maximum(least, np.minimum(np.diff(edges), share))).round(3)
    return replace(
        cue, text=text, words=[Word(word, *span) for word, span in zip(words, pairwise(edges.tolist()), strict=True)]
    )


def _spaced(edges: Array, least: Array) -> Array:
    """Move the inner edges until each gap between edges is at least as long as `least` says."""
    needed = np.concatenate([[0], np.cumsum(least)])
    return np.minimum(np.maximum.accumulate(edges - needed), edges[-1] - needed[-1]) + needed


def stretched(cue: Cue, start: float, end: float) -> Cue:
    def moved(time: float) -> float:
        return round(float(np.interp(time, [cue.start, cue.end], [start, end])), 3)

    words = [Word(word.text, moved(word.start), moved(word.end)) for word in cue.words]
    return replace(cue, start=start, end=end, words=words)


def _bare(word: str) -> str:
    return word.casefold().strip(".,;:!?")
