"""Where to draw a body's floor."""

import numpy as np

from kinescribe.motion.body import Body
from kinescribe.motion.joints import HEAD

_ANKLE_HEIGHT = 0.08


def has_floor(body: Body) -> bool:
    """Without legs, or from a picture, there is no telling where it is."""
    return body.seen != "upper" and body.depth_is_known


def floor_of(body: Body) -> float:
    return float(np.percentile(body.positions[:, :HEAD, 1].min(axis=1), 5)) - _ANKLE_HEIGHT
