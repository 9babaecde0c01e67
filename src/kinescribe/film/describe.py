"""Describing one film, from its path to a Description."""

import math
from collections import defaultdict
from functools import cache, partial
from itertools import groupby
from pathlib import Path

from kinescribe.description import Description
from kinescribe.film.analysis import Analysis
from kinescribe.film.frames import Film
from kinescribe.film.gaps import Span, merged
from kinescribe.film.grounding.footage import Footage
from kinescribe.film.grounding.surroundings import with_surroundings
from kinescribe.film.joint.choosing import refers_back
from kinescribe.film.joint.model import load_joint
from kinescribe.film.joint.telling import tell
from kinescribe.film.looks import LookEncoder
from kinescribe.film.reading import read_text
from kinescribe.film.subtitles import Line, read_subtitles
from kinescribe.film.titles import EVERY, find_titles
from kinescribe.film.track import read_characters, tracked
from kinescribe.film.voice import find_speech, has_sound
from kinescribe.film.words.claims import Claim
from kinescribe.film.words.gather import Gathered, gather
from kinescribe.film.words.labels import Appearance, choose_labels, numbered
from kinescribe.film.words.moments import Moment
from kinescribe.film.words.narrator import Narrator
from kinescribe.film.words.subjects import stretch_times
from kinescribe.film.words.viewer import Viewer
from kinescribe.hub import APPEARANCE, WORDING, model_folder
from kinescribe.progress import Progress
from kinescribe.stretch import checked_stretch

_LONGEST_TITLE = 30
"""Words. Credits and pages of print are for the describer to choose from."""


def describe_film(
    path: Path,
    cast: Path | None,
    subtitles: Path | None,
    models: Path | None,
    model: Path | None,
    start: float | None,
    end: float | None,
    progress: Progress,
) -> Description:
    """People are always found in the whole film, so that their ids don't depend on `start` and `end`."""
    film, encoder = Film(path), LookEncoder(models)
    checked_stretch(start, end, film.length if film.length and film.length_is_declared else math.inf)
    lines, characters = read_subtitles(subtitles) if subtitles else None, read_characters(cast)
    joint = load_joint(model) if model else None
    for name in (
        [APPEARANCE] if joint else [APPEARANCE, WORDING]
    ):  # so that a failed download comes before the long work
        model_folder(name, models)
    analysis, description = tracked(film, characters, encoder, progress)
    start, end = checked_stretch(start, end, analysis.duration)
    description.dialogue, heard = _dialogue(analysis, lines, progress)
    description.source.notes.append(heard)
    if joint:
        footage = with_surroundings(analysis, encoder, progress) if joint.needs_surroundings else Footage.of(analysis)
        times = [(max(first, start), min(last, end)) for _, first, last in stretch_times(analysis)]
        footage.people = _people_of(description)
        description.model = joint.settings.name
        description.cues = tell(joint, footage, description, [(first, last) for first, last in times if first < last])
        description.source.notes.append("the sentences are the model's own, and aren't checked against the picture")
        return description
    titles = _titles(analysis, lines or [], start, end, progress)
    gathered = gather(analysis, start, end, Viewer(models), encoder, progress)
    moments = [moment for moment in titles + gathered.moments if moment.start < end and moment.end > start]
    for moment in moments:
        moment.start, moment.end = max(moment.start, start), min(moment.end, end)
    # Labels need only tell apart the people who are mentioned, and a first telling shows who those are.
    _label(description, gathered, [person.id for person in description.people])
    footage = Footage(analysis.tracks, analysis.looks, _people_of(description))
    pronouns = cache(partial(refers_back, footage))
    told = Narrator(description, pronouns).narrate(moments)
    _label(description, gathered, [mention.person or "" for cue in told for mention in cue.mentions])
    description.cues = Narrator(description, pronouns).narrate(moments)
    return description


def _people_of(description: Description) -> list[list[int]]:
    """Each person's tracks, once a cast has joined those with one name."""
    people = defaultdict(list)
    for index, track in enumerate(description.tracks):
        people[track.person].append(index)
    return list(people.values())


def _dialogue(analysis: Analysis, lines: list[Line] | None, progress: Progress) -> tuple[list[Span], str]:
    """When people speak, and a note on how that is known."""
    if lines is not None:
        dialogue = merged([line[:2] for line in lines], analysis.duration)
        return dialogue, "dialogue from the subtitles" if dialogue else "no line of the subtitles falls within the film"
    if not has_sound(analysis.film):
        return [], "no sound and no subtitles, so no dialogue is known"
    speech = analysis.cache.get(("speech",), list[Span])
    if speech is None:
        speech = analysis.cache.put(("speech",), find_speech(analysis.film, progress))
    return merged(speech, analysis.duration), "dialogue from voice detection"


def _titles(analysis: Analysis, lines: list[Line], start: float, end: float, progress: Progress) -> list[Moment]:
    # A minute on each side shows which text is a logo.
    near = [sample.time for sample in analysis.samples if start - 60 <= sample.time < end + 60]
    times = [next(run) for _, run in groupby(near, lambda time: time // EVERY)]
    readings = read_text(analysis.film, times, analysis.cache, progress)
    moments = []
    for title in find_titles(readings, [first for first, _ in analysis.shots], analysis.duration, lines):
        short = len(title.text.split()) <= _LONGEST_TITLE
        claim = (
            Claim(f"Text reads: {title.text}", 3.0, f"Text: {title.text}") if short else Claim("Text fills the screen")
        )
        moments.append(Moment(title.start, title.end, "title", [claim]))
    return moments


def _label(description: Description, gathered: Gathered, mentioned: list[str]) -> None:
    seen: dict[str | None, Appearance] = defaultdict(lambda: Appearance([], []))
    for track, appearance in gathered.appearances:
        seen[description.tracks[track].person] += appearance
    unnamed = {person.id for person in description.people if not person.name}
    times = defaultdict[str | None, set[float]](set)
    for found in description.tracks:
        times[found.person] |= {box[0] for box in found.boxes}
    appearances = {person: seen[person] for person in mentioned if person in unnamed}
    labels = choose_labels(appearances, lambda one, other: not times[one].isdisjoint(times[other]))
    for person in description.people:
        person.label = labels.get(person.id, numbered(person.id))
