"""How much two tracks' faces say that they are one person, calibrated on the film itself.

Faces in one track are one person, and faces seen together are two. Those give the distances that mean "same" and
"different" for whichever recogniser is used, in this film's light and sharpness.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.media.boxes import Floats

_TIPPING, _SLOPE, _MOST = 0.45, 14.0, 5.0
"""Where, from "same" at 0 to "different" at 1, faces say nothing; and the log odds' slope and limit."""
_USUAL_RATIO, _AS_PAIRS = 3.5, 1.0
"""Strangers are usually this many times as far apart as one track's faces. It counts as that many pairs."""
_MOST_THIRDS = 300


@dataclass
class FaceEvidence:
    means: Floats
    """Each track's mean embedding. One row's product with another is their faces' mean cosine."""
    counts: NDArray[np.intp]
    same: float
    different: float

    @staticmethod
    def of(faces: Sequence[Floats], together: NDArray[np.bool_]) -> "FaceEvidence | None":
        """None if no track has two faces, since nothing then shows what a distance means."""
        counts = np.array([len(own) for own in faces], np.intp)
        within = [1 - (own @ own.T)[np.triu_indices(len(own), 1)].mean() for own in faces if len(own) > 1]
        if not within:
            return None
        means, same = np.array([own.sum(0) / max(len(own), 1) for own in faces]), max(float(np.median(within)), 1e-6)
        ones, others = np.nonzero(np.triu(together) & np.outer(counts > 0, counts > 0))
        apart = 1 - np.einsum("ij,ij->i", means[ones], means[others])
        # Anybody else differs from at least one of two who are seen together. The two themselves may be kin.
        thirds = means[counts > 0][:_MOST_THIRDS].T
        farther = 1 - np.minimum(means[ones[:_MOST_THIRDS]] @ thirds, means[others[:_MOST_THIRDS]] @ thirds)
        apart = np.concatenate([apart, farther.ravel()])
        usual = min(_USUAL_RATIO * same, 1)
        different = (apart.sum() + _AS_PAIRS * usual) / (len(apart) + _AS_PAIRS)
        return FaceEvidence(means, counts, same, max(float(different), 1.3 * same))

    def with_faceless(self, count: int) -> "FaceEvidence":
        """The same, with that many more tracks."""
        return replace(self, means=np.pad(self.means, [(0, count), (0, 0)]), counts=np.pad(self.counts, (0, count)))

    def odds(self, rows: slice | Sequence[int], columns: slice | Sequence[int] = slice(None)) -> Floats:
        """Log odds to add to those from looks. They are 0 where either track has no face."""
        return self._odds(self.means[rows], self.counts[rows], columns)

    def odds_of_face(self, embedding: Floats) -> Floats:
        """The same for a photograph's face, against each track."""
        return self._odds(embedding[None], np.array([3]), slice(None))[0]

    def _odds(self, means: Floats, counts: NDArray[np.intp], columns: slice | Sequence[int]) -> Floats:
        position = (1 - means @ self.means[columns].T - self.same) / (self.different - self.same)
        fewest = np.minimum.outer(counts, self.counts[columns])
        return (_SLOPE * (_TIPPING - position)).clip(-_MOST, _MOST) * fewest / (fewest + 0.7)
