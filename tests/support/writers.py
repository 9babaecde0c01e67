"""The performer's takes in other formats, written from each format's specification and not with the readers' code."""

import base64
import json
import struct
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, JOINTS
from kinescribe.performer import to_bvh

Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]).T
# Each tracker's numbers for the shoulders, elbows, wrists, hips, knees and ankles (left, right), and the head.
ORDERS = {
    "coco": (17, [5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 0]),
    "h36m": (17, [11, 14, 12, 15, 13, 16, 4, 1, 5, 2, 6, 3, 9]),
    "mediapipe": (33, [11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28, 0]),
    "kinect": (20, [4, 8, 5, 9, 6, 10, 12, 16, 13, 17, 14, 18, 3]),
    "utd": (20, [4, 8, 5, 9, 6, 10, 12, 16, 13, 17, 14, 18, 0]),
    "kinect2": (25, [4, 8, 5, 9, 6, 10, 12, 16, 13, 17, 14, 18, 3]),
    "azure-kinect": (32, [5, 12, 6, 13, 7, 14, 18, 22, 19, 23, 20, 24, 26]),
    "openpose": (25, [5, 2, 6, 3, 7, 4, 12, 9, 13, 10, 14, 11, 0]),
    "humanml3d": (22, [16, 17, 18, 19, 20, 21, 1, 2, 4, 5, 7, 8, 15]),
    "kit": (21, [5, 8, 6, 9, 7, 10, 11, 16, 12, 17, 13, 18, 4]),
}
TOES = {"kinect": [15, 19], "utd": [15, 19], "kinect2": [15, 19], "humanml3d": [10, 11], "kit": [15, 20]}
TOES |= {"mediapipe": [31, 32], "azure-kinect": [21, 25], "openpose": [19, 22]}
ASF = """# two bones
:version 1.10
:units
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
:bonedata
  begin
    name upper
    direction 1 0 0
    length 2
    axis 0 0 90 XYZ
    dof rx
    limits (-180 180)
  end
  begin
    name lower
    direction 0 1 0
    length 3
    axis 0 0 0 XYZ
    dof rx rz
  end
:hierarchy
  begin
    root upper
    upper lower
  end
"""
AMC = (
    ":FULLY-SPECIFIED\n:DEGREES\n1\nroot 1 0 0 0 0 0\nupper 90\nlower 0 0\n2\nroot 0 0 0 0 0 0\nupper 0\nlower 90 90\n"
)


def in_layout(posed, layout):
    """In metres. The joints that aren't used lie in the pelvis."""
    count, numbers = ORDERS[layout]
    joints = np.repeat(posed.positions[:, 6:8].mean(axis=1, keepdims=True), count, axis=1)
    joints[:, numbers] = posed.positions
    if layout in TOES:
        joints[:, TOES[layout]] = posed.positions[:, 10:12] + posed.pelvis.apply([0, -0.05, 0.18])[:, None]
    return joints * ADULT_LEG_METRES


def table(header, rows, separator=","):
    lines = [header] * bool(header) + [
        [cell if isinstance(cell, str) else f"{cell:.7g}" for cell in row] for row in rows
    ]
    return "".join(separator.join(line) + "\n" for line in lines)


def named_table(posed, separator=","):
    header = ["time", *(f"{joint}_{axis}" for joint in JOINTS for axis in "xyz")]
    flat = (posed.positions * ADULT_LEG_METRES).reshape(len(posed.positions), -1)
    return table(header, np.column_stack([np.arange(len(flat)) / 30, flat]), separator)


def markers(posed, clusters=False):
    """Plug-in Gait's markers, in millimetres with Z up. With `clusters`, none on knees or ankles, as in OpenSim."""
    at = dict(zip(JOINTS, posed.positions.swapaxes(0, 1), strict=True))
    pelvis, chest = posed.pelvis.apply, posed.chest.apply
    centre = (at["left_hip"] + at["right_hip"]) / 2
    found = {"CLAV": (at["left_shoulder"] + at["right_shoulder"]) / 2 + chest([0, 0, 0.1])}
    for letter, side, out in (("L", "left", 1), ("R", "right", -1)):
        hip, knee, ankle = (at[f"{side}_{joint}"] for joint in ("hip", "knee", "ankle"))
        own = {
            "ASI": centre + pelvis([0.15 * out, 0.1, 0.06]),
            "PSI": centre + pelvis([0.06 * out, 0.1, -0.14]),
            "SHO": at[f"{side}_shoulder"] + chest([0, 0.055, 0]),
            "ELB": at[f"{side}_elbow"] + chest([0.03 * out, 0, 0]),
            "WRA": at[f"{side}_wrist"] + chest([0, 0, 0.03]),
            "WRB": at[f"{side}_wrist"] - chest([0, 0, 0.03]),
            "HEE": ankle + pelvis([0, -0.04, -0.06]),
            "TOE": ankle + pelvis([0, -0.04, 0.21]),
        }
        if clusters:
            for name, top, end in (("Thigh", hip, knee), ("Shank", knee, ankle)):
                front = np.cross(end - top, pelvis([1, 0, 0]))
                outward = out * np.cross(front, end - top) * 2
                places = {"Upper": (0.3, 0, 0.2), "Front": (0.6, 0.2, 0.1), "Rear": (0.65, -0.1, 0.2)}
                for label, (down, ahead, aside) in places.items():
                    own[f".{name}.{label}"] = top + down * (end - top) + ahead * front + aside * outward
        else:
            own |= {"KNE": knee + pelvis([0.065 * out, 0, 0]), "ANK": ankle + pelvis([0.05 * out, 0, 0])}
        found |= {letter + name: track for name, track in own.items()}
    return {name: track @ Z_UP * 1000 * ADULT_LEG_METRES for name, track in found.items()}


def trc(tracks, fps=30, frames=None):
    flat = np.concatenate(list(tracks.values()), axis=1)
    head = [
        "PathFileType\t4\t(X/Y/Z)\ttake.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
        f"{fps}\t{fps}\t{frames or len(flat)}\t{len(tracks)}\tmm",
        "Frame#\tTime\t" + "".join(f"{name}\t\t\t" for name in tracks),
        "\t\t" + "\t".join(f"{axis}{number + 1}" for number in range(len(tracks)) for axis in "XYZ"),
        "",
    ]
    rows = [[number + 1, f"{number / fps:.3f}", *row] for number, row in enumerate(flat)]
    return "\n".join(head) + "\n" + table(None, rows, "\t").replace("nan", "")


def c3d(tracks, fps=30, processor="intel", integers=False, analogs=0, long_count=None):
    points = np.stack(list(tracks.values()), axis=1)
    order, scale = ">" if processor == "mips" else "<", 0.25

    def floats(values):
        raw = np.asarray(np.multiply(values, 4 if processor == "dec" else 1), order + "f4").tobytes()
        return np.frombuffer(raw, "<u2").reshape(-1, 2)[:, ::-1].tobytes() if processor == "dec" else raw

    def words(*values):
        return struct.pack(f"{order}{len(values)}H", *values)

    def record(name, group, body):
        return struct.pack("bb", len(name), group) + name.encode() + words(len(body) + 3) + body + b"\0"

    count = min(len(points), 65535)
    labels = b"".join(name.encode().ljust(24) for name in tracks)
    parameters = bytes([1, 80, 4, {"intel": 84, "dec": 85, "mips": 86}[processor]]) + record("POINT", -1, b"")
    parameters += record("LABELS", 1, bytes([255, 2, 24, len(tracks)]) + labels)
    parameters += record("UNITS", 1, bytes([255, 1, 2]) + b"mm") + record("FRAMES", 1, bytes([2, 0]) + words(count))
    if long_count == "LONG_FRAMES":
        parameters += record("LONG_FRAMES", 1, bytes([4, 0]) + floats(len(points)))
    elif long_count == "TRIAL":
        parameters += record("TRIAL", -2, b"") + record("ACTUAL_START_FIELD", 2, bytes([2, 1, 2]) + words(1, 0))
        parameters += record("ACTUAL_END_FIELD", 2, bytes([2, 1, 2]) + words(len(points) % 65536, len(points) >> 16))
    header = bytes([2, 80]) + words(len(tracks), analogs, 1, count, 0) + floats(scale if integers else -scale)
    header += words(6, 1) + floats(fps)
    residuals = np.where(np.isnan(points[..., :1]), -1, 1)
    rows = np.dstack([np.nan_to_num(points, nan=7) / (scale if integers else 1), residuals]).reshape(len(points), -1)
    rows = np.column_stack([rows, np.full((len(rows), analogs), 99)])
    data = rows.round().astype(order + "i2").tobytes() if integers else floats(rows)
    return header.ljust(512, b"\0") + parameters.ljust(2048, b"\0") + data + bytes(-len(data) % 512)


def mvnx(posed, configuration="FullBody"):
    parts = ("UpperArm", "ForeArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
    labels = [side + part for part in parts for side in ("Left", "Right")] + ["Head"]
    rows = [" ".join(f"{value:.5f}" for value in row.ravel()) for row in posed.positions @ Z_UP * ADULT_LEG_METRES]
    return (
        '<?xml version="1.0"?><mvnx xmlns="http://www.xsens.com/mvn/mvnx" version="4">'
        f'<subject label="suit" frameRate="30" configuration="{configuration}"><segments>'
        + "".join(f'<segment label="{label}"/>' for label in labels)
        + f'</segments><frames><frame type="tpose"><position>{"9 " * 39}</position></frame>'
        + "".join(f'<frame type="normal"><position>{row}</position></frame>' for row in rows)
        + "</frames></subject></mvnx>"
    )


def skeleton(frames):
    """NTU RGB+D's, from each frame's (id, joints)."""
    lines = [len(frames)]
    for bodies in frames:
        lines.append(len(bodies))
        for body, joints in bodies:
            lines += [f"{72057594037931100 + body} 0 1 1 1 1 0 0.02 0.05 2", 25]
            lines += [f"{x:.4f} {y:.4f} {z:.4f} 277 191 1036 519 1 0 0 0 2" for x, y, z in joints]
    return "\n".join(map(str, lines))


@dataclass
class Armature:
    """In centimetres."""

    names: list
    parents: list
    offsets: list
    turns: dict
    path: np.ndarray

    @classmethod
    def of(cls, posed):
        head, motion = to_bvh(posed).split("MOTION\n")
        rows = np.loadtxt(motion.splitlines()[2:])
        rig, inside = cls([], [], [], {}, rows[:, :3]), [-1]
        for word, *rest in map(str.split, head.splitlines()):
            if word in ("ROOT", "JOINT", "End"):
                rig.names.append(rig.names[inside[-1]] + "_End" if word == "End" else rest[0])
                rig.parents.append(inside[-1])
                inside.append(len(rig.names) - 1)
            elif word == "OFFSET":
                rig.offsets.append(np.array(rest, float))
            elif word == "CHANNELS":
                angles = rows[:, 3 + 3 * len(rig.turns) :][:, :3]
                rig.turns[inside[-1]] = Rotation.from_euler("YXZ", angles, degrees=True)
            elif word == "}":
                inside.pop()
        return rig


def bvh(rig, orders=("ZXY",), six=(), still_root=False):
    """`six` lists the joints with position channels too. A still root has no channels at all."""
    lines, columns = [], []

    def add(joint):
        word = "JOINT" if lines else "ROOT"
        lines.extend([f"{word} {rig.names[joint]}" if joint in rig.turns else "End Site", "{"])
        lines.append("OFFSET {:.4f} {:.4f} {:.4f}".format(*rig.offsets[joint]))
        if joint in rig.turns:
            order, moves = orders[joint % len(orders)], joint in six or rig.parents[joint] < 0
            channels = [f"{axis}position" for axis in "XYZ" * moves] + [f"{axis}rotation" for axis in order]
            lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
            place = rig.path if rig.parents[joint] < 0 else np.tile(rig.offsets[joint], (len(rig.path), 1))
            columns.extend([place] * moves + [rig.turns[joint].as_euler(order, degrees=True)])
        for child in np.flatnonzero(np.equal(rig.parents, joint)):
            add(child)
        lines.append("}")

    lines += ["ROOT World", "{", "OFFSET 0 0 0", "CHANNELS 0"] * still_root
    add(0)
    lines += ["}"] * still_root + ["MOTION", f"Frames: {len(rig.path)}", "Frame Time: 0.0333333", ""]
    return "HIERARCHY\n" + "\n".join(lines) + table(None, np.concatenate(columns, axis=1), " ")


def gltf(clips, interpolation="LINEAR", every=1, packed=False):
    """The document and its buffer. `clips` maps a name to its armatures, under a root that is a scaling matrix."""
    document = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "animations": []}
    document["nodes"] = [
        {"name": "Scene", "children": [], "matrix": [0, 0, -0.01, 0, 0, 0.01, 0, 0, 0.01, 0, 0, 0, 0, 0, 0, 1]}
    ]
    content = bytearray()

    def stored(values):
        accessor = {"count": len(values), "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[values.shape[1]]}
        accessor |= {"bufferView": len(document["bufferViews"]), "componentType": 5126}
        view, raw = {"buffer": 0, "byteOffset": len(content)}, values.astype("<f4").tobytes()
        if packed and values.shape[1] == 4:  # normalised shorts, with something else between them
            accessor |= {"componentType": 5122, "normalized": True, "byteOffset": 4}
            view["byteStride"], raw = 12, np.pad(values * 32767, ((0, 0), (2, 0))).round().astype("<i2").tobytes()
        document["bufferViews"].append(view | {"byteLength": len(raw)})
        document["accessors"].append(accessor)
        content.extend(raw)
        return len(document["accessors"]) - 1

    for rig in next(iter(clips.values())):
        first = len(document["nodes"])
        for name, parent, offset in zip(rig.names, rig.parents, rig.offsets, strict=True):
            document["nodes"][first + parent if parent >= 0 else 0]["children"].append(len(document["nodes"]))
            document["nodes"].append({"name": name, "translation": offset.tolist(), "children": []})
    for name, rigs in clips.items():
        animation = {"name": name, "channels": [], "samplers": []}
        for number, rig in enumerate(rigs):
            curves = {(joint, "rotation"): turn.as_quat() for joint, turn in rig.turns.items()}
            for (joint, path), values in (
                curves | {(0, "translation"): rig.path + np.array([200 * number, 0, 0])}
            ).items():
                times, keys = np.arange(len(values))[::every, None] / 30, values[::every]
                if interpolation == "CUBICSPLINE":
                    slopes = np.gradient(values, axis=0)[::every] * 30
                    keys = np.stack([slopes, keys, slopes], axis=1).reshape(-1, values.shape[1])
                target = {"node": 1 + number * len(rig.names) + joint, "path": path}
                animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
                animation["samplers"].append(
                    {"input": stored(times), "output": stored(keys), "interpolation": interpolation}
                )
        document["animations"].append(animation)
    return document | {"buffers": [{"byteLength": len(content)}]}, bytes(content)


def glb(document, content):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(content), b"BIN\0") + content
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def gltf_text(document, content, uri=None):
    uri = uri or "data:application/octet-stream;base64," + base64.b64encode(content).decode()
    return json.dumps(document | {"buffers": [{"byteLength": len(content), "uri": uri}]})


def fbx(clips):
    """Text FBX 7.4, with each joint's rest turned by a pre-rotation that its curves undo."""
    ticks, objects, links = 46186158000 // 30, [], []
    rig = next(iter(clips.values()))
    before = Rotation.from_euler("xyz", [0, 40, 0], degrees=True)
    for joint, (name, parent, offset) in enumerate(zip(rig.names, rig.parents, rig.offsets, strict=True)):
        objects.append(
            f'Model: {joint + 1}, "Model::{name}", "LimbNode" {{\nProperties70: {{\n'
            'P: "RotationActive", "bool", "", "",1\n'
            'P: "InheritType", "enum", "", "",1\nP: "PreRotation", "Vector3D", "Vector", "",0,40,0\n'
            'P: "Lcl Rotation", "Lcl Rotation", "", "A",0,-40,0\n'
            f'P: "Lcl Translation", "Lcl Translation", "", "A",{",".join(map(str, offset))}\n}}\n}}'
        )
        links.append(f'C: "OO",{joint + 1},{parent + 1}')

    def add(kind, name, owner, role, body=""):
        objects.append(f'{kind}: {len(objects) + 1}, "{kind}::{name}", "" {{\n{body}}}')
        links.append(f'C: "OP",{len(objects)},{owner}, "{role}"' if role else f'C: "OO",{len(objects)},{owner}')
        return len(objects)

    def array(name, values):
        return f"{name}: *{len(values)} {{\na: {','.join(map(str, values))}\n}}\n"

    for name, rig in clips.items():
        layer = add("AnimationLayer", "Base", add("AnimationStack", name, 0, None), None)
        curves = {(joint, "Rotation"): (before.inv() * turn).as_euler("xyz") for joint, turn in rig.turns.items()}
        curves = {key: np.degrees(np.unwrap(angles, axis=0)) for key, angles in curves.items()}
        for (joint, kind), values in (curves | {(0, "Translation"): rig.path}).items():
            node = add("AnimationCurveNode", kind[0], layer, None)
            links.append(f'C: "OP",{node},{joint + 1}, "Lcl {kind}"')
            for axis, keys in zip("XYZ", values.T.round(4), strict=True):
                body = array("KeyTime", np.arange(len(keys)) * ticks) + array("KeyValueFloat", keys)
                body += (
                    array("KeyAttrFlags", [4])
                    + array("KeyAttrDataFloat", [0] * 4)
                    + array("KeyAttrRefCount", [len(keys)])
                )
                add("AnimationCurve", "", node, f"d|{axis}", body)
    settings = 'GlobalSettings: {\nProperties70: {\nP: "TimeMode", "enum", "", "",6\n}\n}'
    sections = ["; FBX 7.4.0 project file", "FBXHeaderExtension: {\nFBXVersion: 7400\n}", settings]
    return "\n".join([*sections, "Objects: {", *objects, "}", "Connections: {", *links, "}", ""])
