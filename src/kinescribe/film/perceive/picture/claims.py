"""A claim about a stretch of film, the evidence for it, and the confidence which that gives."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy.special import expit, logit

from kinescribe.english.inflection import participle
from kinescribe.film.media.boxes import Floats
from kinescribe.film.perceive.picture.clauses import SOMEONE

Sort = Literal["doing", "speech", "expression", "subject", "place"]
SORTS: tuple[Sort, ...] = ("doing", "speech", "expression", "subject", "place")
WEIGHTS = (0.94, -0.29, 0.5, 1.04, 1.1, 0.53, 0.57, 0.67, 1.17, 2.82, -0.83, -0.98, -3.44, 0.7, 0.66)
"""For `Claim.evidence`, fitted to the calibration clips by `python -m benchmarks.story --fit`."""
LEAST_CONFIDENCE = 0.7
_USUAL_ODDS = 2.0
"""The small model says yes to most things, so only odds above these speak for a claim."""


@dataclass
class Claim:
    sort: Sort
    subject: str
    """What the claim is about, where that is no tracked person."""
    verb: str
    rest: str
    share: float
    """SigLIP 2's chance for it, against all that it might have said."""
    who: list[int] = field(default_factory=list)
    other: int | None = None
    is_optional: bool = False
    """Whether `rest` may be left out."""
    is_volunteered: bool = False
    """Whether the small model said so, unprompted."""
    odds: float | None = None
    """The small model's log odds, if it was asked."""
    is_posed: bool = False
    """Whether the pose shows it too."""
    mouth: float | None = None
    is_shared: bool = False
    """Whether it might as well be of somebody else in the picture."""
    idle: float = 0.0
    """SigLIP 2's chance that nothing is being done."""
    seconds: float = 0.0
    elsewhere: float = 0.0
    """The largest share that it has in another stretch of its scene."""

    @property
    def question(self) -> str:
        if self.sort == "place":
            return f"Does this take place {self.rest}?"
        if not self.verb:
            return f"Can you see {self.subject}?"
        subject = self.subject if self.sort == "subject" else SOMEONE
        return f"Is {subject} {participle(self.verb)} {self.rest}".strip() + "?"

    @property
    def evidence(self) -> Floats:
        return np.array(
            [
                *(self.sort == sort for sort in SORTS),
                logit(np.clip(self.share, 0.01, 0.98)),
                0 if self.odds is None else np.clip(self.odds - _USUAL_ODDS, -3, 2),
                self.is_volunteered,
                self.is_posed,
                0 if self.mouth is None else np.clip(self.mouth - 0.2, -0.3, 0.5),
                self.is_shared,
                self.sort == "speech" and self.mouth is None,
                self.idle * (self.sort == "doing"),
                np.log(self.seconds / 3) if self.sort == "speech" else 0,
                self.elsewhere,
            ]
        )

    @property
    def confidence(self) -> float:
        return round(float(expit(self.evidence @ WEIGHTS)), 2)
