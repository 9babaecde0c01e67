"""Fit the weights in `film.perceive.picture.claims` to the model-labelled verdicts in `claims.csv`.

Those are on calibration clips only. In a claim, @2 is the third head track.
"""

from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.story.drafts import draft_of, perceivers
from benchmarks.story.verdicts import rows_of
from kinescribe.film.perceive.picture.claims import Claim
from kinescribe.film.perceive.pose.perceiver import PosePerceiver

_EXPECTED = np.array([0, 0, 0.5, 0, 0, 0.6, 0.6, 0.5, 1, 2, -0.5, -0.5, -1, 0.5, 0.5])
_PENALTIES = np.array([0.05] * 5 + [5, 5, 1, 2, 0.2, 1, 1, 0.1, 1, 0.3])
"""Claims that were plainly unlikely weren't judged, so the weights are drawn towards what is expected of them."""


class _Recorder:
    """Stands in for the picture perceiver, and keeps its claims."""

    def __init__(self, picture):
        self.prepare, self._picture, self.found = picture.prepare, picture, []

    def perceive(self, excerpt, progress):
        self.found = list(self._picture.claims(excerpt, progress))
        return []


def in_words(claim: Claim) -> str:
    who, other = "+".join(f"@{track}" for track in claim.who), "" if claim.other is None else f"@{claim.other}"
    return " ".join(filter(None, [claim.subject or who, claim.verb, claim.rest, other]))


def fitted_weights(films: list[Path]) -> tuple[float, ...]:
    verdicts = {(row["file"], row["start"], row["claim"]): row["true"] == "yes" for row in rows_of("claims.csv")}
    picture = perceivers()[-1]
    recorder, signed = _Recorder(picture), []
    for film in (film for film in films if any(name == film.name for name, *_ in verdicts)):
        draft_of(film, [PosePerceiver(), recorder])
        for claim, stretch in recorder.found:
            if (is_true := verdicts.get((film.name, f"{stretch.start:.1f}", in_words(claim)))) is not None:
                signed.append(claim.evidence * (1 if is_true else -1))
    print(f"{len(signed)} of {len(verdicts)} judged claims are still made")

    def loss(weights: np.ndarray) -> float:
        return np.logaddexp(0, -np.array(signed) @ weights).sum() + _PENALTIES @ (weights - _EXPECTED) ** 2

    return tuple(minimize(loss, _EXPECTED).x.round(2).tolist())
