"""Angles and cadence from video, against the truth: real captures are drawn as a person, and the film is described.

The estimator is the real one, but the figure is plain and the camera is level and distant, so real errors are larger.
"""

from pathlib import Path

import numpy as np

from benchmarks.common import Result
from benchmarks.video.figures import draw, filmed, projected, room
from benchmarks.video.movements import movements_in
from kinescribe.motion.describe import describe_body
from kinescribe.motion.kinematics.geometry import chest_normal, heading, turned, usual_head
from kinescribe.motion.kinematics.joints import HEAD
from kinescribe.motion.model.files import load_model
from kinescribe.training.motion.labels.classes import action_of_take
from kinescribe.training.motion.labels.sources import read_set
from kinescribe.training.motion.labels.splits import split_of_performer

_TAKES_EACH, _LONGEST = 4, 8 * 30


def measure(data: Path, scratch: Path) -> list[Result]:
    takes = [
        take
        for source in ("hdm05", "cmu")
        for take in read_set(
            data, source, lambda _, subject, source=source: split_of_performer(source, subject) != "train"
        )
    ]
    errors, cadences, given = [], [], {degrees: [] for degrees in (0, 45, 90)}
    for action in ("squat", "walk", "run", "kick"):
        for take in [take for take in takes if action_of_take(take) == action and len(take.body.positions) < _LONGEST][
            :_TAKES_EACH
        ]:
            true = [cue for cue in describe_body(take.body, load_model()) if cue.action == action]
            for degrees, own in given.items():
                film = filmed(scratch / "drawn.mp4", _frames(take.body.positions, degrees))
                for cue, truth in (
                    (one, truth) for one in movements_in(film).cues for truth in true if one.action == action
                ):
                    if "cadence" in cue.facts and "cadence" in truth.facts:
                        cadences.append(abs(cue.facts["cadence"] - truth.facts["cadence"]))
                    for one in cue.repetitions or ():
                        own.append(bool(one.angle))
                        same = [
                            other
                            for other in truth.repetitions or ()
                            if abs(other.start + other.end - one.start - one.end) < 0.5
                        ]
                        errors += abs(np.subtract(one.angle, same[0].angle)).tolist() if one.angle and same else []
    return [
        _spread("Error of a range's end, degrees", errors),
        _spread("Error of cadence, steps a minute", cadences),
        *(
            Result(f"Repetitions with an angle, from {at}°", np.mean(own), None, f"of {len(own)}")
            for at, own in given.items()
        ),
    ]


def _frames(positions: np.ndarray, degrees: int) -> list[np.ndarray]:
    """The camera follows a performer who travels."""
    limbs = turned(positions[::2, :HEAD], -np.median(heading(positions), keepdims=True))
    limbs[..., ::2] -= limbs[:, 6:8, ::2].mean(axis=1, keepdims=True)
    head = usual_head(limbs)[:, None]
    joints = np.concatenate([limbs, head, head + chest_normal(limbs)[:, None]], axis=1)
    return [draw(room(), pose) for pose in projected(joints, degrees)]


def _spread(what: str, errors: list[float]) -> Result:
    return Result(
        f"{what}: median",
        np.median(errors),
        None,
        f"nine in ten of {len(errors)} within {np.quantile(errors, 0.9):.0f}",
    )
