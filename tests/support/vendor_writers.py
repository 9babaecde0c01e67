"""Tracks as capture systems export them, laid out as their manuals and real files are."""

import numpy as np
from scipy.spatial.transform import Rotation
from writers import table


def _text(rows, separator=","):
    return table(None, rows, separator).replace("nan", "")


def vicon_section(title, tracks, axes="X Y Z", units="mm mm mm", fps=30):
    """`units` may map a track's name to its own."""
    axes, flat = axes.split(), np.hstack(list(tracks.values()))
    names = [cell for name in tracks for cell in [name, *[""] * (len(axes) - 1)]]
    units = [unit for name in tracks for unit in (units if isinstance(units, str) else units[name]).split()]
    head = [[title], [fps], ["", "", *names], ["Frame", "Sub Frame", *axes * len(tracks)], ["", "", *units]]
    return _text([*head, *([frame, 0, *row] for frame, row in enumerate(flat, 101))]) + "\n"


def vicon_events(count):
    rows = [
        ["Ann", "Left", "Foot Strike", step / 2, "The instant the heel strikes the ground"] for step in range(count)
    ]
    return _text([["Events"], [30], ["Subject", "Context", "Name", "Time (s)", "Description"], *rows]) + "\n"


def _qualisys(settings, rows):
    head = [["NO_OF_FRAMES", len(rows)], ["NO_OF_CAMERAS", 8], ["FREQUENCY", 30]]
    return [*head, ["TIME_STAMP", "2020-01-01, 10:00:00.000", 100.0], *settings]


def qualisys(tracks, settings=True, headings=False, stamps=False, events=0, types=False, gap=0.0):
    rows = [
        [frame + 1, frame / 30] * stamps
        + [cell for place in pose for cell in [*(place if np.isfinite(place[0]) else [gap] * 3), *["Measured"] * types]]
        for frame, pose in enumerate(np.stack(list(tracks.values()), axis=1))
    ]
    head = [["NO_OF_MARKERS", len(tracks)], ["DATA_INCLUDED", "3D"], *[["EVENT", "Step", 15, 0.5]] * events]
    head += [["MARKER_NAMES", *tracks], ["TRAJECTORY_TYPES", *["Measured"] * len(tracks)]]
    columns = ["Frame", "Time"] * stamps + [f"{name} {axis}" for name in tracks for axis in [*"XYZ", *["Type"] * types]]
    return _text(_qualisys(head, rows) * settings + [[*columns, ""]] * headings + rows, "\t")


def qualisys_skeleton(tracks, reference="Global"):
    columns = [cell for name in tracks for cell in (name, "X", "Y", "Z", "QX", "QY", "QZ", "QW")]
    rows = [
        [frame + 1, frame / 30, *(cell for place in pose for cell in ("", *place, 0, 0, 0, 1))]
        for frame, pose in enumerate(np.stack(list(tracks.values()), axis=1))
    ]
    head = _qualisys([["REFERENCE", reference], ["SCALE", "1.00000"], ["SOLVER", "Global Optimization"]], rows)
    return _text([*head, ["Frame", "Time", *columns], *rows], "\t")


def motive(assets, version="1.23", rotation="Quaternion", units="Millimeters", space="Global"):
    """`assets` maps a type, such as Bone, to its tracks."""
    columns, values = [], []
    for kind, tracks in assets.items():
        for number, (name, track) in enumerate(tracks.items()):
            turns = ("XYZW" if rotation == "Quaternion" else rotation) * (kind in ("Bone", "Rigid Body"))
            own = [("Rotation", axis) for axis in turns] + [("Position", axis) for axis in "XYZ"]
            own += [("Mean Marker Error", "")] * (kind == "Rigid Body")
            columns += [(kind, name, f"{number}A", "Root" * (kind == "Bone"), *cells) for cells in own]
            values.append(np.pad(track, ((0, 0), (len(turns), kind == "Rigid Body")), constant_values=0.5))
    labels = ["Type", "Name", "ID", "Parent"] if version > "1.21" else [""] * 4
    leads = [*(["", label] for label in labels), ["", ""], ["Frame", "Time (Seconds)"]]
    head = [[*lead, *cells] for lead, cells in zip(leads, zip(*columns, strict=True), strict=True)]
    if version < "1.25":
        del head[3]
    settings = ["Format Version", version, "Take Name", "take", "Take Notes", "", "Capture Frame Rate", 120]
    settings += ["Export Frame Rate", 30, "Rotation Type", rotation, "Length Units", units, "Coordinate Space", space]
    return _text([settings, [], *head, *([frame, frame / 30, *row] for frame, row in enumerate(np.hstack(values)))])


def body_kinematics(joints, title="Positions"):
    """`joints` maps a body to where it starts and ends, and how far along that its centre of mass is."""
    columns, values = ["time"], []
    for name, (start, end, share) in joints.items():
        up = (start - end) / np.linalg.norm(start - end, axis=1, keepdims=True)
        axis = np.cross([0, 1, 0], up) + 1e-9
        turn = Rotation.from_rotvec(axis / np.linalg.norm(axis, axis=1, keepdims=True) * np.arccos(up[:, 1:2]))
        columns += [f"{name}_{suffix}" for suffix in ("X", "Y", "Z", "Ox", "Oy", "Oz")]
        values += [start + share * (end - start), turn.as_euler("XYZ", degrees=True)]
    rows = [[frame / 30, *row] for frame, row in enumerate(np.hstack(values))]
    return f"{title}\nversion=1\nnRows={len(rows)}\ninDegrees=yes\n\nendheader\n" + table(columns, rows, "\t")
