"""Where to draw a body's floor."""

import numpy as np

from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import HEAD

_ANKLE_HEIGHT = 0.08


def has_floor(body: Body) -> bool:
    """Whether the floor's height can be told, which it can't without legs or from a picture."""
    return body.seen != "upper" and body.depth_is_known


def floor_of(body: Body) -> float:
    return float(np.percentile(body.positions[:, :HEAD, 1].min(axis=1), 5)) - _ANKLE_HEIGHT
