"""Master Motor Map XML, as in KIT-ML: the reference body's joint angles, for each subject."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml.ElementTree import iterparse

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.joints import JOINTS, Array
from kinescribe.motion.kinematics.limits import MAX_NESTING, MAX_PERFORMERS, check_count, check_joint_count
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import EXPORT_AGAIN, Given
from kinescribe.motion.readers.skeletons.forward_kinematics import skeleton_take
from kinescribe.motion.readers.skeletons.mmm_model import ROOT_COLUMNS, is_body, reference_body
from kinescribe.motion.readers.tables.cells.clock import clock_of

_USUAL_METRES = 1.75
_CORRECT = "correct that frame, or give the take's C3D file"
_NOT_MMM = "is not Master Motor Map motion, the only .xml that kinescribe reads; export the take as BVH or C3D"


def read(path: Path, given: Given) -> list[Take]:
    takes, angles, rows = list[Take](), list[str](), list[Array]()
    for element in _elements(path):
        match element.tag:
            case "JointOrder":
                angles = _angles_in(element)
            case "MotionFrame":
                if is_body(angles):
                    rows.append(_frame(element, len(angles), len(rows)))
                element.clear()
            case "Sensors":
                raise InputError("is in version 2 of the MMM format; give version 1, as in KIT-ML, or the take's C3D")
            case "Motion":
                if is_body(angles):
                    takes.append(_take(element, angles, rows, given.fps))
                    check_count(len(takes), MAX_PERFORMERS, "performers")
                angles, rows = [], []
    if not takes:
        raise NotMotionError("holds no motion of the MMM reference body; convert the take to that model")
    return takes


def first_performer(path: Path) -> str | None:
    """The name of the first take that `read` gives, without reading its frames."""
    name = None
    for element in _elements(path, opened="Motion"):
        if element.tag == "Motion":
            name = element.get("name")
        elif element.tag == "JointOrder" and is_body(_angles_in(element)):
            return name
    return None


def _elements(path: Path, opened: str | None = None) -> Iterator[Element]:
    """Each element as it closes, and those with the tag `opened` as they open too."""
    depth, is_mmm = 0, False
    try:
        with path.open("rb") as file:
            for event, element in iterparse(file, ("start", "end")):
                if not (is_mmm := is_mmm or element.tag == "MMM"):
                    raise NotMotionError(_NOT_MMM)
                depth += 1 if event == "start" else -1
                check_count(depth, MAX_NESTING, "elements nested in each other", "give the take's C3D file")
                if event == "end" or element.tag == opened:
                    yield element
    except (ParseError, ValueError, LookupError) as error:  # defusedxml's refusals are ValueErrors
        if not is_mmm:
            raise NotMotionError(_NOT_MMM) from error
        raise InputError(f"is cut off or damaged ({str(error)[:80]}); {EXPORT_AGAIN}") from error


def _angles_in(order: Element) -> list[str]:
    check_joint_count(len(order))
    return [joint.get("name", "") for joint in order]


def _frame(frame: Element, angles: int, number: int) -> Array:
    """A frame's time, and then its channels for the reference body."""
    cells = []
    for tag, count in (("Timestep", 1), ("RootPosition", 3), ("RootRotation", 3), ("JointPosition", angles)):
        values = (frame.findtext(tag) or "").replace(",", ".").split()
        if len(values) != count:
            raise InputError(f"has {len(values)} values for {tag} in frame {number}, not {count}; {_CORRECT}")
        cells += values
    try:
        return np.array(cells, float)
    except ValueError as error:
        raise InputError(f"has something other than a number in frame {number}; {_CORRECT}") from error


def _take(motion: Element, angles: list[str], rows: list[Array], fps: float | None) -> Take:
    values = np.array(rows).reshape(len(rows), 1 + ROOT_COLUMNS + len(angles))
    clock, kept = clock_of(len(values), None, values[:, 0], "seconds", fps)
    channels = values[kept, 1:]
    channels[:, 3:] = np.degrees(channels[:, 3:])
    metres = _height(motion)
    take = skeleton_take(reference_body(angles, metres or _USUAL_METRES), channels, clock.times, clock.fps)
    return replace(
        take,
        roles={joint: take.names.index(joint) for joint in JOINTS},
        notes=[] if metres else [f"a height of {_USUAL_METRES} m assumed"],
        performer=motion.get("name"),
        up="Z",
        up_from="file",
        metres_per_unit=0.001,
        sides_are_labelled=True,
    )


def _height(motion: Element) -> float | None:
    text = motion.findtext("ModelProcessorConfig/Height")
    if text is None:
        return None
    with suppress(ValueError):
        if 0.5 < (metres := float(text.replace(",", "."))) < 2.6:
            return metres
    raise InputError(f"gives the subject's height as {text.strip()[:30]!r}; write it in metres")
