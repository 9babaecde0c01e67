"""Xsens MVNX: the origin of each body segment, for each subject."""

from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml.ElementTree import iterparse

from kinescribe.errors import InputError
from kinescribe.motion.body.rig.names import roles_by_name
from kinescribe.motion.kinematics.joints import LIMBS, Array
from kinescribe.motion.kinematics.limits import MAX_NESTING, MAX_PERFORMERS, check_count, check_joint_count
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import EXPORT_AGAIN, Given
from kinescribe.motion.readers.points.takes import Clock, take_of_points

# The segments of a half that the suit doesn't cover are written all the same.
_UNTRACKED = {"upperbody": LIMBS["leg"][1:], "lowerbody": LIMBS["arm"]}


def read(path: Path, given: Given) -> list[Take]:
    takes, names, rows, depth = list[Take](), list[str](), list[Array](), 0
    try:
        with path.open("rb") as file:
            for event, element in iterparse(file, ("start", "end")):
                depth += 1 if event == "start" else -1
                check_count(depth, MAX_NESTING, "elements nested in each other", "give the file as MVN wrote it")
                match event, element.tag.rpartition("}")[2]:
                    case "end", "segment":
                        names.append(element.get("label", ""))
                        check_joint_count(len(names))
                    case "end", "frame":
                        if element.get("type", "normal") == "normal":  # the others are calibration poses
                            rows.append(_positions(element, len(names), len(rows)))
                        element.clear()
                    case "end", "subject":
                        takes.append(_take(element, names, rows, given.fps))
                        check_count(len(takes), MAX_PERFORMERS, "performers")
                        names, rows = [], []
    except (ParseError, ValueError, LookupError) as error:  # defusedxml's refusals are ValueErrors
        raise InputError(f"is cut off or damaged ({str(error)[:80]}); {EXPORT_AGAIN}") from error
    if not takes:
        raise InputError("is not an MVNX file (it has no subject); export the take from MVN as MVNX")
    return takes


def _positions(frame: Element, segments: int, number: int) -> Array:
    text = frame.findtext("{*}position")
    if not text:
        raise InputError("has frames with no positions; export it from MVN with Position ticked")
    values = np.array(text.replace(",", ".").split(), float)
    if len(values) < 3 * segments or not segments:
        raise InputError(
            f"has {len(values)} values in frame {number} for {segments} segments; export every segment from MVN"
        )
    return values[: 3 * segments].reshape(segments, 3)  # props and fingers follow


def _take(subject: Element, names: list[str], rows: list[Array], fps: float | None) -> Take:
    rate = subject.get("frameRate")
    clock = Clock.even(len(rows), fps or (float(rate) if rate else None))
    suit = subject.get("configuration", "").lower()
    untracked = next((joints for name, joints in _UNTRACKED.items() if suit.startswith(name)), ())
    roles, points = roles_by_name(names), np.stack(rows)
    points[:, [number for joint, number in roles.items() if joint.endswith(untracked)]] = np.nan
    take = take_of_points(points, None, names, roles, clock)
    return replace(take, performer=subject.get("label"), up="Z", up_from="file", metres_per_unit=1)
