"""A key pose, and the performance that goes through several."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from kinescribe.motion.kinematics.geometry import length, per_second, smoothed, turned, unit
from kinescribe.motion.kinematics.joints import FPS, HEAD, Array
from kinescribe.performer import puppet
from kinescribe.performer.puppet import FOREARM, HANGING, OUTWARD, UPPER_ARM, Controls, bend_towards, pose

HANG = (0.27, -0.62, 0.05)
_SIDES = np.array([[0.5, 0, 0], [-0.5, 0, 0]])


@dataclass(frozen=True)
class Pose:
    """Lengths are in legs and angles in radians. Limbs are placed as (outward, up, ahead), however the trunk twists."""

    left: ArrayLike = HANG
    """The wrist, from the base of the neck."""
    right: ArrayLike = HANG
    left_elbow: ArrayLike = (0.5, -0.8, -0.6)
    """The side to which the elbow bends."""
    right_elbow: ArrayLike = (0.5, -0.8, -0.6)
    left_foot: ArrayLike = (0.02, 0, 0)
    """From where it stands at rest."""
    right_foot: ArrayLike = (0.02, 0, 0)
    drop: float = 0
    """How far the pelvis is lowered towards the feet."""
    shift: ArrayLike = (0, 0)
    """The pelvis over the feet, (left, ahead)."""
    hips: float = 0
    """Turned to the left."""
    lean: float = 0
    twist: float = 0
    tilt: float = 0
    """To the right."""
    look: ArrayLike = (0, 0)
    """(left, down). The head also turns against the trunk, so that it keeps facing ahead."""
    turn: float = 0
    """The whole figure, to the left."""
    pitch: float = 0
    """The whole figure, forward: a quarter turn lays it face down."""
    roll: float = 0
    travel: ArrayLike = (0, 0)
    """Over the ground, (left, ahead)."""
    lift: float = 0
    """The lowest joint's height above the ground."""

    def but(self, **changes: Any) -> "Pose":
        """A changed pose. `hands`, `elbows` and `feet` set both sides alike, and `grip` joins the hands on one hilt."""
        for pair, suffix in (("hands", ""), ("elbows", "_elbow"), ("feet", "_foot")):
            if pair in changes:
                changes = dict.fromkeys((f"left{suffix}", f"right{suffix}"), changes.pop(pair)) | changes
        if "grip" in changes:
            out, up, ahead = changes["right"] = changes.pop("grip")
            changes["left"] = (0.06 - out, up - 0.05, ahead - 0.04)
        return replace(self, **changes)


Key = tuple[float, Pose]
"""The seconds since the key before, and the pose that is reached."""

# How far one performance's value strays from the next one's.
_STRAY = {"left": 0.03, "right": 0.03, "left_elbow": 0.2, "right_elbow": 0.2, "left_foot": 0.02, "right_foot": 0.02}
_STRAY |= {"shift": 0.015, "hips": 0.04, "lean": 0.05, "twist": 0.05, "tilt": 0.03, "look": 0.06}


# How far one key of a vigorous move strays from where it was put.
_FLUNG = {"left": 0.06, "right": 0.05, "left_foot": 0.07, "right_foot": 0.07, "drop": 0.04, "shift": 0.05}
_FLUNG |= {"hips": 0.18, "lean": 0.1, "twist": 0.14, "tilt": 0.12, "look": 0.12}


def roughened(style: Generator, keys: Sequence[Key]) -> list[Key]:
    """The keys with the whole body thrown about a little, as a real fighter's is. A held pose stays held."""
    size, rough = style.uniform(0, 1.5), dict[int, Pose]()
    for _, one in keys:
        changes = {name: style.normal(getattr(one, name), size * stray) for name, stray in _FLUNG.items()}
        rough.setdefault(id(one), one.but(**changes))
    return [(seconds, rough[id(one)]) for seconds, one in keys]


def performed(style: Generator, keys: Sequence[Key]) -> Controls:
    """Controls that go smoothly through the keys, never quite alike, with the body kept on the ground."""
    times = np.cumsum([0, *(max(seconds, 0.02) for seconds, _ in keys[1:])])
    controls = Controls.still(times[-1])
    at = _interpolated(style, [one for _, one in keys], times, controls.times)
    controls.pitch, controls.roll, controls.spin = at["pitch"], at["roll"], at["hips"]
    controls.spine = np.column_stack([at["lean"], at["twist"], at["tilt"]])
    controls.head = at["look"] - np.column_stack([0.85 * (at["hips"] + at["twist"]).clip(-1.6, 1.6), 0.45 * at["lean"]])
    controls.turning = np.diff(at["turn"], prepend=0) * FPS
    controls.velocity = turned(np.insert(per_second(at["travel"] + at["shift"]), 1, 0, axis=1), -at["turn"])
    _place_arms(controls, at)
    _place_feet(controls, at)
    rise = at["lift"] + puppet.ANKLE_HEIGHT - pose(controls).positions[:, :HEAD, 1].min(axis=1)
    controls.pelvis[:, 1] += rise
    controls.feet[..., 1] += rise[:, None]
    return controls


def _interpolated(style: Generator, poses: list[Pose], key_times: Array, times: Array) -> dict[str, Array]:
    """Each of a pose's values at every frame. `radii` are the wrists' distances, which keep a swing on its arc."""
    values = {field.name: np.array([getattr(one, field.name) for one in poses], float) for field in fields(Pose)}
    values["radii"] = np.column_stack([length(values["left"]), length(values["right"])])
    columns = [value.reshape(len(poses), -1) for value in values.values()]
    strays = np.concatenate([[_STRAY.get(name, 0)] * one.shape[1] for name, one in zip(values, columns, strict=True)])
    curves = PchipInterpolator(key_times, np.hstack(columns))(times.clip(0, key_times[-1]))
    wander = smoothed(style.normal(size=(len(times) + 40, len(strays))), style.uniform(0.15, 0.5))[20:-20]
    curves += strays * (style.normal(size=len(strays)) + wander * style.uniform(0, 3))
    parts = np.split(smoothed(curves, style.uniform(0.01, 0.04)), np.cumsum([one.shape[1] for one in columns]), axis=1)
    return {name: part if part.shape[1] > 1 else part[:, 0] for name, part in zip(values, parts, strict=False)}


def _place_arms(controls: Controls, at: dict[str, Array]) -> None:
    chest = Rotation.from_euler("Y", controls.spin[:, None]) * Rotation.from_euler("XZY", controls.spine[:, [0, 2, 1]])
    wrists, poles = (
        (np.stack([at[f"left{part}"], at[f"right{part}"]], axis=1) * OUTWARD) @ chest.as_matrix()
        for part in ("", "_elbow")
    )
    wrists = unit(wrists) * at["radii"][..., None] - _SIDES * puppet.SHOULDER_WIDTH
    controls.arms = bend_towards(wrists, UPPER_ARM, FOREARM, poles) * OUTWARD[:, None] - HANGING


def _place_feet(controls: Controls, at: dict[str, Array]) -> None:
    feet = np.stack([at["left_foot"], at["right_foot"]], axis=1)
    is_down = feet[..., 1] < 0.1
    feet[..., 1] = np.where(is_down, 0, feet[..., 1] - 0.1)
    steps = per_second(feet * OUTWARD + np.insert(at["travel"], 1, 0, axis=1)[:, None])[..., ::2]
    feet[..., 1] += is_down * np.minimum(0.07 * length(steps), 0.12)  # a foot that moves is lifted
    hips = _SIDES * puppet.HIP_WIDTH
    from_pelvis = feet * OUTWARD + hips - np.insert(at["shift"], 1, 0, axis=1)[:, None]
    controls.feet = (turned(from_pelvis, -controls.spin) - hips) * OUTWARD
    # The pelvis sinks as far as it must for both feet to stay down.
    sunk = 1 - np.sqrt(1 - np.minimum(length(controls.feet[..., ::2]), 0.8) ** 2)
    controls.pelvis[:, 1] = -np.maximum(at["drop"], (sunk * is_down).max(axis=1))


def between(style: Generator, low: ArrayLike, high: ArrayLike) -> Array:
    """A place between two corners."""
    return np.asarray(style.uniform(np.minimum(low, high), np.maximum(low, high)))


def one_of(style: Generator, *options: Any) -> Any:
    return options[style.integers(len(options))]


def repeated(style: Generator, keys: list[Key], fewest: int, most: int) -> list[Key]:
    return keys * int(style.integers(fewest, most + 1))


def held(style: Generator, held_pose: Pose, reach: float = 0.5, longest: float = 1.8) -> list[Key]:
    """Reach a pose in about `reach` seconds, and stay in it."""
    return [(reach * style.uniform(0.6, 1.5), held_pose), (style.uniform(0.2, 1) * longest, held_pose)]
