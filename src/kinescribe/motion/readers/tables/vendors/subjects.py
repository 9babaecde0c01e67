"""One take for each subject of an export, which may hold them several times: as markers, bones or model points."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from kinescribe.motion.kinematics.joints import LIMB_JOINTS
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.markers.named_points import takes_of_named_points
from kinescribe.motion.readers.tables.cells.clock import clock_at_rate
from kinescribe.motion.readers.tables.cells.columns import Columns, Header
from kinescribe.motion.readers.tables.cells.coordinates import read_points
from kinescribe.motion.readers.tables.cells.labels import FEWEST_POINTS
from kinescribe.motion.readers.tables.cells.sheet import Sheet

_MOST_ON_A_PROP = 12


@dataclass(frozen=True)
class Section:
    """Points of one kind, each called `subject:name` or by its name alone."""

    sheet: Sheet
    header: Header
    rate: float | None
    units: str
    up: str
    frames: float | None = None
    """How many frames the file says that it holds."""


def takes_of_subjects(sections: Iterable[Section], given: Given) -> list[Take]:
    """Each subject's takes, from the first section with most of its limbs. Empty if all have too few points."""
    bodies, others = dict[str, list[Take]](), dict[str, list[Take]]()
    for section in sections:
        # Points with no subject's name are those of somebody who was found already, if anybody was.
        subjects = {
            subject: points
            for subject, points in _by_subject(section.header.points).items()
            if _limbs(bodies.get(subject, [])) < len(LIMB_JOINTS) and (not bodies or bool(subject) != ("" in bodies))
        }
        for subject, takes in _read(section, subjects, given).items():
            if _limbs(takes) >= max(FEWEST_POINTS, _limbs(bodies.get(subject, [])) + 1):
                bodies[subject] = takes
            else:
                others.setdefault(subject, takes)
    # Those that make no body are kept for a mapping, or for the note that they were left out.
    rest = [
        take
        for subject, takes in others.items()
        for take in takes
        if not bodies or (subject and subject not in bodies and len(take.names) > _MOST_ON_A_PROP)
    ]
    return [take for takes in bodies.values() for take in takes] + rest


def _by_subject(points: Columns) -> dict[str, Columns]:
    subjects: dict[str, Columns] = {}
    for name, axes in points.items():
        subjects.setdefault(name.rpartition(":")[0], {})[name] = axes
    return {subject: own for subject, own in subjects.items() if len(own) >= FEWEST_POINTS}


def _read(section: Section, subjects: dict[str, Columns], given: Given) -> dict[str, list[Take]]:
    if not subjects:
        return {}
    columns = {name: axes for own in subjects.values() for name, axes in own.items()}
    points = read_points(section.sheet, replace(section.header, points=columns))
    clock, kept = clock_at_rate(points, section.rate, given.fps, section.frames)
    values, first, found = points.values[kept], 0, {}
    values[~values.any(axis=2)] = np.nan  # a gap
    for subject, own in subjects.items():
        takes = takes_of_named_points(
            values[:, first : first + len(own)], None, list(own), clock, section.units, section.up, right_handed=True
        )
        found[subject] = [replace(take, performer=take.performer or subject or None) for take in takes]
        first += len(own)
    return found


def _limbs(takes: list[Take]) -> int:
    """The most limb joints that any of the takes has positions for."""
    most = 0
    for take in takes:
        if joints := [at for joint, at in (take.roles or {}).items() if joint in LIMB_JOINTS]:
            poses = take.locate(joints, np.arange(0, len(take.times), len(take.times) // 500 + 1))
            most = max(most, int(np.isfinite(poses[..., 0]).any(axis=0).sum()))
    return most
