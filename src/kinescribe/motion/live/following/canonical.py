"""Convert a stream's frames to the canonical body's, a few at a time and with almost no delay."""

import numpy as np

from kinescribe.motion.body.canonical import BLUR_SECONDS, made_whole
from kinescribe.motion.body.depth import lifted
from kinescribe.motion.kinematics.geometry import across, middle, sampled, smoothed, turned
from kinescribe.motion.kinematics.joints import FPS, HEAD, HIPS, Array
from kinescribe.motion.kinematics.repair import close_cuts, replace_reference_pose
from kinescribe.motion.kinematics.take import PICTURES
from kinescribe.motion.live.following.fit import Fit

_BLUR_AHEAD = 1 / FPS
_CONTEXT_SECONDS, _FEWEST_CONTEXT_FRAMES = 0.2, 5
_STAND_IN_CONTEXT = 2 * FPS
_DEPTH_AHEAD = 6  # frames: the depth network is poor at the very end of what it is shown


class Converter:
    """Converts one unbroken stretch, whose first frame is at the second `origin`."""

    def __init__(self, fit: Fit, origin: float) -> None:
        self._fit, self._origin = fit, origin
        self._is_whole = fit.captured == "whole" and fit.take.space not in PICTURES
        self._times: Array = np.empty(0)
        self._context: Array = np.empty((0, HEAD, 3))
        self._made = 0
        self._angle, self._shift = np.zeros(1), np.zeros(3)
        """How the cuts so far have moved the body."""
        self._partial: Array = np.empty((0, HEAD, 3))
        self._held_back = 0
        self._pelvis: Array | None = None

    def add(self, times: Array, positions: Array, is_last: bool) -> Array:
        """The canonical frames that are now ready. `positions` are as captured, with gaps filled."""
        fit, positions = self._fit, positions @ self._fit.to_body
        if not len(self._times) and fit.take.space not in PICTURES:
            replace_reference_pose(positions, 1, fit.fps)
        times = np.concatenate([self._times, times - self._origin])
        if self._is_whole:
            positions = self._without_cuts(times, made_whole(positions, "whole", fit.take.space, fit.fps))
        else:
            positions = np.concatenate([self._context, positions])
        kept = max(_FEWEST_CONTEXT_FRAMES, int((times > times[-1] - _CONTEXT_SECONDS).sum()))
        self._times, self._context = times[-kept:], positions[-kept:]
        until = times[-1] + (1 / fit.fps - 0.5 / FPS if is_last else -_BLUR_AHEAD)
        wanted = np.arange(self._made, int(until * FPS + 0.01) + 1) / FPS
        self._made += len(wanted)
        frames = sampled(smoothed(positions, BLUR_SECONDS, fit.fps), np.interp(wanted, times, np.arange(len(times))))
        return frames if self._is_whole else self._completed(frames, is_last)

    def _without_cuts(self, times: Array, fresh: Array) -> Array:
        """The recent frames and then the fresh ones, moved so that they carry on across any cut."""
        positions = np.concatenate([self._context, turned(fresh, self._angle) + self._shift])
        if len(fresh) and len(positions) > 2 and close_cuts(positions, times):
            before, after = across(fresh[-1:], HIPS), across(positions[-1:], HIPS)
            self._angle = np.arctan2(-after[:, 2], after[:, 0]) - np.arctan2(-before[:, 2], before[:, 0])
            self._shift = middle(positions[-1:] - turned(fresh[-1:], self._angle), HIPS)[0]
        return positions

    def _completed(self, frames: Array, is_last: bool) -> Array:
        """The frames with depth and any missing half filled in, going by the last two seconds."""
        window, due = np.concatenate([self._partial, frames]), self._held_back + len(frames)
        space, seen = self._fit.take.space, self._fit.captured
        self._partial = window[-_STAND_IN_CONTEXT:]
        self._held_back = min(due, _DEPTH_AHEAD) if space in PICTURES and not is_last else 0
        first, stop = len(window) - due, len(window) - self._held_back
        if first == stop:
            return window[:0]
        if space not in PICTURES:
            return made_whole(window.copy(), seen, space, FPS)[first:]
        points = np.pad(window[..., :2], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)  # a stream keeps no head
        body = made_whole(lifted(points, space == "pixels"), seen, space, FPS).astype(float)
        if self._pelvis is not None:  # each window's path starts from nothing
            body += self._pelvis - middle(body, HIPS)[first - 1]
        self._pelvis = middle(body, HIPS)[stop - 1]
        return body[first:stop]
