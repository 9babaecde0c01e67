"""OpenSim's BodyKinematics report, which gives each body's centre of mass and its angles, and not its joint."""

import re
from dataclasses import replace

import numpy as np

from kinescribe.errors import NotMotionError
from kinescribe.motion.kinematics.geometry import length, typical
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.markers.named_points import takes_of_named_points
from kinescribe.motion.readers.tables.cells.clock import clock_at_rate
from kinescribe.motion.readers.tables.cells.columns import Header, xyz_from
from kinescribe.motion.readers.tables.cells.coordinates import read_points
from kinescribe.motion.readers.tables.cells.labels import FEWEST_POINTS
from kinescribe.motion.readers.tables.cells.sheet import Sheet

# Metres from a body's joint down its own Y axis to its centre of mass, in OpenSim's generic models.
_DEPTHS = {"femur": 0.17, "tibia": 0.187, "humerus": 0.165, "ulna": 0.121, "radius": 0.121, "hand": 0.068}
_TIBIA_TO_TALUS = 0.243


def wrote(opening: list[list[str]]) -> bool:
    return any(len(_bodies(row)) >= FEWEST_POINTS for row in opening)


def read(sheet: Sheet, given: Given) -> list[Take]:
    at = next(at for at, row in enumerate(sheet.opening) if len(_bodies(row)) >= FEWEST_POINTS)
    above = [re.sub(r"\s", "", "".join(row).lower()) for row in sheet.opening[:at]]
    if {"velocities", "accelerations"} & set(above):
        raise NotMotionError("holds no positions; give the report whose name ends in pos_global")
    bodies = _bodies(sheet.opening[at])
    columns = {f"{name} {shift}": xyz_from(column + shift) for name, column in bodies.items() for shift in (0, 3)}
    points = read_points(sheet, Header(at + 1, sheet.opening[at], columns))
    clock, kept = clock_at_rate(points, None, given.fps)
    places, angles = points.values[kept, ::2], points.values[kept, 1::2]
    if scale := _scale_of_centres(dict(zip(bodies, places.swapaxes(0, 1), strict=True))):
        angles = angles if "indegrees=no" in above else np.radians(angles)
        depths = np.array([_DEPTHS.get(name.lower().rpartition("_")[0], 0) for name in bodies])
        places = places + scale * depths[:, None] * _y_axes(angles)
        clock = replace(clock, notes=["joints estimated from the bodies' centres of mass"])
    return takes_of_named_points(places, None, list(bodies), clock, "m", "Y")


def _bodies(row: list[str]) -> dict[str, int]:
    """Each body's first column, of six such as `femur_r_X`, Y, Z, Ox, Oy and Oz."""
    cells = [cell.strip() for cell in row]
    return {
        cell[:-2]: column
        for column, (cell, angle) in enumerate(zip(cells, cells[3:], strict=False))
        if cell[-2:].lower() == "_x" and angle.lower() == f"{cell[:-2].lower()}_ox"
    }


def _scale_of_centres(places: dict[str, Array]) -> float | None:
    """The model's size against the generic one. None where the places are joints, whose thigh and shank are alike."""
    places = {name.lower(): track for name, track in places.items()}
    if not places.keys() >= {"femur_r", "tibia_r", "talus_r"}:
        return None
    thigh, shank = (typical(length(places[end] - places["tibia_r"])) for end in ("femur_r", "talus_r"))
    return shank / _TIBIA_TO_TALUS if thigh > 1.35 * shank else None


def _y_axes(angles: Array) -> Array:
    """Each body's Y axis, after rotations about its own X, Y and Z, in that order."""
    (cos_x, cos_y, cos_z), (sin_x, sin_y, sin_z) = (np.moveaxis(part(angles), -1, 0) for part in (np.cos, np.sin))
    tilt = sin_y * sin_z
    return np.stack([-cos_y * sin_z, cos_x * cos_z - sin_x * tilt, sin_x * cos_z + cos_x * tilt], axis=-1)
