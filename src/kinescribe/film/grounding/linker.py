"""Linking a script's roles to a film's people."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.boxes import Boxes
from kinescribe.film.grounding.consensus import name_chances
from kinescribe.film.grounding.evidence import Evidence, gather_evidence
from kinescribe.film.grounding.footage import Clip, Footage
from kinescribe.film.grounding.grounder import learn_looks
from kinescribe.film.people import seen_together
from kinescribe.film.script.records import Script

Method = Literal["both", "grounder", "consensus"]
"""Either half alone is for comparison."""
Links = list[dict[int, list[int]]]
"""For each sentence, the figures of each role that it mentions and that is seen, the most prominent first."""

_SURE = 0.75
_LEARNED = 0.5
"""GroundeR's scores come from the same sentences that the consensus counts again."""
_FEW_MENTIONS = 10
_LEAST_LIKENESS, _SPLIT = -2.0, 0.7
"""The judge often splits one person, so its doubts are softened."""


@dataclass
class Linking:
    clips: list[Clip]
    chances: Boxes
    """For each person and role."""
    names: dict[int, int]
    """The role of each person of whom that is sure enough."""
    links: Links

    def best_figure(self, sentence: int, role: int) -> int | None:
        """However unsure, as the paper scores it."""
        chances = [self.chances[figure.person, role] for figure in self.clips[sentence].figures]
        return int(np.argmax(chances)) if chances else None


def link(footage: Footage, script: Script, known: Boxes | None = None, method: Method = "both") -> Linking:
    """`known` is the log odds, for each person and role, that a cast's faces give."""
    clips = [footage.clip(sentence.start, sentence.end) for sentence in script.sentences]
    chances: Boxes = np.zeros((len(footage.people), len(script.roles)))
    if chances.size:
        evidence = gather_evidence(footage, script, clips, known)
        if evidence.claims:
            chances = _chances(footage, evidence, method)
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


def _chances(footage: Footage, evidence: Evidence, method: Method) -> Boxes:
    learned = np.zeros_like(evidence.priors) if method == "consensus" else learn_looks(evidence)
    if method == "grounder":
        return _attention(evidence, learned)
    alike = np.maximum(np.log(_by_people(footage, np.exp(footage.odds))) + _SPLIT, _LEAST_LIKENESS)
    together = _by_people(footage, seen_together(footage.tracks)) > 0
    np.fill_diagonal(together, False)
    scores = evidence.priors + _LEARNED * learned @ _told_apart(evidence)
    return name_chances(evidence.claims, scores, alike, together)


def _told_apart(evidence: Evidence) -> Boxes:
    """A map between roles that damps what few sentences show.

    Of two roles that always come together, GroundeR gives one face to each by chance. This cancels the difference.
    """
    mentions = np.zeros((evidence.claims[-1].sentence + 1, len(evidence.pronouns)))
    for claim in evidence.claims:
        mentions[claim.sentence, claim.role] = 1
    shared = mentions.T @ mentions
    return np.linalg.solve(shared + _FEW_MENTIONS * np.eye(len(shared)), shared)


def _attention(evidence: Evidence, learned: Boxes) -> Boxes:
    """The mean that each role's mentions give each person."""
    sums, counts = np.zeros((2, *learned.shape))
    for claim in evidence.claims:
        weights = claim.shares * np.exp((learned + evidence.priors)[claim.people, claim.role])
        sums[claim.people, claim.role] += weights / (weights.sum() + claim.off_screen)
        counts[claim.people, claim.role] += 1
    return sums / np.maximum(counts, 1)


def _by_people(footage: Footage, between_tracks: Boxes | NDArray[np.bool_]) -> Boxes:
    """The mean over the tracks of each two people."""
    rows = np.array([between_tracks[tracks].mean(0) for tracks in footage.people])
    return np.array([rows[:, tracks].mean(1) for tracks in footage.people])
