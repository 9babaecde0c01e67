"""Fit a body to a stream's opening frames: which joint is which, which way is up, and how long a leg is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kinescribe.motion.body import halves
from kinescribe.motion.body.calibration import CalibratedRig, located, rest_pose
from kinescribe.motion.body.canonical import Body, from_picture, placed
from kinescribe.motion.body.halves import Seen
from kinescribe.motion.body.pictures import TO_UPRIGHT
from kinescribe.motion.body.rig import Rig, match_rig
from kinescribe.motion.body.spare_points import missing_half_notes, untracked_note
from kinescribe.motion.kinematics.joints import HEAD, Array
from kinescribe.motion.kinematics.repair import bridge_gaps
from kinescribe.motion.kinematics.take import PICTURES, Take


@dataclass(frozen=True)
class Fit:
    take: Take
    fps: float
    rig: Rig
    body: Body
    """What the capture shows and lacks, with the notes. Its positions are a few of the opening's, as captured."""
    to_body: Array
    """(3, 3): a position times this has Y up and, unless it is in a picture, is in legs."""
    captured: Seen
    """The half that has positions. It differs from `body.seen` where the legs are there but have never moved."""

    def locate(self, frames: int) -> Array:
        """The limb joints of the frames that the take now holds, with NaN for those that the opening lacked."""
        positions = located(self.take, self.rig, frames)[:, :HEAD]
        positions[:, ~self.present] = np.nan
        return positions

    @property
    def present(self) -> Array:
        return np.asarray(np.isfinite(self.body.positions[0]).all(axis=1))

    @property
    def notes(self) -> list[str]:
        return self.body.notes + [untracked_note("leg")] * (self.body.seen != self.captured)

    def agrees_with(self, other: "Fit") -> bool:
        """Whether both fits would convert frames alike. A leg's length may differ by a tracker's jitter."""
        kinds = [(fit.rig.roles, fit.take.space, fit.present.tolist()) for fit in (self, other)]
        return kinds[0] == kinds[1] and abs(self.to_body - other.to_body).max() < 0.15 * abs(self.to_body).max()

    def given(self, positions: Array) -> "Fit":
        """The fit after more frames: legs that seemed untracked count as tracked once they move."""
        if self.body.seen == self.captured:
            return self
        poses = np.concatenate([self.body.positions, positions])
        if halves.legs_are_untracked(poses, rest_pose(self.take, self.rig)):
            return self
        return replace(self, body=replace(self.body, seen=self.captured))

    def confirmed_by(self, later: "Fit") -> "Fit":
        """This fit, with a later one's verdict on whether the legs are tracked, which needs some movement."""
        return replace(self, body=replace(self.body, positions=later.body.positions, seen=later.body.seen))


def fit_to(take: Take, mapping: Mapping[str, str], fps: float, calibrated: CalibratedRig | None) -> Fit:
    """Fit a body as `canonical_body` does, with the same errors. `fps` is the stream's own."""
    rig = calibrated.rig if calibrated else match_rig(take, mapping)
    positions = located(take, rig, len(take.times))
    captured = halves.half_seen(positions)
    bridge_gaps(positions, take.times, take.fps, 0)
    if take.space in PICTURES:
        body, to_body = from_picture(positions, take, captured), np.eye(3)
        to_body[:2, :2] = TO_UPRIGHT[body.notes[0].removesuffix(" up")]
    else:
        body, to_body = placed(positions, take, rig, captured, calibrated.calibration if calibrated else None)
    notes = [*body.notes[:2], *rig.notes, *take.notes, *body.notes[2:], *missing_half_notes(take, rig.roles, captured)]
    poses = positions[:: len(positions) // 20 + 1, :HEAD]
    return Fit(take, fps, rig, replace(body, positions=poses, notes=notes), to_body, captured)
