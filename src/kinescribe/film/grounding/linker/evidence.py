"""What a script says about who is who, before anything is learned from it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.grounding.linker.doings import Fits
from kinescribe.film.grounding.linker.portrayal import fit_with, odds_of_he
from kinescribe.film.grounding.script.records import Script
from kinescribe.film.identity.classifier import FACINGS
from kinescribe.film.identity.footage import Clip, Footage
from kinescribe.film.media.boxes import Floats, centres

_SIZE, _OFF_CENTRE, _TURNED_AWAY = 0.7, 4.0, 0.6
_OFF_SCREEN, _OFF_SCREEN_OWNER, _OFF_SCREEN_SUBJECT = 0.03, 0.15, 0.012
"""The weight of a mention of somebody unseen, where the only person seen has 1. "Thom's car" needs no Thom, but
"Thom waves" does."""


class Claim(NamedTuple):
    """A sentence mentions a role, who is therefore likely to be one of its clip's people."""

    sentence: int
    role: int
    people: NDArray[np.intp]
    shares: Floats
    """Each person's chance of being the one mentioned, from size, position, facing and what they do."""
    off_screen: float
    alone: bool
    """Whether there is one name and one figure, which the paper uses as a label."""


@dataclass
class Evidence:
    claims: list[Claim]
    pronouns: list[str | None]
    heads: Floats
    """A row for each person."""
    priors: Floats
    """Log odds for each person and role, from a cast's faces and from how the role's pronoun fits."""


def gather_evidence(footage: Footage, script: Script, clips: list[Clip], known: Floats | None, fits: Fits) -> Evidence:
    backs = footage.classifier.facings(footage.looks)[:, FACINGS.index("back")]
    claims = []
    for index, (sentence, clip) in enumerate(zip(script.sentences, clips, strict=True)):
        people, shares = np.array([figure.person for figure in clip.figures], np.intp), _prominence(clip, backs)
        for role in sentence.roles if clip.figures else ():
            owner = all(one.possessive for one in sentence.references if one.role == role)
            alone = len(people) == len(sentence.roles) == 1 and not owner
            acts = any(one.is_subject for one in sentence.references if one.role == role)
            off_screen = _OFF_SCREEN_OWNER if owner else _OFF_SCREEN_SUBJECT if acts else _OFF_SCREEN
            own = shares * np.exp(fits.get((index, role), 0))
            claims.append(Claim(index, role, people, own / max(own.sum(), 1e-12), off_screen, alone))
    pronouns, he = [role.pronoun for role in script.roles], odds_of_he(footage.looks)
    priors = fit_with(np.array([he[tracks].mean() for tracks in footage.people]), pronouns)
    heads = np.array([footage.heads[tracks].mean(0) for tracks in footage.people])
    return Evidence(claims, pronouns, heads, priors if known is None else priors + known)


def _prominence(clip: Clip, backs: Floats) -> Floats:
    weights = np.array(
        [
            figure.seen.length_by_area() ** _SIZE
            * np.exp(-_OFF_CENTRE * (centres(figure.seen.boxes)[:, 0].mean() - 0.5) ** 2)
            * (1 - _TURNED_AWAY * backs[figure.tracks].min())
            for figure in clip.figures
        ]
    )
    return weights / max(weights.sum(), 1e-12)
