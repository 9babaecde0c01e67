"""The perceiver of what tells people apart: what they are, wear or have. A gender or an age is never asked for."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.media.boxes import Floats, sizes
from kinescribe.film.networks.matcher import Matcher, unit
from kinescribe.film.perceive.events import Event, Thing
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.picture.phrases.books import GREYS
from kinescribe.film.perceive.picture.phrases.ranking import ranking
from kinescribe.film.perceive.picture.views import View, bust_view, embeddings_of, moments, picture_of
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import MATCHING
from kinescribe.models.threads import in_threads
from kinescribe.progress import Progress

_MOST_VIEWS = 3
_SURE = {"kinds": 0.85, "clothes": 0.6, "glasses": 0.9, "hair": 0.7}
_POSSIBLE = 0.25
"""With this share a mark isn't said, but it stops another person from being told apart by it."""
_CHEST = 0.6  # heads of picture below the chin
_GREY = 12  # the most that a grey pixel's channels differ by


class AppearancePerceiver:
    def __init__(self, matcher: Matcher, models: Path | None) -> None:
        self._matcher, self._models = matcher, models

    def prepare(self) -> None:
        model_folder(MATCHING, self._models)

    def perceive(self, excerpt: Excerpt, progress: Progress) -> Iterator[Event]:
        analysis = excerpt.analysis
        subjects = {track for stretch in excerpt.stretches for track in stretch.subjects}
        people = [own for tracks in analysis.people if (own := [track for track in tracks if track in subjects])]
        for done, marks in enumerate(in_threads(lambda tracks: list(self._marks(excerpt, tracks)), people), 1):
            progress("Telling people apart", done, len(people))
            yield from marks

    def _marks(self, excerpt: Excerpt, tracks: list[int]) -> Iterator[Event]:
        analysis = excerpt.analysis
        if not (heads := _clearest(excerpt, tracks)):
            return
        views = [bust_view(analysis, time, box) for time, box in heads]
        seen, has_colour = unit(embeddings_of(analysis, self._matcher, views).mean(0)), _has_colour(analysis, views[0])
        shows_chest = np.median([(1 - box[3]) / sizes(box)[1] for _, box in heads]) > _CHEST
        for book, sure in _SURE.items():
            for phrase, share in ranking(book).best(seen, _POSSIBLE) if book != "clothes" or shows_chest else ():
                mark = Event(
                    kind="appearance", who=tracks[0], verb=phrase.verb, confidence=share if share >= sure else 0
                )
                if book == "kinds":
                    yield replace(mark, subject=Thing(phrase.subject, (), "the"))
                elif book != "clothes":
                    yield from [replace(mark, object=_had(phrase.rest))] * (has_colour or "red" not in phrase.rest)
                elif has_colour or phrase.rest.split()[0] in GREYS:
                    yield replace(mark, object=Thing("clothes", (phrase.rest.split()[0],)))


def _had(words: str) -> Thing:
    thing = Thing.named(words)
    return thing._replace(article="the") if thing.article else thing


def _clearest(excerpt: Excerpt, tracks: list[int]) -> list[tuple[float, Floats]]:
    """A few sightings, from the tracks that show both head and clothes best."""
    analysis = excerpt.analysis

    def clarity(index: int) -> float:
        track = analysis.tracks[index]
        height = float(np.median(sizes(track.boxes)[:, 1]))
        below = min(float(np.median(1 - track.boxes[:, 3])) / height + 0.1, 1.5)
        return min(height, 0.25) * below * min(track.end - track.start, 3)

    best, found = sorted(tracks, key=clarity, reverse=True)[:_MOST_VIEWS], []
    for track in (analysis.tracks[index] for index in best):
        heads = dict(
            track.boxes_at(analysis.stills.between(max(track.start, excerpt.start), min(track.end, excerpt.end)))
        )
        found += [(time, heads[time]) for time in moments([*heads], _MOST_VIEWS - len(best) + 1)]
    return found[:_MOST_VIEWS]


def _has_colour(analysis: Analysis, view: View) -> bool:
    """Models report colours even in black-and-white films."""

    def measured() -> bool:
        return bool(np.percentile(np.ptp(picture_of(analysis, View(view.time))[::8, ::8], axis=2), 98) > _GREY)

    return analysis.cache.computed(("colour", view.time), bool, measured)
