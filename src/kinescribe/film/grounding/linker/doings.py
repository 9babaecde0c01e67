"""Which figure does what a sentence says, by SigLIP 2's match of its words with each figure's picture."""

from collections.abc import Iterator

import numpy as np

from kinescribe.english.lexicon import JOINERS, WORD
from kinescribe.film.grounding.script.records import Reference, Script, Sentence
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.footage import Clip
from kinescribe.film.media.boxes import Floats
from kinescribe.film.networks.matcher import SCALE, Matcher, unit
from kinescribe.film.perceive.picture.views import body_view, embeddings_of, moments
from kinescribe.models.threads import in_threads
from kinescribe.progress import Progress

Fits = dict[tuple[int, int], Floats]
"""For a sentence and a role, log odds for each figure of the sentence's clip."""

_MOST_FIGURES, _MOST_WORDS = 5, 14
_WEIGHT, _MOST = 0.6, 2.0


def fits_of(analysis: Analysis, script: Script, clips: list[Clip], matcher: Matcher, progress: Progress) -> Fits:
    def fitted(number: int) -> Fits:
        said = dict(_doings(script.sentences[number]))
        pictures = (
            [_picture(analysis, clips[number], place, matcher) for place in range(len(clips[number].figures))]
            if said
            else []
        )
        fits = {}
        for role, (doing, plain) in said.items():
            # Against the bare subject, so that a clear picture isn't favoured for every sentence.
            gain = np.subtract(*matcher.phrases([doing, plain]))
            odds = np.array([np.nan if one is None else SCALE * one @ gain for one in pictures])
            if np.isfinite(odds).sum() > 1:
                fits[number, role] = np.nan_to_num(_WEIGHT * (odds - np.nanmean(odds))).clip(-_MOST, _MOST)
        return fits

    crowded, found = [number for number, clip in enumerate(clips) if len(clip.figures) > 1], Fits()
    for done, fits in enumerate(in_threads(fitted, crowded), 1):
        progress("Seeing who does what", done, len(crowded))
        found |= fits
    return found


def _picture(analysis: Analysis, clip: Clip, place: int, matcher: Matcher) -> Floats | None:
    figure = clip.figures[place]
    heads = dict(
        analysis.tracks[figure.tracks[0]].boxes_at(analysis.stills.between(figure.seen.start, figure.seen.end + 0.01))
    )
    if place >= _MOST_FIGURES or not heads:
        return None
    views = [body_view(analysis, figure.tracks[0], time, heads[time]) for time in moments([*heads], 2)]
    return unit(embeddings_of(analysis, matcher, views).mean(0))


def _doings(sentence: Sentence) -> Iterator[tuple[int, tuple[str, str]]]:
    """For each role that is a clause's subject: the clause with no names in it, and its subject alone."""
    for place, reference in enumerate(sentence.references):
        if reference.role is not None and reference.is_subject:
            said = sentence.text[slice(*reference.span)]
            subject = said if said.casefold().startswith(("the ", "a ", "an ")) else "a person"
            if words := list(_predicate(sentence.text, reference.span[1], sentence.references[place + 1 :])):
                yield reference.role, (" ".join([subject, *words[:_MOST_WORDS]]) + ".", "a person.")


def _predicate(text: str, start: int, later: list[Reference]) -> Iterator[str]:
    for word in WORD.finditer(text, start):
        other = next((one for one in later if one.span[0] <= word.start() < one.span[1]), None)
        if (other and other.is_subject) or word[0] in JOINERS - {"and"} or "." in text[start : word.start()]:
            return
        if not other:
            yield word[0]
        elif word.start() == other.span[0]:
            yield "their" if other.possessive else "someone"
