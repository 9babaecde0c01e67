"""Fit the weights in `film.perceive.pose.trust` to how often the calibration clips' movements are right."""

from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.video.clips import Clip
from kinescribe.film.identity.analysis import Analysis, analyse
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.media.frames import Film
from kinescribe.film.perceive.pose.perceiver import candidates
from kinescribe.progress import silent

_UNCHANGED, _PENALTIES = np.array([0, 1, 0, 0, 0, 0]), np.array([0.01, 10, 1, 1, 0.5, 0.5])
"""There are few clips, so the weights are drawn towards the recogniser's own confidence."""


def analysis_of(film: Path) -> Analysis:
    return analyse(Film(film), LookEncoder(None), silent)


def fitted_weights(clips: list[Clip]) -> tuple[float, ...]:
    signed = []
    for clip in clips:
        analysis = analysis_of(clip.path)
        for event, evidence in candidates(analysis, 0, analysis.duration).recognised:
            if (is_right := clip.shows(event.movement.action)) is None:
                print(f"Unjudged: {clip.path.name}, {event.start}-{event.end} s: {event.movement.action}")
            else:
                signed.append(evidence * (1 if is_right else -1))

    def loss(weights: np.ndarray) -> float:
        return np.logaddexp(0, -np.array(signed) @ weights).sum() + _PENALTIES @ (weights - _UNCHANGED) ** 2

    return tuple(minimize(loss, _UNCHANGED).x.round(2).tolist())
