"""Work out a capture's units from the length of a leg, and whether that is more than a guess."""

import math
from typing import NamedTuple

from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES

_METRIC = {"metres": 1.0, "centimetres": 0.01, "millimetres": 0.001}
_RARER = {"feet": 0.3048, "decimetres": 0.1, "CMU units (0.0564 m)": 0.0564, "inches": 0.0254}
# Legs, from hip to ankle, in metres. Children are captured in metric units, so the rarer ones need an adult.
_ANYBODY, _ADULT = (0.28, 1.2), (0.62, 1.08)


class Size(NamedTuple):
    note: str
    leg_metres: float
    is_known: bool
    """If false, `leg_metres` is a guess that is only good for drawing."""


def find_size(leg: float, stated: float | None) -> Size:
    """The units and the leg's real length. The file's `stated` metres a unit are used if they fit a person."""
    if stated and _fits(leg * stated, _ANYBODY):
        names = (name for name, metres in (_METRIC | _RARER).items() if math.isclose(metres, stated, rel_tol=1e-3))
        return Size(next(names, f"units of {stated:g} m"), leg * stated, True)
    readings = {name: leg * metres for name, metres in _METRIC.items() if _fits(leg * metres, _ANYBODY)}
    if stated:  # an exporter may be out by a factor of 100, but any other misfit is a giant or a doll
        readings = {name: metres for name, metres in readings.items() if _fits(metres, _ADULT)}
    else:
        readings = {name: leg * metres for name, metres in _RARER.items() if _fits(leg * metres, _ADULT)} | readings
    if len(readings) == 1:
        return Size(*readings.popitem(), True)
    return Size(f"{' or '.join(readings) or 'unknown units'}, so no speed is given", ADULT_LEG_METRES, False)


def _fits(metres: float, bounds: tuple[float, float]) -> bool:
    return bounds[0] < metres < bounds[1]
