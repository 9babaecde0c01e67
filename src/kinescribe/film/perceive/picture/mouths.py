"""How much a mouth moves, which is what tells a speaker from a listener."""

from itertools import pairwise

import cv2
import numpy as np

from kinescribe.film.faces.alignment import DETECTOR, FaceFinder
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.media.boxes import Floats
from kinescribe.film.media.cache import source_digest
from kinescribe.film.tracking.tracks import HeadTrack

_SIDE, _SLACK, _MOST_STILLS = 64, 3, 10
_MOUTH, _NOSE = (slice(46, 60), slice(21, 43)), (slice(31, 45), slice(21, 43))
_NOISE = 0.05


class Mouths:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._finder = analysis, FaceFinder()

    def movement(self, part: HeadTrack) -> float | None:
        """The log of how much more the mouth changes than the nose. None if too little of the face is seen."""
        seen = part.boxes_at(self._analysis.stills.between(part.start, part.end + 0.01))
        seen = seen[max(len(seen) - _MOST_STILLS, 0) // 2 :][:_MOST_STILLS] if DETECTOR.is_file() else []

        def measured() -> list[float]:
            faces = [self._finder.face_in(self._analysis.stills.at(time), box, _SIDE) for time, box in seen]
            greys = [cv2.cvtColor(face, cv2.COLOR_RGB2GRAY).astype(np.float32) for face in faces if face is not None]
            greys = [(grey - grey[28:, 16:48].mean()) / (grey[28:, 16:48].std() + 1) for grey in greys]
            return [float(np.log(_change(*pair, _MOUTH) / _change(*pair, _NOSE))) for pair in pairwise(greys)]

        key = ("mouth", source_digest(__name__), [(time, box.tolist()) for time, box in seen])
        changes = self._analysis.cache.computed(key, list[float], measured)
        return float(np.mean(changes)) if len(changes) > 1 else None


def _change(before: Floats, after: Floats, part: tuple[slice, slice]) -> float:
    """The root mean square difference of a part of the face, where it fits best."""
    around = tuple(slice(side.start - _SLACK, side.stop + _SLACK) for side in part)
    least = cv2.matchTemplate(after[around], before[part], cv2.TM_SQDIFF).min()
    return float(np.sqrt(max(least, 0) / before[part].size)) + _NOISE
