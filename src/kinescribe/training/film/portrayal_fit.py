"""Fitting the linker's prior on which heads a script calls "he" and which "she"."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinescribe.english.lexicon import UNNAMED
from kinescribe.english.pronouns import PRONOUN_OF
from kinescribe.film.identity.analysis import analyse
from kinescribe.film.identity.looks import LookEncoder, Looks
from kinescribe.film.media.frames import Film
from kinescribe.progress import silent
from kinescribe.training.film.classifier.fit import fit_logistic
from kinescribe.training.film.data.pictures import read_captions
from kinescribe.training.film.data.simulation.actors import Actor

_DECAY = 0.5
_WORDS = UNNAMED | PRONOUN_OF | {"men": "he", "boys": "he", "guys": "he", "women": "she", "girls": "she"}


def captioned_heads(data: Path, encoder: LookEncoder, every: int) -> Iterator[tuple[Looks, str]]:
    """The main person of each caption clip whose captions agree on a pronoun."""
    said: dict[Path, Counter[str]] = defaultdict(Counter)
    for clip, captions in read_captions(data, "train").items():
        for caption in captions:
            said[clip].update({_WORDS.get(word, "") for word in caption.split()} & {"he", "she"})
    for clip, counts in list(said.items())[::every]:
        if counts.total() >= 6 and max(counts.values()) >= 0.9 * counts.total():
            found = analyse(Film(clip), encoder, silent)
            weights = [sum(found.tracks[track].length_by_area() for track in own) for own in found.people]
            if weights:
                yield found.looks[found.people[int(np.argmax(weights))][:4]], counts.most_common(1)[0][0]


def fit_portrayal(actors: list[Actor], captioned: list[tuple[Looks, str]]) -> bytes:
    """Fit the prior, and return its file. Both pronouns are taken to be equally common, whatever the data has."""
    people = [(actor.looks[:3, 0], actor.pronoun) for actor in actors if actor.split == "train"] + captioned * 3
    heads = np.concatenate([looks["head"] for looks, _ in people])
    he = np.concatenate([[pronoun == "he"] * len(looks) for looks, pronoun in people])
    weights = fit_logistic(heads, he, 2, _DECAY)
    weights[-1] -= np.log(he.mean() / (1 - he.mean()))
    content = io.BytesIO()
    np.save(content, weights)
    return content.getvalue()
