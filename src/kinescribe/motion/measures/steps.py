"""The steps of a gait, its cadence and its symmetry.

A step ends when its foot is furthest ahead of the other, which is close to when it lands (Zeni et al. 2008).
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kinescribe.description import Facts
from kinescribe.motion.kinematics.geometry import across, as_seen_by_body, smoothed
from kinescribe.motion.kinematics.joints import ANKLES, FPS, KNEES, Array
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.measures.footfalls import foot_slide
from kinescribe.motion.measures.signals import turning_points

_FEWEST_FOR_CADENCE, _FEWEST_FOR_SYMMETRY = 2, 4
_SHORTEST, _LONGEST = 0.55, 1.7
"""A step's time as a share of the usual. Outside these, the gait paused or a step was missed."""
_LEAST_REGULAR = 0.75
_LEAST_SWING = 0.12  # legs


class Step(NamedTuple):
    start: float
    """In frames."""
    end: float
    leg: int


def find_steps(positions: Array) -> list[Step]:
    """The regular steps. There are none if many are irregular, or the gait goes sideways."""
    body = as_seen_by_body(positions)
    left, _, ahead = smoothed(across(body, ANKLES), 0.04).T
    lift = smoothed(across(body, KNEES)[:, 1], 0.04)
    if left.std() > max(ahead.std(), 2 * lift.std()):
        return []
    is_backward = foot_slide(body)[0][2] > 0.2
    lead = lift if lift.std() > 0.5 * ahead.std() else -ahead if is_backward else ahead  # on the spot, knees go up
    points = [at for at in turning_points(lead, max(_LEAST_SWING, lead.std())) if 1 < at < len(lead) - 2]
    steps = [
        Step(_exact(lead, one), _exact(lead, other), int(lead[other] < lead[one])) for one, other in pairwise(points)
    ]
    if len(steps) < _FEWEST_FOR_CADENCE:
        return []
    usual = median(np.array([step.end - step.start for step in steps]))
    regular = [step for step in steps if _SHORTEST < (step.end - step.start) / usual < _LONGEST]
    return regular if len(regular) >= _LEAST_REGULAR * len(steps) else []


def _exact(signal: Array, at: int) -> float:
    """Where between frames the turning point lies, by a parabola."""
    before, own, after = signal[at - 1 : at + 2].tolist()
    return at + (before - after) / (2 * (before - 2 * own + after) or 1)


def gait_facts(steps: list[Step]) -> Facts:
    seconds = [[(step.end - step.start) / FPS for step in steps if step.leg == leg] for leg in range(2)]
    if not all(seconds):
        return Facts()
    left, right = (float(median(np.array(own))) for own in seconds)  # setting off and stopping don't count
    facts = Facts(cadence=round(120 / (left + right)))
    if len(steps) >= _FEWEST_FOR_SYMMETRY:
        facts["symmetry"] = round(min(left, right) / max(left, right), 2)
    return facts
