"""One sentence for a whole take, and where the decoder looked for each word. Equations are Radouane et al.'s."""

import math
from dataclasses import dataclass

from kinescribe.motion.kinematics.joints import Array


@dataclass(frozen=True)
class Phrase:
    """The paper's language segment: an action word and the words up to the next one."""

    action: str
    first: int
    """The action word's index, k_m."""
    stop: int
    """The index after its last word. The last phrase includes the end token."""


@dataclass(frozen=True, eq=False)
class Caption:
    """Each array has a row for each word, and a last one for the end token. Steps are tenths of a second."""

    words: list[str]
    log_probability: float
    attention: Array
    """(words + 1, steps): a_ij of eq. 4, zero outside the mask."""
    positions: Array
    """(words + 1,): p_t in steps. Soft attention has none, so its peak stands in."""
    windows: Array
    """(words + 1, 2): the first step of S_t in eq. 6, and the step after its last."""
    phrases: list[Phrase]

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def confidence(self) -> float:
        """The geometric mean of the tokens' probabilities."""
        return math.exp(self.log_probability / (len(self.words) + 1))
