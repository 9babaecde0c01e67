"""What a script says about who is who, before anything is learned from it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.boxes import Boxes, centres
from kinescribe.film.grounding.footage import Clip, Footage
from kinescribe.film.grounding.portrayal import fit_with, odds_of_he
from kinescribe.film.judge import FACINGS
from kinescribe.film.script.records import Script

_SIZE, _OFF_CENTRE, _TURNED_AWAY = 0.7, 4.0, 0.6
_OFF_SCREEN, _OFF_SCREEN_OWNER = 0.03, 0.15
"""The chance of a mention of somebody unseen, against one of the only person seen. "Thom's car" needs no Thom."""


class Claim(NamedTuple):
    """A sentence mentions a role, who is therefore likely to be one of its clip's people."""

    sentence: int
    role: int
    people: NDArray[np.intp]
    shares: Boxes
    """Of being the one mentioned, from size, position and facing alone."""
    off_screen: float
    alone: bool
    """One name and one figure: the paper's free supervision."""


@dataclass
class Evidence:
    claims: list[Claim]
    pronouns: list[str | None]
    heads: Boxes
    """A row for each person."""
    priors: Boxes
    """Log odds for each person and role, from a cast's faces and from how the role's pronoun fits."""


def gather_evidence(footage: Footage, script: Script, clips: list[Clip], known: Boxes | None) -> Evidence:
    backs = footage.judge.facings(footage.looks)[:, FACINGS.index("back")]
    claims = []
    for index, (sentence, clip) in enumerate(zip(script.sentences, clips, strict=True)):
        people, shares = np.array([figure.person for figure in clip.figures], np.intp), _prominence(clip, backs)
        for role in sentence.roles if clip.figures else ():
            owner = all(one.possessive for one in sentence.references if one.role == role)
            alone = len(people) == len(sentence.roles) == 1 and not owner
            claims.append(Claim(index, role, people, shares, _OFF_SCREEN_OWNER if owner else _OFF_SCREEN, alone))
    pronouns, he = [role.pronoun for role in script.roles], odds_of_he(footage.looks)
    priors = fit_with(np.array([he[tracks].mean() for tracks in footage.people]), pronouns)
    heads = np.array([footage.heads[tracks].mean(0) for tracks in footage.people])
    return Evidence(claims, pronouns, heads, priors if known is None else priors + known)


def _prominence(clip: Clip, backs: Boxes) -> Boxes:
    weights = np.array(
        [
            figure.seen.length_by_area() ** _SIZE
            * np.exp(-_OFF_CENTRE * (centres(figure.seen.boxes)[:, 0].mean() - 0.5) ** 2)
            * (1 - _TURNED_AWAY * backs[figure.tracks].min())
            for figure in clip.figures
        ]
    )
    return weights / max(weights.sum(), 1e-12)
