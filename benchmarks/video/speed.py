"""The time that pose adds, as a share of the clips' length: finding bodies with no cache, and naming what they do."""

import time
from pathlib import Path

from benchmarks.common import Result
from benchmarks.video.clips import Clip
from benchmarks.video.fitting import analysis_of
from kinescribe.film.media.cache import Cache
from kinescribe.film.perceive.pose.perceiver import candidates
from kinescribe.film.pose.bodies import find_bodies

_CLOSE_UPS = ("apply make-up", "shout", "talk", "talk on the phone")
_MOST = 20


def measure(clips: list[Clip], scratch: Path) -> list[Result]:
    kinds = {
        "One person in full view": [clip for clip in clips if clip.part == "test" and clip.is_whole and clip.is_alone],
        "Close-ups": [clip for clip in clips if clip.label in _CLOSE_UPS],
    }
    results = []
    for kind, own in kinds.items():
        spent = length = 0.0
        for analysis in (analysis_of(clip.path) for clip in own[:_MOST]):
            began = time.perf_counter()
            cache = Cache(analysis.digest, scratch)
            analysis.film.read_together(find_bodies(analysis.film, analysis.shots, analysis.tracks, cache))
            candidates(analysis, 0, analysis.duration)
            spent, length = spent + time.perf_counter() - began, length + analysis.duration
        results.append(Result(kind, spent / length, None, f"{len(own[:_MOST])} clips, {length:.0f} s"))
    return results
