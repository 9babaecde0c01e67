"""Linking a script's roles to a film's people."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.grounding.linker.consensus import name_chances
from kinescribe.film.grounding.linker.doings import Fits
from kinescribe.film.grounding.linker.evidence import Evidence, gather_evidence
from kinescribe.film.grounding.linker.grounder import learn_looks
from kinescribe.film.grounding.script.records import Script
from kinescribe.film.identity.footage import Clip, Figure, Footage
from kinescribe.film.identity.people import seen_together
from kinescribe.film.media.boxes import Floats

Method = Callable[[Footage, Evidence], Floats]
"""A way to compute each person's chance of each role."""
Links = list[dict[int, list[int]]]
"""For each sentence, the figures of each role that it mentions and that is seen, the most prominent first."""

_SURE = 0.75
_LEARNED = 0.5
"""The weight of GroundeR's scores. It is below 1 because the consensus counts the same sentences again."""
_FEW_MENTIONS = 10
_LEAST_LIKENESS, _SPLIT = -2.0, 0.7
"""A floor and a bonus for the log odds that two people are one, since the classifier often splits a person."""


@dataclass
class Linking:
    clips: list[Clip]
    chances: Floats
    """Each person's chance of each role."""
    names: dict[int, int]
    """The role of each person whose chance of it is high enough."""
    links: Links

    def best_figure(self, sentence: int, role: int) -> int | None:
        """The likeliest figure for a role in a sentence, however unlikely, which is what the paper scores."""
        chances = [self.chances[figure.person, role] for figure in self.clips[sentence].figures]
        return int(np.argmax(chances)) if chances else None


def link(
    footage: Footage,
    script: Script,
    known: Floats | None = None,
    method: Method | None = None,
    fits: Fits | None = None,
) -> Linking:
    """`known` is the log odds, for each person and role, that a cast's faces give. `method` is for comparisons."""
    clips = clips_of(footage, script)
    chances: Floats = np.zeros((len(footage.people), len(script.roles)))
    if chances.size:
        evidence = gather_evidence(footage, script, clips, known, fits or {})
        if evidence.claims:
            chances = method(footage, evidence) if method else consensus(footage, evidence, learn_looks(evidence))
        elif known is not None:
            chances = (known > 0) * 1.0
    names = {int(person): int(role) for person, role in np.argwhere(chances >= _SURE)}
    links = []
    for sentence, clip in zip(script.sentences, clips, strict=True):
        figures = {
            role: [index for index, figure in enumerate(clip.figures) if names.get(figure.person) == role]
            for role in sentence.roles
        }
        links.append({role: own for role, own in figures.items() if own})
    return Linking(clips, chances, names, links)


def clips_of(footage: Footage, script: Script) -> list[Clip]:
    return [footage.clip(sentence.start, sentence.end) for sentence in script.sentences]


def consensus(footage: Footage, evidence: Evidence, learned: Floats) -> Floats:
    """The chance of each person and role, given the scores that GroundeR `learned`."""
    alike = np.maximum(np.log(_by_people(footage, np.exp(footage.odds))) + _SPLIT, _LEAST_LIKENESS)
    together = _by_people(footage, seen_together(footage.tracks)) > 0
    np.fill_diagonal(together, False)
    scores = evidence.priors + _LEARNED * learned @ _told_apart(evidence)
    return name_chances(evidence.claims, scores, alike, together)


def _told_apart(evidence: Evidence) -> Floats:
    """A matrix over roles that shrinks the learned scores that few sentences support.

    Of two roles that always come together, GroundeR gives one face to each by chance. This cancels the difference.
    """
    mentions = np.zeros((evidence.claims[-1].sentence + 1, len(evidence.pronouns)))
    for claim in evidence.claims:
        mentions[claim.sentence, claim.role] = 1
    shared = mentions.T @ mentions
    return np.linalg.solve(shared + _FEW_MENTIONS * np.eye(len(shared)), shared)


def _by_people(footage: Footage, between_tracks: Floats | NDArray[np.bool_]) -> Floats:
    """Turn a value for each pair of tracks into its mean for each pair of people."""
    rows = np.array([between_tracks[tracks].mean(0) for tracks in footage.people])
    return np.array([rows[:, tracks].mean(1) for tracks in footage.people])


@dataclass
class LinkedFilm:
    footage: Footage
    script: Script
    linking: Linking
    truth: Links | None = None
    checked: list[bool] | None = None
    """For each sentence of a corrected description, whether a person wrote, changed or confirmed it."""

    @property
    def clips(self) -> list[Clip]:
        return self.linking.clips

    def grounded(self, links: Links, sentence: int) -> list[Figure]:
        """A figure for each role that `links` finds. Before the first sentence there are none."""
        return [self.clips[sentence].figures[own[0]] for own in links[sentence].values()] if sentence >= 0 else []
