"""What two people do together, measured from both. The recogniser sees one body, and sees it poorly as it touches."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.media.boxes import Floats
from kinescribe.film.pose.bodies import POSES_A_SECOND
from kinescribe.film.pose.poses import nearest_of, seen_joints
from kinescribe.motion.kinematics.geometry import length, middle, runs, smoothed
from kinescribe.motion.kinematics.joints import HEAD, HIPS, SHOULDERS, WRISTS, Array

_BRIDGE = 0.35  # seconds
_SHORTEST = {"hug": 0.9, "shake hands": 0.7}
_LONGEST_HUG_UNSEEN = 4.0


class Contact(NamedTuple):
    action: str
    people: tuple[int, int]
    start: float
    end: float


class _Figure(NamedTuple):
    """One person at each of a shot's times, in heights of the picture, with NaN where unseen."""

    joints: Floats
    trunk: float

    @property
    def hips(self) -> Floats:
        return middle(self.joints, HIPS)

    @property
    def is_seen(self) -> Array:
        return np.isfinite(self.hips[:, 0])


def contacts_in(analysis: Analysis, shot: int) -> Iterator[Contact]:
    times = np.arange(*analysis.shots[shot], 1 / POSES_A_SECOND)
    figures = {
        person: figure
        for person, tracks in enumerate(analysis.people)
        if (own := [track for track in tracks if analysis.tracks[track].shot == shot and track in analysis.poses])
        and (figure := _figure(analysis, own, times))
    }
    for (first, one), (second, other) in combinations(figures.items(), 2):
        if 0.7 < one.trunk / other.trunk < 1.43:  # or one is far behind the other
            for action, spans in (("hug", _hugs(one, other)), ("shake hands", _handshakes(one, other))):
                for start, stop in spans:
                    if stop - start >= _SHORTEST[action] * POSES_A_SECOND:
                        yield Contact(action, (first, second), times.item(start), times.item(stop - 1))


def _figure(analysis: Analysis, tracks: list[int], times: Floats) -> _Figure | None:
    joints = np.full((len(times), HEAD + 1, 2), np.nan)
    for poses in (analysis.poses[track] for track in tracks):
        rows = nearest_of(poses["time"], times)
        is_near = abs(poses["time"][rows] - times) < _BRIDGE / 2
        joints[is_near] = seen_joints(poses)[rows[is_near]] * [analysis.film.aspect, 1]
    trunks = length(middle(joints, SHOULDERS) - middle(joints, HIPS))
    return _Figure(joints, float(np.nanmedian(trunks))) if np.isfinite(trunks).sum() > POSES_A_SECOND / 2 else None


def _steady(flags: Array) -> list[tuple[int, int]]:
    return runs(smoothed(flags.astype(float), _BRIDGE / 2, POSES_A_SECOND) > 0.5)


def _handshakes(one: _Figure, other: _Figure) -> list[tuple[int, int]]:
    """They face each other at arm's length, and a hand of each meets midway, from hip to chest height."""
    trunk, apart = (one.trunk + other.trunk) / 2, (other.hips - one.hips)[:, 0]
    hands = []
    for figure, way in ((one, np.sign(apart)), (other, -np.sign(apart))):
        reaches = (figure.joints[:, WRISTS, 0] - figure.hips[:, :1]) * way[:, None]
        hands.append(figure.joints[np.arange(len(apart)), WRISTS.start + np.nan_to_num(reaches, nan=-1).argmax(axis=1)])
    meeting = (hands[0] + hands[1]) / 2
    across, up = (meeting - one.hips)[:, 0] / (apart + 1e-9), ((one.hips + other.hips) / 2 - meeting)[:, 1] / trunk
    is_placed = (abs(across - 0.5) < 0.25) & (up > 0) & (up < 0.8) & (abs(apart) > 0.9 * trunk)
    return _steady(is_placed & (length(hands[0] - hands[1]) < 0.55 * trunk) & _are_facing(one, other))


def _are_facing(one: _Figure, other: _Figure) -> Array:
    way = np.sign((other.hips - one.hips)[:, 0])
    first, second = ((own.joints[:, HEAD] - middle(own.joints, SHOULDERS))[:, 0] / own.trunk for own in (one, other))
    return (first * way > 0.05) & (second * way < -0.05)


def _hugs(one: _Figure, other: _Figure) -> Iterator[tuple[int, int]]:
    """They come face to face and then stay put, chest to chest with arms up. One is often hidden until they part."""
    trunk = (one.trunk + other.trunk) / 2
    apart = length(middle(one.joints, SHOULDERS) - middle(other.joints, SHOULDERS)) / trunk
    is_close = apart < 0.7
    for start, stop in runs(one.is_seen != other.is_seen):
        is_brief = start > 0 and stop - start < _LONGEST_HUG_UNSEEN * POSES_A_SECOND
        is_close[start:stop] = is_brief and apart[start - 1] < 1.3 and not apart[min(stop, len(apart) - 1)] > 1.6
    places = np.where(one.is_seen[:, None], one.hips, other.hips)
    lifted = np.fmax(*((own.hips[:, 1:] - own.joints[:, WRISTS, 1]) / own.trunk for own in (one, other)))
    for start, stop in _steady(is_close):
        before, during = slice(max(start - POSES_A_SECOND, 0), start), slice(start, stop)
        came_together = _are_facing(one, other)[before].sum() > POSES_A_SECOND / 3 and (apart[before] > 1).any()
        stays = np.nanstd(places[during], axis=0).max() < 0.4 * trunk
        if came_together and stays and (lifted[during] > 0.3).any(axis=1).mean() > 0.5:
            yield start, stop
