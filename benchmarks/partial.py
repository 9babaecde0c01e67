"""Takes with something taken away: the legs, the arms, or depth.

One row scores the model against itself: an action passes if the model also says it of the whole capture, right or
wrong. So each view first has a row that counts only the publisher's label.
"""

from collections.abc import Callable

import numpy as np

import kinescribe
from benchmarks.common import Described, Result, main_cue, share
from kinescribe.motion.actions import ACTIONS, OTHER, POSTURE_NAMES
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, FACE, FPS, HEAD, HIPS, Array
from kinescribe.motion.model.networks import Model
from kinescribe.motion.readers.points.layouts import LAYOUTS
from kinescribe.training.motion.labels.classes import action_of_take
from kinescribe.training.motion.pictures.camera import facing_camera, filmed

Random = np.random.Generator


def _without(positions: Array, joints: slice) -> tuple[Array, str]:
    positions = positions * ADULT_LEG_METRES
    positions[:, joints] = np.nan
    return positions, "kinescribe"


def _in_a_picture(positions: Array, random: Random, square_pixels: bool) -> tuple[Array, str]:
    points = filmed(facing_camera(positions, random), random, square_pixels) * [1, -1]
    points = (points - points.min(axis=(0, 1))) / np.ptp(points, axis=(0, 1)).max() * 0.8 + 0.1
    coco = np.repeat(points[:, :2].mean(axis=1, keepdims=True), 17, axis=1)
    coco[:, [LAYOUTS["coco"].index(joint) for joint in LAYOUTS["kinescribe"]]] = points
    return coco * (1000 if square_pixels else 1), "coco"


VIEWS: dict[str, Callable[[Array, Random], tuple[Array, str]]] = {
    "Upper body only": lambda positions, _: _without(positions, slice(HIPS.stop, HEAD)),
    "Lower body only": lambda positions, _: _without(positions, slice(0, HIPS.start)),
    "In pixels": lambda positions, random: _in_a_picture(positions, random, True),
    "In fractions of a picture": lambda positions, random: _in_a_picture(positions, random, False),
}


def readings(takes: list[Described], model: Model, view: str) -> list[tuple[Described, list[kinescribe.Cue]]]:
    """Each take of one known action, with its cues in that view. A refusal has none."""
    found = []
    for number, take in enumerate(take for take in takes if action_of_take(take.recording) in ACTIONS):
        joints, layout = VIEWS[view](take.recording.body.positions[:, :FACE], np.random.default_rng(number))
        own = None if layout == "coco" else model  # the bundled model for pictures never saw these performers
        try:
            found.append((take, kinescribe.describe(joints, fps=FPS, layout=layout, model=own).cues))
        except kinescribe.InputError:
            found.append((take, []))
    return found


def score(takes: list[Described], model: Model) -> list[Result]:
    results = []
    for view in VIEWS:
        read = readings(takes, model, view)
        named = [(take, main_cue(cues)) for take, cues in read if cues]
        named = [(take, cue) for take, cue in named if cue.action not in (OTHER, *POSTURE_NAMES)]
        labelled = [cue.action == action_of_take(take.recording) for take, cue in named]
        repeated = [cue.action in {whole.action for whole in take.cues} for take, cue in named]
        either, detail = map(max, labelled, repeated), f"{len(named)} of {len(read)} named"
        results += [
            Result(f"{view}: named actions that match the label", share(labelled), None, detail),
            Result(f"{view}: or match the model's own reading of the whole take", share(either), None, detail),
        ]
    return results
