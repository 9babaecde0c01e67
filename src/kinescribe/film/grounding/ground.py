"""Grounding one film's script, from their paths to a Description."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from kinescribe.description import Description, Mention, Person
from kinescribe.film.dialogue.finding import find_dialogue
from kinescribe.film.faces.recogniser import find_recogniser
from kinescribe.film.grounding.linker.doings import fits_of
from kinescribe.film.grounding.linker.link import Linking, clips_of, link
from kinescribe.film.grounding.script.lines import timed_to
from kinescribe.film.grounding.script.parse import parse_script, read_script_lines
from kinescribe.film.grounding.script.recogniser import Recogniser
from kinescribe.film.grounding.script.records import Role, Script
from kinescribe.film.identity.analysis import Analysis, analyse
from kinescribe.film.identity.as_description import without_sentences
from kinescribe.film.identity.cast import Cast, Character, read_cast
from kinescribe.film.identity.classifier import FACINGS, load_classifier
from kinescribe.film.identity.footage import Footage
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.identity.naming import as_the_cast_divides, name_people, notes_on_ids, pointed_at
from kinescribe.film.identity.people import numbered
from kinescribe.film.identity.photographs import Photograph, read_photographs
from kinescribe.film.identity.portraits import portraits_at
from kinescribe.film.media.boxes import Floats
from kinescribe.film.media.frames import Film
from kinescribe.film.narrate.sentences import Sentence, add_cue
from kinescribe.film.networks.matcher import Matcher
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import APPEARANCE, MATCHING, NAMES
from kinescribe.progress import Progress
from kinescribe.speech.scheduler import Scheduler, speaking_time

_POINTED_AT, _LOOKS_ALIKE = 30.0, 3.5
"""Log odds for a person whom the cast points at, and for one like its photograph, which a script can overrule."""
_PORTRAITS, _ALL_PORTRAITS, _PORTRAIT_PIXELS = 8, 600, 256


def ground_film(
    path: Path, script_path: Path, cast_path: Path | None, models: Path | None, faces: Path | None, progress: Progress
) -> Description:
    film, encoder, lines = Film(path), LookEncoder(models), read_script_lines(script_path)
    lines, timing = timed_to(film, film.measured_length(), lines, script_path)
    cast = read_cast(cast_path, needs_faces=False)
    photographs = read_photographs(cast)
    for name in (APPEARANCE, MATCHING, NAMES):  # so that a failed download comes before the long work
        model_folder(name, models)
    script = parse_script(lines, roles_of(cast), Recogniser(models))
    analysis = as_the_cast_divides(analyse(film, encoder, progress, find_recogniser(faces, models)), cast)
    footage = Footage.of(analysis)
    fits = fits_of(analysis, script, clips_of(footage, script), Matcher(models), progress)
    progress("Linking names to people", 0, 1)
    linking = link(footage, script, known_faces(analysis, script, cast, photographs, encoder), fits=fits)
    description = grounded(analysis, script, linking)
    description.dialogue, _, heard = find_dialogue(film, analysis.duration, None, analysis.cache, progress)
    description.source.notes += [*notes_on_ids(analysis, cast), *timing, heard, *_keep_clear(description)]
    _add_portraits(description, analysis)
    return description


def roles_of(cast: Cast) -> list[Role]:
    return [Role(character.name, character.pronoun) for character in cast.characters]


def known_faces(
    analysis: Analysis, script: Script, cast: Cast, photographs: list[Photograph], encoder: LookEncoder
) -> Floats:
    """The log odds that the cast gives for each person and role."""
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
    for number, role in enumerate(unseen, analysis.last_number + 1):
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
        times = sentence.start, sentence.end
        add_cue(description.cues, *times, Sentence(sentence.text, mentions), min(float(least), 0.99), times)
        description.cues[-1].from_script = True
        before = tracks
    description.source.notes += _notes(description, unseen)
    return description


def _keep_clear(description: Description) -> list[str]:
    """Move each cue that meets dialogue into the free part of its own time, and note how many have no gap."""
    scheduler = Scheduler(description.dialogue, description.source.duration)
    for cue in description.cues:
        if scheduler.dialogue_during(cue.start, cue.end):
            room = scheduler.room(cue.start, cue.end)
            free = [(round(max(first, cue.start), 3), round(last, 3)) for first, last in room]
            cue.spoken = next((part for part in free if part[1] - part[0] >= speaking_time(cue.text)), None)
    count = sum(cue.spoken is None for cue in description.cues)
    return [f"{count} of {len(description.cues)} cues have no gap in the dialogue"] * bool(count)


def _notes(description: Description, unseen: list[Role]) -> list[str]:
    mentions = [mention for cue in description.cues for mention in cue.mentions]
    if not any(mention.person for mention in mentions):
        return ["the script names nobody; if it has names that weren't recognised, list them in a cast"]
    linked = f"{sum(mention.track is not None for mention in mentions)} of {len(mentions)} mentions linked"
    return [linked, *([f"can't tell which person is {', '.join(role.name for role in unseen)}"] if unseen else [])]


def _add_portraits(description: Description, analysis: Analysis) -> None:
    """Give each named person portraits, from the tracks that show most of the face."""
    people = {person.id: person for person in description.people if person.name}
    if not people or not analysis.tracks:
        return
    faces = 1 - load_classifier().facings(analysis.looks)[:, FACINGS.index("back")]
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
