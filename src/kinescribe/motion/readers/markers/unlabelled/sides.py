"""Which way a figure faces, and which of its sides the labels call the left."""

import re
from collections.abc import Sequence

import numpy as np

from kinescribe.motion.kinematics.geometry import dot, unit
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers.markers.unlabelled.figure import Figure
from kinescribe.motion.readers.markers.unlabelled.parts import along_leg, foot, girdle, knee_marker


def facing(figure: Figure) -> float:
    """Positive if `figure.ahead` is the body's front, and about 1 when that is plain.

    Knees, feet and forearms point ahead, and a pelvis is wider in front.
    """
    evidence = 0.0
    if figure.has("wrist"):
        evidence += 0.4 * _mean(dot(unit(figure.track("wrist") - figure.track("elbow")), figure.ahead[:, None]))
    if figure.has("hip"):
        aside, forward = (
            figure.along(axis, figure.middle("hip"))[girdle(figure)] for axis in (figure.across, figure.ahead)
        )
        evidence += float(np.clip(50 * np.mean(abs(aside) * (forward - forward.mean())), -0.3, 0.3))
    if figure.has("knee"):
        evidence += leg_facing(figure, 0) + leg_facing(figure, 1)
    return evidence


def leg_facing(figure: Figure, side: int) -> float:
    poses, markers = figure.spans.poses, foot(figure, side)
    if knee_marker(figure, side) is None:  # with nothing on the joints, a leg still lies ahead of the pelvis
        pelvis = poses[:, girdle(figure)].mean(axis=1)
        top, bottom = (figure.middle("shoulder") if figure.has("shoulder") else pelvis), poses[:, markers].mean(axis=1)
        forward = figure.along(unit(np.cross(figure.across, top - bottom)), pelvis)
        parts = (girdle(figure), along_leg(figure, side)[0], markers)
        pelvis_at, leg_at, foot_at = ((forward[part].max() + forward[part].min()) / 2 for part in parts)
        return float(3 * (leg_at - pelvis_at) + foot_at - pelvis_at)
    pelvis, knee, ankle = poses[:, girdle(figure)].mean(axis=1), poses[:, figure.at("knee", side)], poses[:, markers[0]]
    thigh, shin = unit(knee - pelvis), unit(ankle - knee)
    reach = figure.along(np.cross(shin, figure.across), ankle)[markers]  # toes reach further than heels
    return _mean(dot(np.cross(thigh, shin), figure.across)) / 2 + float(reach.max() + reach.min())


def _mean(values: Array) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else 0.0


def labelled_left(figure: Figure, labels: Sequence[str]) -> int | None:
    """The side, 0 or 1, that labels put on the left. None if they don't say, or disagree.

    A label gives a side only beside its twin, as LXK does beside RXK, so that `Lower1` and `Rod` give none.
    """
    folded = [label.lower() for label in labels]
    sides = zip(figure.spans.markers, figure.segments, strict=True)
    side_of = {folded[marker]: segment[1] for marker, segment in sides if segment and segment[1] is not None}
    votes = [0, 0]
    for label, side in side_of.items():
        for left, right in (("left", "right"), ("l", "r")):
            twins = (label[: found.start()] + right + label[found.end() :] for found in re.finditer(left, label))
            votes[side] += any(side_of.get(twin) == 1 - side for twin in twins)
    return int(np.argmax(votes)) if max(votes) >= 2 and min(votes) < 0.2 * max(votes) else None
