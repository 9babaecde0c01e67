"""Small scripts, and footage whose heads are random vectors."""

import numpy as np
from films import head_track

from kinescribe.english.lexicon import WORD
from kinescribe.film.grounding.script.parse import parse_script
from kinescribe.film.grounding.script.recogniser import Chances
from kinescribe.film.grounding.script.records import Role
from kinescribe.film.identity.footage import Footage
from kinescribe.film.identity.looks import LOOK
from kinescribe.film.media.subtitles import Line

KNOWN = {"thom", "celia", "sam", "ada", "mary", "jane", "mj", "bing", "chandler", "green", "rachel", "lincoln"}
STEP = 3


def recognise(texts):
    """Stands in for the named-entity model."""
    return [{word.start(): Chances(1, 1) for word in WORD.finditer(text) if word[0].lower() in KNOWN} for text in texts]


def script_of(*texts, **cast):
    lines = [Line(STEP * place, STEP * (place + 1), text) for place, text in enumerate(texts)]
    return parse_script(lines, [Role(name.replace("_", " "), pronoun) for name, pronoun in cast.items()], recognise)


def footage_of(*shots, joined=True):
    """A shot is its people's letters, from left to right; a capital is twice as large."""
    tracks, heads, people = [], [], {}
    for shot, letters in enumerate(shots):
        for place, letter in enumerate(letters, 1):
            people.setdefault(letter.lower() if joined else len(tracks), []).append(len(tracks))
            start, size = STEP * shot, 0.3 if letter.isupper() else 0.15
            tracks.append(head_track(start, start + 2.8, (place / (len(letters) + 1), 0.4), size=size, shot=shot))
            face, light = (np.random.default_rng(seed).normal(size=1536) for seed in (ord(letter.lower()), 999 + shot))
            heads.append(0.05 * face + 0.02 * light)
    looks = np.zeros(len(tracks), LOOK)
    looks["head"] = looks["shoulders"] = np.reshape(heads, (-1, 1536))
    return Footage(tracks, looks, list(people.values()))


def write_script(path, *cues):
    blocks = [f"00:00:{start:06.3f} --> 00:00:{end:06.3f}\n{text}\n" for start, end, text in cues]
    path.write_text("\n".join(["WEBVTT\n", *blocks]))
    return path
