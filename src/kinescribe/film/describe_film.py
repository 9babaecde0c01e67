"""Describing one film, from its path to a Description."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from kinescribe.description import Description
from kinescribe.errors import InputError, some_of
from kinescribe.film.dialogue.finding import find_dialogue
from kinescribe.film.faces.recogniser import find_recogniser
from kinescribe.film.grounding.joint.surroundings import with_surroundings
from kinescribe.film.identity.cast import read_cast
from kinescribe.film.identity.footage import Footage
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.identity.photographs import read_photographs
from kinescribe.film.media.frames import Film
from kinescribe.film.media.subtitles import read_lines
from kinescribe.film.narrate.narrator import narrate
from kinescribe.film.networks.matcher import Matcher
from kinescribe.film.perceive.activity import undescribed
from kinescribe.film.perceive.perceiver import Excerpt, Perceiver
from kinescribe.film.perceive.picture.appearance import AppearancePerceiver
from kinescribe.film.perceive.picture.perceiver import PicturePerceiver
from kinescribe.film.perceive.pose.perceiver import PosePerceiver
from kinescribe.film.perceive.server.client import Server
from kinescribe.film.perceive.server.perceiver import ServerPerceiver
from kinescribe.film.perceive.subjects import stretch_times
from kinescribe.film.perceive.titles import AROUND, TitlePerceiver
from kinescribe.film.perceive.tracks.perceiver import TrackPerceiver
from kinescribe.film.track_film import tracked
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import APPEARANCE
from kinescribe.progress import Progress
from kinescribe.stretch import checked_stretch, partial_stretch


def default_perceivers(
    models: Path | None, wording: str | None = None, wording_model: str | None = None
) -> list[Perceiver]:
    """In order, since the pose is a witness for the picture. `wording` is a server to ask in its place."""
    if (wording is None) != (not wording_model):
        raise InputError("--wording and --wording-model go together; give a server's address and its model's name")
    matcher = Matcher(models)
    return [
        TitlePerceiver(),
        TrackPerceiver(),
        PosePerceiver(),
        AppearancePerceiver(matcher, models),
        PicturePerceiver(matcher, models) if wording is None else ServerPerceiver(Server(wording, wording_model or "")),
    ]


def describe_film(
    path: Path,
    perceivers: Sequence[Perceiver],
    cast: Path | None,
    subtitles: Path | None,
    models: Path | None,
    model: Path | None,
    start: float | None,
    end: float | None,
    progress: Progress,
    faces: Path | None = None,
) -> Description:
    """Track the film and write its cues. The whole film is tracked, so ids don't depend on `start` and `end`.

    A joint `model` writes its own sentences, and then the perceivers aren't used.
    """
    film, encoder = Film(path), LookEncoder(models)
    checked_stretch(start, end, film.length if film.length and film.length_is_declared else math.inf)
    lines, characters = read_lines(subtitles) if subtitles else None, read_cast(cast)
    photographs, joint = read_photographs(characters), None
    if model:  # only a joint model needs PyTorch
        from kinescribe.film.grounding.joint.cues import tell
        from kinescribe.film.grounding.joint.model import load_joint

        joint = load_joint(model)
    model_folder(APPEARANCE, models)  # so that a failed download comes before the long work
    for perceiver in [] if joint else perceivers:
        perceiver.prepare()
    looked_at = (start or 0) - AROUND, math.inf if end is None else end + AROUND
    analysis, description = tracked(
        film, characters, photographs, encoder, find_recogniser(faces, models), progress, looked_at
    )
    start, end = checked_stretch(start, end, analysis.duration)
    description.source.stretch = partial_stretch(start, end, analysis.duration)
    description.dialogue, said, heard = find_dialogue(film, analysis.duration, lines, analysis.cache, progress)
    description.source.notes.append(heard)
    if joint:
        footage = with_surroundings(analysis, encoder, progress) if joint.needs_surroundings else Footage.of(analysis)
        times = [(max(first, start), min(last, end)) for _, first, last in stretch_times(analysis)]
        footage.people = _people_of(description)
        description.model = joint.settings.name
        description.cues = tell(joint, footage, description, [(first, last) for first, last in times if first < last])
        description.source.notes.append("the sentences are the model's own, and aren't checked against the picture")
        return description
    excerpt = Excerpt(analysis, start, end, said, encoder, description.source.notes, description.dialogue)
    events = [event for perceiver in perceivers for event in perceiver.perceive(excerpt, progress)]
    narrate(description, events, start, end)
    if marked := undescribed(excerpt, events):
        description.undescribed = marked
        description.source.notes.append(
            f"much moves and nothing is said at {some_of([f'{first:.0f}-{last:.0f} s' for first, last in marked])}"
        )
    return description


def _people_of(description: Description) -> list[list[int]]:
    """Each person's tracks, once a cast has joined those with one name."""
    people = defaultdict(list)
    for index, track in enumerate(description.tracks):
        people[track.person].append(index)
    return list(people.values())
