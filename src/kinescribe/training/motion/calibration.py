"""Fit confidence to how often segments are right on performers that the network never saw."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize

from kinescribe.motion.actions import OTHER
from kinescribe.motion.joints import Array
from kinescribe.motion.model import Model
from kinescribe.motion.recognise import proposals
from kinescribe.training.motion.augment import on_another_rig, through_another_sensor
from kinescribe.training.motion.clips import Clip
from kinescribe.training.motion.label_sets import ANYTHING, allowed, track_of
from kinescribe.training.motion.labels import frame_labels
from kinescribe.training.motion.sources import Recording

_DISGUISES = 2


def is_right(action: str, labels: Array) -> bool | None:
    """Whether most of a cue's labelled frames allow its action. None if most of them have no label."""
    track = track_of(action)
    known = labels[labels[:, track] != ANYTHING[track], track]
    return bool(np.mean(known & allowed(track, action) > 0) >= 0.5) if 2 * len(known) > len(labels) else None


def calibrate(model: Model, recordings: Iterable[Recording]) -> list[float]:
    """Logistic weights on a segment's evidence. Each take also counts on other rigs, as users' takes will be."""
    random = np.random.default_rng(3)
    evidence, verdicts = [], []
    for recording in recordings:
        labels = frame_labels(recording)
        clip = Clip.of(recording.body.positions, labels)
        disguised = [
            through_another_sensor(on_another_rig(clip, random).positions(), random) for _ in range(_DISGUISES)
        ]
        for positions in (recording.body.positions, *disguised):
            for segment in proposals(positions, model.encode(positions), model.settings):
                if (
                    segment.action != OTHER
                    and (verdict := is_right(segment.action, labels[segment.frames])) is not None
                ):
                    evidence.append(segment.evidence)
                    verdicts.append(verdict)
    signed = np.array(evidence) * np.where(verdicts, 1, -1)[:, None]
    fitted = minimize(
        lambda weights: np.logaddexp(0, -signed @ weights).sum() + weights @ weights,
        np.zeros(signed.shape[1]),
    )
    return fitted.x.round(4).tolist()
