"""The chance that a movement found in real video is right. The recogniser's own was calibrated on simulated video."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit, logit

from kinescribe.film.media.boxes import Floats, centres, sizes
from kinescribe.film.perceive.events import Event
from kinescribe.film.pose.poses import Poses, nearest_of, seen_joints
from kinescribe.film.tracking.tracks import HeadTrack
from kinescribe.motion.kinematics.joints import KNEES, WRISTS

LEAST_CONFIDENCE = 0.65
WEIGHTS = (-1.78, 0.65, 0.11, 0.44, 0.92, -0.07)
"""Logistic weights on the evidence. `python -m benchmarks.video --fit` finds them from the calibration clips."""
_AS_NEAR = 0.6
"""A head smaller than this share of somebody's own is in the background."""


def evidence_for(event: Event, poses: Poses) -> Floats:
    """What `confidence_in` weighs.

    It is a constant; the recogniser's log odds; the estimator's that this is a body, and that it sees the limbs that
    act; the share of poses with legs; and the length, since an estimator's slips are brief.
    """
    limbs = KNEES if event.movement and event.movement.is_whole_body else WRISTS
    presence, visibility = np.quantile(poses["presence"], 0.25), poses["joints"][:, limbs, 2].max(axis=1).mean()
    odds = logit(np.clip([event.confidence, presence, visibility], 0.1, [0.97, 0.999, 0.97]))
    has_legs = np.isfinite(seen_joints(poses)[:, KNEES, 0]).any(axis=1).mean()
    return np.array([1, *odds, has_legs, np.log(min(event.end - event.start, 2))])


def confidence_in(event: Event, evidence: Floats) -> float:
    """Real video is never easier than the simulated kind, so this is never more than the recogniser's own."""
    return min(float(expit(evidence @ WEIGHTS)), event.confidence)


def is_entangled(poses: Poses, own: HeadTrack, others: Iterable[HeadTrack]) -> bool:
    """Whether somebody else's head mostly lies among the joints. The estimator then makes one body of two."""
    places, is_among = poses["joints"][..., :2], np.zeros(len(poses), bool)
    for track in (track for track in others if track.shot == own.shot):
        nearest = nearest_of(track.times, poses["time"])
        boxes, is_seen = track.boxes[nearest], abs(track.times[nearest] - poses["time"]) < 0.3
        is_seen &= sizes(boxes)[:, 1] > _AS_NEAR * np.median(sizes(own.boxes)[:, 1])
        is_among |= is_seen & ((places.min(axis=1) < centres(boxes)) & (centres(boxes) < places.max(axis=1))).all(
            axis=1
        )
    return bool(is_among.mean() > 0.5)
