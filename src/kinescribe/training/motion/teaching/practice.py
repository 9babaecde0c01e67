"""Takes to practise on: the user's examples, varied as the recipe varies its own, among the procedural performer's."""

from collections.abc import Sequence

import numpy as np

from kinescribe.motion.geometry import runs
from kinescribe.motion.joints import FPS, Array
from kinescribe.training.motion.clips import Clip
from kinescribe.training.motion.corpus import Corpus, Key, Span, spans_of
from kinescribe.training.motion.label_sets import ANYTHING, BODY
from kinescribe.training.motion.teaching.lesson import Lesson, Showing
from kinescribe.training.motion.teaching.traits import is_at_rest

FIRST_BIT = max(ANYTHING).bit_length()
"""Each lesson has a bit in a frame's label, above those of the bundled classes."""
MAX_LESSONS = 30
_SYNTHETIC_ROUNDS = 30
_EDGE_FRAMES = 4
_LESSONS_SHARE, _UNLABELLED_SHARE = 0.3, 0.15


def bit_of(number: int) -> int:
    return 1 << (FIRST_BIT + number)


def corpus_key(number: int, lesson: Lesson) -> Key:
    return lesson.track, f"lesson {number}"


def practice_corpus(lessons: Sequence[Lesson]) -> Corpus:
    takes: dict[int, list[tuple[int, Showing]]] = {}
    for number, lesson in enumerate(lessons):
        for showing in lesson.showings:
            takes.setdefault(id(showing.body), []).append((number, showing))
    spans: list[list[Span]] = [[] for _ in lessons]
    unlabelled: list[Span] = []
    for own in takes.values():
        clip = Clip.of(own[0][1].body.positions, _labels(own, lessons))
        for number, showing in own:
            spans[number] += spans_of(clip, showing.start, showing.stop)
        free = runs((clip.labels == ANYTHING).all(axis=1))
        unlabelled += [span for start, stop in free if stop - start >= FPS for span in spans_of(clip, start, stop)]

    weights = np.array([min(len(lesson.showings), 10) * (1 if lesson.is_needed else 0.5) for lesson in lessons])
    shares = weights / weights.sum() * min(_LESSONS_SHARE + 0.04 * (len(lessons) - 1), 0.6)
    added: dict[Key, tuple[list[Span], float]] = {
        corpus_key(number, lesson): (spans[number], shares[number]) for number, lesson in enumerate(lessons)
    }
    if unlabelled:
        seconds = sum(stop - start for _, start, stop in unlabelled) / FPS
        added[BODY, "unlabelled"] = unlabelled, _UNLABELLED_SHARE * min(seconds / 120, 1)
    corpus = Corpus([], _SYNTHETIC_ROUNDS)
    corpus.include(added)
    return corpus


def _labels(showings: Sequence[tuple[int, Showing]], lessons: Sequence[Lesson]) -> Array:
    """A lesson's bit alone where it is shown, and among others where it may be. The rest of a take is not the move."""
    body = showings[0][1].body
    labels = np.tile(np.array(ANYTHING, np.int64), (len(body.positions), 1))
    for number, showing in showings:
        track = labels[:, lessons[number].track]
        track[max(showing.start - _EDGE_FRAMES, 0) : showing.stop + _EDGE_FRAMES] |= bit_of(number)
        if not showing.is_timed:  # a take may end in the move's last pose
            track[~is_at_rest(body.positions)] |= bit_of(number)
        for start, end in showing.unsettled:
            track[round(start * FPS) : round(end * FPS)] |= bit_of(number)
    for number, showing in showings:
        labels[showing.start : showing.stop, lessons[number].track] = bit_of(number)
    for lost, found in body.gaps:
        labels[int(lost * FPS) : int(found * FPS) + 1] |= np.array(ANYTHING) | bit_of(showings[0][0])
    return labels
