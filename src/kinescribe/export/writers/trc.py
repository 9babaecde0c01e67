"""One person's canonical joints as a TRC file, in metres with Y up. Frames without them are left empty."""

import numpy as np

from kinescribe.description import Description, Person
from kinescribe.errors import InputError, reading, some_of
from kinescribe.export.common.options import Options, people_with_poses
from kinescribe.export.common.text import names_of, one_line
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.filmed import filmed_bodies
from kinescribe.motion.clips import read_again
from kinescribe.motion.kinematics.joints import FPS, HEAD, HIPS, JOINTS, LIMB_JOINTS, Array
from kinescribe.motion.text.statements import usable_stretches
from kinescribe.storage.source_file import find_source

_SETTINGS = "DataRate CameraRate NumFrames NumMarkers Units OrigDataRate OrigDataStartFrame OrigNumFrames"
_STAND_INS = {"whole": slice(0), "upper": slice(HIPS.start, HEAD), "lower": slice(HIPS.start)}


def to_trc(description: Description, options: Options) -> str:
    person, (start, end) = _chosen(description, options.person), description.source.described
    first = round(start * FPS)
    metres = np.full((max(round(end * FPS) - first, 1), HEAD, 3), np.nan)
    bodies = (
        _filmed(description, person) if description.source.kind == "film" else _captured(description, person, options)
    )
    for begins, body in bodies:
        for rows in (slice(*stretch) for stretch in usable_stretches(body)):
            frames = body.frames[rows] + round(begins * FPS) - first
            is_inside = (frames >= 0) & (frames < len(metres))
            metres[frames[is_inside]] = _in_metres(body, rows)[is_inside]
    if np.isnan(metres).all():
        raise InputError(f"holds too little of {names_of(description)[person.id]} to make a body of; choose another")
    return _as_trc(metres, first, one_line(options.output.name) if options.output else "pose.trc")


def _chosen(description: Description, wanted: str | None) -> Person:
    people, names = people_with_poses(description), names_of(description)
    if not people:
        raise InputError("holds no pose; describe a video that shows somebody's arms or legs")
    meant = [one for one in people if wanted is None or wanted.casefold() in (one.id, names[one.id].casefold())]
    if len(meant) != 1:
        cause = "holds several people" if meant else f"holds no pose of {wanted}"
        choices = some_of([f"{one.id} ({names[one.id]})" for one in people], 8)
        raise InputError(f"{cause}; give `kinescribe export` a --person: {choices}")
    return meant[0]


def _filmed(description: Description, person: Person) -> list[tuple[float, Body]]:
    size, bodies = [description.source.width or 1, description.source.height or 1], list[tuple[float, Body]]()
    for track in description.tracks:
        if track.person == person.id and track.poses:
            if any(len(joints) != len(JOINTS) for _, joints in track.poses):
                raise InputError(f"has a pose in {track.id} without {len(JOINTS)} joints; describe the video again")
            points = np.array([[place or (np.nan, np.nan) for place in joints] for _, joints in track.poses])
            times, rows = np.unique([time for time, _ in track.poses], return_index=True)
            bodies += filmed_bodies(times, points[rows] * size)
    return bodies


def _captured(description: Description, person: Person, options: Options) -> list[tuple[float, Body]]:
    """The take is read again. Its first options aren't stored, so the description's notes must bear this out."""
    path = find_source(description, options.saved, options.source)
    with reading(path):
        clip = read_again(description.source, path, options.reading)
    bodies = dict(zip((one.id for one in clip.description.people), clip.bodies, strict=True))
    said = " ".join(description.source.notes)
    if person.id not in bodies or bodies[person.id].notes[0] not in said:
        raise InputError(
            "was described with options such as --up; give those to `kinescribe describe`, with -o NAME.trc"
        )
    return [(0, bodies[person.id])]


def _in_metres(body: Body, rows: slice) -> Array:
    positions = body.positions[rows, :HEAD].astype(float)
    if not body.depth_is_known:  # its path is a guess, so the lowest joint is kept on the ground
        positions[..., 1] -= positions[..., 1].min(axis=1, keepdims=True)
    positions[:, _STAND_INS[body.seen]] = np.nan
    return positions * body.leg_metres


def _as_trc(metres: Array, first: int, name: str) -> str:
    frames = len(metres)
    lines: list[list[object]] = [
        ["PathFileType", 4, "(X/Y/Z)", name],
        [*_SETTINGS.split()],
        [FPS, FPS, frames, HEAD, "m", FPS, first + 1, frames],
        ["Frame#", "Time", *(cell for joint in LIMB_JOINTS for cell in (joint, "", ""))],
        ["", "", *(f"{axis}{number}" for number in range(1, HEAD + 1) for axis in "XYZ")],
        [],
    ]
    for frame, row in enumerate(metres.reshape(frames, -1).tolist(), first):
        lines.append([frame + 1, f"{frame / FPS:.5f}", *(f"{value:.4f}".replace("nan", "") for value in row)])
    return "".join("\t".join(map(str, line)) + "\n" for line in lines)
