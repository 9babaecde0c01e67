"""What a stream's opening frames settle: which joint is which, which way is up, and how long a leg is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kinescribe.motion import halves
from kinescribe.motion.body import HALF_NOTES, Body, find_bearings, from_picture, located, rest_pose
from kinescribe.motion.halves import Seen
from kinescribe.motion.joints import HEAD, Array
from kinescribe.motion.repair import bridge_gaps
from kinescribe.motion.rig import Rig, match_rig
from kinescribe.motion.take import PICTURES, Take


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
    """Legs that are there but have never moved are captured, though not seen."""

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
        return [*self.body.notes, *HALF_NOTES[self.body.seen]]

    def agrees_with(self, other: "Fit") -> bool:
        """Whether frames come out alike either way. A leg's length may differ by a tracker's jitter."""
        kinds = [(fit.rig.roles, fit.take.space, fit.present.tolist()) for fit in (self, other)]
        return kinds[0] == kinds[1] and abs(self.to_body - other.to_body).max() < 0.15 * abs(self.to_body).max()

    def given(self, positions: Array) -> "Fit":
        """Legs that seemed untracked are seen from the moment that they move."""
        if self.body.seen == self.captured:
            return self
        poses = np.concatenate([self.body.positions, positions])
        if halves.legs_are_untracked(poses, rest_pose(self.take, self.rig)):
            return self
        return replace(self, body=replace(self.body, seen=self.captured))

    def confirmed_by(self, later: "Fit") -> "Fit":
        """Untracked legs can't be told from still ones until the arms have moved."""
        return replace(self, body=replace(self.body, positions=later.body.positions, seen=later.body.seen))


def fit_to(take: Take, mapping: Mapping[str, str], fps: float) -> Fit:
    """By the steps of `canonical_body`, which raise the same errors. `fps` is the stream's own."""
    rig = match_rig(take, mapping)
    positions = located(take, rig, len(take.times))
    captured = halves.half_seen(positions)
    bridge_gaps(positions, take.times, take.fps, 0)
    if take.space in PICTURES:
        body = from_picture(positions, take, captured)
        to_body = np.diag([1.0, 1 if body.notes[0] == "Y up" else -1, 1])
    else:
        found = find_bearings(positions, take, rig, captured)
        body, to_body = (
            Body(positions, found.leg_metres, [], found.notes, found.seen, take.space == "world"),
            found.to_body,
        )
    notes = [*body.notes[:2], *rig.notes, *take.notes, *body.notes[2:]]
    poses = positions[:: len(positions) // 20 + 1, :HEAD]
    return Fit(take, fps, rig, replace(body, positions=poses, notes=notes), to_body, captured)
