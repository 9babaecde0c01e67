"""Grounding one film's script, from their paths to a Description."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from kinescribe.description import Cue, Description, Mention, Person
from kinescribe.errors import InputError
from kinescribe.film.analysis import Analysis, analyse
from kinescribe.film.boxes import Boxes
from kinescribe.film.cast import Cast, Character, read_cast
from kinescribe.film.frames import Film
from kinescribe.film.grounding.footage import Footage
from kinescribe.film.grounding.linker import Linking, link
from kinescribe.film.judge import FACINGS, load_judge
from kinescribe.film.looks import LookEncoder
from kinescribe.film.naming import name_people, pointed_at
from kinescribe.film.photographs import Photograph, read_photographs
from kinescribe.film.portraits import portraits_at
from kinescribe.film.result import without_sentences
from kinescribe.film.script.reading import read_script_lines, understand
from kinescribe.film.script.recogniser import Recogniser
from kinescribe.film.script.records import Role, Script
from kinescribe.film.subtitles import Line
from kinescribe.film.words.labels import numbered
from kinescribe.film.words.sentences import words_of
from kinescribe.hub import APPEARANCE, NAMES, model_folder
from kinescribe.progress import Progress

_POINTED_AT, _LOOKS_ALIKE = 30.0, 3.5
"""Log odds. A script can overrule a likeness to a photograph, but not the cast's own word."""
_PORTRAITS, _ALL_PORTRAITS, _PORTRAIT_PIXELS = 8, 600, 256


def ground_film(
    path: Path, script_path: Path, cast_path: Path | None, models: Path | None, progress: Progress
) -> Description:
    film, encoder, lines = Film(path), LookEncoder(models), read_script_lines(script_path)
    if film.length and film.length_is_declared:
        _within(lines, film.length, script_path)
    cast = read_cast(cast_path, needs_faces=False) if cast_path else Cast(Path())
    photographs = read_photographs(cast)
    for name in (APPEARANCE, NAMES):  # so that a failed download comes before the long work
        model_folder(name, models)
    script = understand(lines, roles_of(cast), Recogniser(models))
    analysis = analyse(film, encoder, progress)
    late = len(lines) - _within(lines, analysis.duration, script_path)
    progress("Linking names to people", 0, 1)
    linking = link(Footage.of(analysis), script, known_faces(analysis, script, cast, photographs, encoder))
    description = grounded(analysis, script, linking)
    if late:
        description.source.notes.append(f"{late} of {len(lines)} cues start after the film ends")
    _add_portraits(description, analysis)
    return description


def roles_of(cast: Cast) -> list[Role]:
    return [Role(character.name, character.pronoun) for character in cast.characters]


def known_faces(
    analysis: Analysis, script: Script, cast: Cast, photographs: list[Photograph], encoder: LookEncoder
) -> Boxes:
    known = np.zeros((len(analysis.people), len(script.roles)))
    if cast.characters:
        certain = pointed_at(analysis, cast, photographs)
        for person, character in name_people(analysis, cast, photographs, encoder).items():
            known[person, cast.characters.index(character)] = _POINTED_AT if person in certain else _LOOKS_ALIKE
    return known


def grounded(analysis: Analysis, script: Script, linking: Linking) -> Description:
    characters = [Character(role.name, role.pronoun) for role in script.roles]
    description = without_sentences(analysis, {person: characters[role] for person, role in linking.names.items()})
    ids = {person.name: person.id for person in description.people}
    mentioned = sorted({role for sentence in script.sentences for role in sentence.roles})
    unseen = [script.roles[role] for role in mentioned if script.roles[role].name not in ids]
    for number, role in enumerate(unseen, len(analysis.people) + 1):
        ids[role.name] = f"p{number}"
        description.people.append(Person(f"p{number}", numbered(f"p{number}"), role.name, role.pronoun))
    before: dict[int | None, str] = {}
    for sentence, clip, links in zip(script.sentences, linking.clips, linking.links, strict=True):
        figures = {role: clip.figures[own[0]] for role, own in links.items()}
        tracks: dict[int | None, str] = {role: description.tracks[one.tracks[0]].id for role, one in figures.items()}
        mentions = [
            Mention(
                one.span,
                None if one.role is None else ids[script.roles[one.role].name],
                one.form,
                tracks.get(one.role),
                before.get(one.role),
            )
            for one in sentence.references
        ]
        least = min((linking.chances[figure.person, role] for role, figure in figures.items()), default=0)
        start, end, number = sentence.start, sentence.end, len(description.cues) + 1
        words = words_of(sentence.text, start, end)
        confidence = round(min(float(least), 0.99), 2)
        description.cues.append(
            Cue(f"c{number}", start, end, sentence.text, None, confidence, {}, words, mentions, (start, end))
        )
        before = tracks
    description.source.notes += _notes(description, unseen)
    return description


def _within(lines: list[Line], duration: float, path: Path) -> int:
    count = sum(line.start < duration for line in lines)
    if not count:
        cause = f"starts at {lines[0].start:.1f} s, and the film ends at {duration:.1f} s"
        raise InputError(f"{cause}; give a script that is timed to this file", path)
    return count


def _notes(description: Description, unseen: list[Role]) -> list[str]:
    mentions = [mention for cue in description.cues for mention in cue.mentions]
    if not any(mention.person for mention in mentions):
        return ["the script names nobody; if it has names that weren't recognised, list them in a cast"]
    linked = f"{sum(mention.track is not None for mention in mentions)} of {len(mentions)} mentions linked"
    return [linked, *([f"can't tell which person is {', '.join(role.name for role in unseen)}"] if unseen else [])]


def _add_portraits(description: Description, analysis: Analysis) -> None:
    """Of each named person, from the tracks that show most of the face."""
    people = {person.id: person for person in description.people if person.name}
    if not people or not analysis.tracks:
        return
    faces = 1 - load_judge().facings(analysis.looks)[:, FACINGS.index("back")]
    heads = defaultdict(list)
    for index in np.argsort(-faces * [track.length_by_area() for track in analysis.tracks]):
        track = description.tracks[index]
        if track.person in people and faces[index] > 0.5:
            heads[track.person].append((track.person, track.boxes[len(track.boxes) // 2]))
    each = max(min(_PORTRAITS, _ALL_PORTRAITS // len(people)), 1)
    wanted = [head for own in heads.values() for head in own[:each]]
    for name, portrait in portraits_at(description, analysis.film.path, wanted, _PORTRAIT_PIXELS):
        person = people[name or ""]
        person.portraits = [*(person.portraits or []), portrait]
