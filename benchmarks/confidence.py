"""Whether confident cues are right, by the frame labels of held-out takes.

A cue is right if the labels allow its action for at least half of it. Cues that lie mostly in unlabelled time aren't
scored. A cue of `other` counts among all cues, and is never right.
"""

from itertools import pairwise

from benchmarks.common import Described, Result, share
from kinescribe.motion.actions import OTHER, POSTURE_NAMES
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.training.motion.calibration import is_right
from kinescribe.training.motion.labels.frame_labels import frame_labels


def score(takes: list[Described]) -> list[Result]:
    judged = []
    for take in takes:
        labels = frame_labels(take.recording)
        for cue in take.cues:
            frames = labels[round(cue.start * FPS) : round(cue.end * FPS)]
            verdict = cue.action != OTHER and is_right(cue.action, frames)
            if verdict is not None:
                judged.append((cue, verdict))
    confident = [(cue, right) for cue, right in judged if cue.confidence >= 0.8]
    moving = share(right for cue, right in confident if cue.action not in POSTURE_NAMES)
    bands = []
    for low, high in pairwise((0, 0.6, 0.7, 0.8, 0.9, 1.01)):
        band = [right for cue, right in judged if low <= cue.confidence < high and cue.action != OTHER]
        bands.append(f"under {min(high, 1)}: {sum(band)}/{len(band)}")
    right = share(right for _, right in confident)
    return [
        Result(
            "Cues with confidence 0.8 or more: right",
            right,
            0.95,
            f"without postures {moving:.3f}; " + ", ".join(bands),
        ),
        Result(
            "Cues with confidence 0.8 or more: share of all",
            len(confident) / len(judged),
            0.7,
            f"{len(judged)} cues",
        ),
    ]
