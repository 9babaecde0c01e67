"""Film descriptions written in a line each: "[p1 Thom] turns to [p2 her]."."""

import re

import numpy as np
from msgspec import UNSET

from kinescribe import Cue, Description, Mention, Person, Repetition, Source, Track, Word
from kinescribe.review.edits.applying import applied
from kinescribe.review.edits.kinds import Tie
from kinescribe.speech.scheduler import speaking_time

STEP = 5
PRONOUNS = {"he", "him", "his", "she", "her", "they", "them", "their"}
LABELS = {"p1": "the person in red", "p2": "the person in blue", "p3": "the person with a hat"}
ORDINALS = {"p1": "first", "p2": "second"}


def drafted(*lines, dialogue=(), duration=None, **known):
    """A cue every STEP seconds, with a track for each person in each. `known` are names and pronouns by id."""
    people = [Person(one, label, *known.get(one, ())) for one, label in LABELS.items()]
    cues, tracks = [], []
    for number, line in enumerate(lines):
        start, text, mentions = number * STEP, "", []
        own = {person.id: f"t{3 * number + at}" for at, person in enumerate(people, 1)}
        for at, (person, track) in enumerate(own.items()):
            tracks.append(
                Track(track, person, [(start + time, 0.1 + 0.3 * at, 0.3, 0.15, 0.3) for time in range(STEP)])
            )
        for before, person, words in re.findall(r"([^[]*)(?:\[(p\d) ([^]]+)])?", line):
            text += before
            if person:
                form = "pronoun" if words.lower() in PRONOUNS else "label" if "person" in words else "name"
                mentions.append(Mention((len(text), len(text) + len(words)), person, form, own[person]))
                text += words
        words = [Word(word, start, start + 3) for word in text.removesuffix(".").split()]
        cue = Cue(f"c{number + 1}", start, start + 3, text, None, 0.9 - number % 7 / 10, {}, words, mentions)
        cue.spoken = (start, round(start + speaking_time(text), 3))
        cues.append(cue)
    duration = duration or STEP * len(lines)
    source = Source("film.mp4", None, "0" * 64, "film", duration, 24, width=320, height=180)
    shots = [(start, min(start + STEP, duration)) for start in range(0, duration, STEP)]
    return Description(
        source=source, model="film-1", cues=cues, people=people, tracks=tracks, shots=shots, dialogue=list(dialogue)
    )


def texts(description):
    return [cue.text for cue in description.cues]


def after(description, *edits, bodies=()):
    for edit in edits:
        description = applied(edit, description, bodies)
    return description


def mentioned(cue):
    return [(cue.text[slice(*one.span)], one.person, one.form) for one in cue.mentions]


def tie(text, words, person):
    return Tie(text, (text.index(words), text.index(words) + len(words)), person)


def performed(*lines, **known):
    """The same as a take of two performers."""
    description = drafted(*lines, **known)
    description.source.kind, description.tracks, description.shots = "motion", [], []
    description.people = [Person(one, f"the {nth} person", *known.get(one, ())) for one, nth in ORDINALS.items()]
    for cue in description.cues:
        cue.spoken, cue.action = UNSET, "kneel down" if "kneels" in cue.text else "stand"
        words = cue.text.split()
        edges = np.linspace(cue.start, cue.end, len(words) + 1).tolist()
        cue.words = list(map(Word, words, edges, edges[1:]))
        for mention in cue.mentions:
            mention.track = None
    return description


def with_squats(description):
    """The first cue becomes a movement with two repetitions, and its track gets a skeleton that slides to the right."""
    cue = description.cues[0]
    edges = np.linspace(cue.start, cue.end, len(words := cue.text.split()) + 1).tolist()
    cue.words = [Word(word, edges[at], edges[at + 1]) for at, word in enumerate(words)]
    cue.action, cue.facts = "squat", {"count": 2}
    cue.repetitions = [Repetition(start, start + 1.25, joint="knee", angle=(5, 95)) for start in (0.25, 1.75)]
    joints = [(0.2 + side, 0.2 + 0.12 * pair) for pair in range(6) for side in (0.03, -0.03)]
    description.tracks[0].poses = [
        (step / 10, [*((x + step / 100, y) for x, y in joints), None]) for step in range(10 * STEP)
    ]
    return description
