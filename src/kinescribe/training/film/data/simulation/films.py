"""Simulating films by casting actors in scripts. Only a head's size and position hint at who is mentioned.

The settings were fixed before any model was trained. Changing one changes every simulated figure.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from kinescribe.film.grounding.linker.link import Links
from kinescribe.film.grounding.script.records import Role, Script, Sentence
from kinescribe.film.identity.classifier import HeadClassifier, load_classifier
from kinescribe.film.identity.footage import Footage
from kinescribe.film.identity.people import find_people
from kinescribe.film.tracking.scan import SAMPLES_A_SECOND
from kinescribe.film.tracking.tracks import HeadTrack
from kinescribe.training.film.data.simulation.actors import Actor
from kinescribe.training.film.data.simulation.episodes import Episode

_OFF_SCREEN, _MISSED = 0.10, 0.08
_NEARBY, _STAYS = 2, 0.45
"""Somebody mentioned within two sentences is often on screen too."""
_BYSTANDERS, _EXTRAS = 0.7, 20
_MENTIONED, _UNMENTIONED = (0.22, 0.18), (0.15, 0.28)
"""A head's median height, and the spread of its position about the middle."""
_SIZE_SPREAD, _ZOOM_SPREAD = 0.35, 0.3
_SHORTEST_CLIP = 2.0


@dataclass
class Simulated:
    footage: Footage
    script: Script
    truth: Links


def simulate(
    episodes: list[Episode], actors: list[Actor], split: str, episodes_a_film: int, seed: int
) -> Iterator[Simulated]:
    """Each of the split's episodes once, in films of one series and one casting."""
    rng, pronouns = np.random.default_rng(seed), _pronouns(episodes)
    pool = [actor for actor in actors if actor.split == split]
    for series, own in groupby((one for one in episodes if one.split == split), lambda one: one.series):
        scripts = [episode.script for episode in own]
        for first in range(0, len(scripts), episodes_a_film):
            yield _shot(_joined(scripts[first : first + episodes_a_film], pronouns[series]), pool, rng)


def _pronouns(episodes: list[Episode]) -> dict[str, dict[str, str]]:
    """What each series calls each role most, as a cast file would hold it."""
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for episode in episodes:
        for role in episode.script.roles:
            votes[episode.series, role.name].update(filter(None, [role.pronoun]))
    pronouns: dict[str, dict[str, str]] = defaultdict(dict)
    for (series, name), counts in votes.items():
        if counts:
            pronouns[series][name] = counts.most_common(1)[0][0]
    return pronouns


def _joined(scripts: list[Script], pronouns: dict[str, str]) -> Script:
    """Join scripts end to end. A sentence with an unresolved mention is dropped, since nobody could be cast for it."""
    numbers: dict[str, int] = {}
    sentences, clock = [], 0.0
    for script in scripts:
        for sentence in script.sentences:
            roles = [script.roles[role] for role in sentence.roles]
            if any(one.role is None for one in sentence.references) or any(
                role.pronoun not in (None, pronouns.get(role.name)) for role in roles
            ):
                continue
            references = [
                replace(one, role=numbers.setdefault(script.roles[one.role or 0].name, len(numbers)))
                for one in sentence.references
            ]
            length = max(sentence.end - sentence.start, _SHORTEST_CLIP)
            sentences.append(Sentence(clock, clock + length, sentence.text, references))
            clock += length + 1
    return Script(sentences, [Role(name, pronouns.get(name)) for name in numbers])


def _shot(script: Script, pool: list[Actor], rng: np.random.Generator) -> Simulated:
    free = [pool[index] for index in rng.permutation(len(pool))]
    cast = [free.pop([role.pronoun in (None, one.pronoun) for one in free].index(True)) for role in script.roles]
    cast += free[:_EXTRAS]
    tracks, looks, who = [], [], []
    last_photograph: dict[int, int] = {}
    for shot, sentence in enumerate(script.sentences):
        around = script.sentences[max(shot - _NEARBY, 0) : shot + _NEARBY + 1]
        nearby = sorted({role for other in around for role in other.roles} - set(sentence.roles))
        present = [role for role in sentence.roles if rng.random() >= _OFF_SCREEN]
        present += [role for role in nearby if rng.random() < _STAYS]
        present += rng.permutation(range(len(script.roles), len(cast)))[: rng.poisson(_BYSTANDERS)].tolist()
        zoom = rng.lognormal(0, _ZOOM_SPREAD)
        for part in (part for part in rng.permutation(present).tolist() if rng.random() >= _MISSED):
            choices = [index for index in range(len(cast[part].looks)) if index != last_photograph.get(part)]
            last_photograph[part] = int(rng.choice(choices))
            looks.append(cast[part].looks[last_photograph[part], rng.integers(2)])
            tracks.append(_track(shot, sentence, _MENTIONED if part in sentence.roles else _UNMENTIONED, zoom, rng))
            who.append(part)
    classifier, stacked = _without_shoulders(), np.array(looks)
    footage = Footage(tracks, stacked, find_people(tracks, stacked, classifier), classifier)
    truth = [
        {
            who[figure.tracks[0]]: [index]
            for index, figure in enumerate(footage.clip(sentence.start, sentence.end).figures)
            if who[figure.tracks[0]] in sentence.roles
        }
        for sentence in script.sentences
    ]
    return Simulated(footage, script, truth)


def _track(
    shot: int, sentence: Sentence, kind: tuple[float, float], zoom: float, rng: np.random.Generator
) -> HeadTrack:
    """A random head track. It crosses the middle of its clip, so all of a clip's people are seen together."""
    times = np.arange(sentence.start, sentence.end, 1 / SAMPLES_A_SECOND)
    before, after = (rng.uniform(0, 0.4, 2) * len(times) * (rng.random(2) < 0.4)).astype(int)
    times = times[before : len(times) - after]
    height = min(kind[0] * zoom * rng.lognormal(0, _SIZE_SPREAD), 0.9)
    middle = np.clip(rng.normal([0.5, 0.38], [kind[1], 0.12]), 0.06, 0.94)
    middles = middle + np.cumsum(rng.normal(0, rng.lognormal(-5.3, 0.8), (len(times), 2)), 0)
    halves = height * rng.lognormal(0, rng.uniform(0.01, 0.12), (len(times), 1)) * [rng.uniform(0.15, 0.32), 0.5]
    scores = (rng.uniform(0.65, 0.99) - abs(rng.normal(0, rng.uniform(0.01, 0.2), len(times)))).clip(0.1)
    return HeadTrack(shot, times, np.hstack([middles - halves, middles + halves]), scores)


def _without_shoulders() -> HeadClassifier:
    """The classifier with only its weights for heads, since LFW's photographs show no shoulders."""
    classifier = load_classifier()
    same = np.zeros_like(classifier.same)
    same[[0, -1]] = classifier.same_head
    return replace(classifier, same=same)
