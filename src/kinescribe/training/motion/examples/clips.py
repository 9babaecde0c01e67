"""Labelled motion in a form that is easy to cut, join and mix: bones and velocities in the heading's frame."""

from dataclasses import dataclass, replace

import numpy as np

from kinescribe.motion.kinematics.features import (
    FOREARMS,
    HIP_LINE,
    SHINS,
    SHOULDER_LINE,
    THIGHS,
    TRUNK,
    UPPER_ARMS,
    bones,
)
from kinescribe.motion.kinematics.geometry import face_direction, heading, middle, per_second, sampled, turned
from kinescribe.motion.kinematics.joints import FACE_AHEAD, FPS, HIPS, Array
from kinescribe.training.motion.labels.label_sets import (
    ARMS,
    IDLE_ARMS,
)

FACING = SHINS.stop


@dataclass(frozen=True)
class Clip:
    bones: Array
    """Those of `features.bones`, and then the face's direction."""
    travel: Array
    """(frames, 4): the pelvis's velocity, then the rate of turning."""
    labels: Array
    """(frames, 2): the allowed classes on each track."""

    @classmethod
    def of(cls, positions: Array, labels: Array) -> "Clip":
        facing = heading(positions)
        travel = np.column_stack([turned(per_second(middle(positions, HIPS)), -facing), per_second(facing)])
        spans = np.concatenate([bones(positions), face_direction(positions)[:, None]], axis=1)
        return cls(turned(spans, -facing).astype(np.float32), travel.astype(np.float32), labels)

    def __len__(self) -> int:
        return len(self.bones)

    def cut(self, start: float, stop: float, tempo: float = 1) -> "Clip":
        frames = np.arange(start, max(stop - 0.999, start + 1.001 * tempo), tempo)
        labels = self.labels[np.minimum(frames.round().astype(int), len(self) - 1)]
        return Clip(sampled(self.bones, frames), sampled(self.travel, frames) * np.float32(tempo), labels)

    def mirrored(self) -> "Clip":
        flipped = self.bones[:, [0, 1, 2, 4, 3, 6, 5, 8, 7, 10, 9, FACING]] * np.array([-1, 1, 1], np.float32)
        flipped[:, [SHOULDER_LINE, HIP_LINE]] *= -1
        return replace(self, bones=flipped, travel=self.travel * np.array([-1, 1, 1, -1], np.float32))

    def backwards(self) -> "Clip":
        return Clip(self.bones[::-1].copy(), -self.travel[::-1], self.labels[::-1].copy())

    def positions(self) -> Array:
        """The joints in the world again, with the FACE point."""
        sides = np.array([[0.5], [-0.5]], np.float32)
        shoulders = self.bones[:, [TRUNK]] + sides * self.bones[:, [SHOULDER_LINE]]
        hips = sides * self.bones[:, [HIP_LINE]]
        elbows, knees = shoulders + self.bones[:, UPPER_ARMS], hips + self.bones[:, THIGHS]
        head = 1.35 * self.bones[:, [TRUNK]]
        joints: list[Array] = [
            shoulders,
            elbows,
            elbows + self.bones[:, FOREARMS],
            hips,
            knees,
            knees + self.bones[:, SHINS],
            head,
            head + FACE_AHEAD * self.bones[:, [FACING]],
        ]
        facing = _integrated(self.travel[:, 3])
        return turned(np.concatenate(joints, axis=1), facing) + _integrated(turned(self.travel[:, :3], facing))[:, None]


def _integrated(rates: Array) -> Array:
    return (np.cumsum(rates, axis=0) - rates / 2) / FPS


def joined(first: Clip, second: Clip, blend: int) -> Clip:
    """One clip, then the other, with `blend` new frames that ease between them and may be either."""
    share = ((1 - np.cos(np.pi * np.arange(1, blend + 1) / (blend + 1))) / 2).astype(np.float32)

    def bridged(before: Array, after: Array) -> Array:
        return np.concatenate([before, before[-1] + np.multiply.outer(share, after[0] - before[-1]), after])

    either = first.labels[-1] | second.labels[0]
    if first.labels[-1, ARMS] != second.labels[0, ARMS]:
        either[ARMS] |= IDLE_ARMS
    labels = np.concatenate([first.labels, np.tile(either, (blend, 1)), second.labels])
    return Clip(bridged(first.bones, second.bones), bridged(first.travel, second.travel), labels)
