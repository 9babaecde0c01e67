"""Folders of motion with sentences, played by the procedural performer."""

import csv
import json
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation, Slerp
from takes import REST_SECONDS, perform, style
from writers import in_layout

from kinescribe.motion.kinematics.features import mirrored as mirror_image
from kinescribe.motion.kinematics.geometry import dot, heading, sampled, turned, unit
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, JOINTS
from kinescribe.performer import gaits, gestures, moves, to_bvh
from kinescribe.performer.puppet import Posed

MOVES = {
    "walk": ("walks forward", lambda seed: gaits.walk(style(seed), 2.5, speed=1.3)),
    "wave": ("waves with the left hand", lambda seed: gestures.wave(style(seed), "left", 3)),
    "kick": ("kicks with the right leg", lambda seed: moves.kick(style(seed), "right")),
    "jump": ("jumps", lambda seed: moves.jump(style(seed))),
    "squat": ("squats", lambda seed: moves.squat(style(seed))),
}


@dataclass
class Played:
    posed: Posed
    sentence: str
    stretches: list
    """(action, sentence, start, end) of each move."""


def play(actions, seed=0):
    parts = [MOVES[action][1](100 * seed + number) for number, action in enumerate(actions)]
    stretches, start = [], REST_SECONDS
    for action, part in zip(actions, parts, strict=True):
        stretches.append((action, f"a person {MOVES[action][0]}", round(start, 2), round(start + part.seconds, 2)))
        start += part.seconds + REST_SECONDS
    return Played(perform(*parts), "a person " + " then ".join(MOVES[action][0] for action in actions), stretches)


def plays(count, length=1):
    """Takes of `length` moves each, going round MOVES."""
    names = list(MOVES)
    return [play([names[(seed + step) % len(names)] for step in range(length)], seed) for seed in range(count)]


def write_table(path, rows):
    """From dicts with the same keys."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def own_folder(folder, count=10, length=1, timed=False, performers=0, splits=None):
    """BVH files and sentences.csv: a row for each take, or if `timed` for each move. `splits` go round the takes."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for number, played in enumerate(plays(count, length)):
        take = {"file": f"take{number:02}.bvh"}
        (folder / take["file"]).write_text(to_bvh(played.posed))
        take |= {"performer": f"s{number % performers}"} if performers else {}
        take |= {"split": splits[number % len(splits)]} if splits else {}
        if timed:
            rows += [
                take | dict(zip(("action", "sentence", "start", "end"), one, strict=True)) for one in played.stretches
            ]
        else:
            rows.append(take | {"sentence": played.sentence})
    write_table(folder / "sentences.csv", rows)
    return folder


TO_MMM = np.array([[-1.0, 0, 0], [0, 0, 1], [0, 1, 0]])
_LIMB_ANGLES = "Ax Ay Az Ex Ez Hx Hy Hz Kx Sx Sy Sz Wx Wy Fx Mrot"
MMM_ANGLES = [f"{joint}{axis}" for joint in ("BLN", "BP", "BT", "BUN") for axis in "xyz"]
MMM_ANGLES += [side + angle for side in "LR" for angle in _LIMB_ANGLES.split()]


def mmm_motion(name, times, root, turn, angles, height=1.73):
    """One subject. `angles` maps names in MMM_ANGLES to radians, and the others are zero."""
    columns = np.column_stack([np.broadcast_to(angles.get(angle, 0), len(times)) for angle in MMM_ANGLES])
    tags = {
        "Timestep": np.reshape(times, (-1, 1)),
        "RootPosition": root,
        "RootRotation": turn,
        "JointPosition": columns,
    }
    frames = [
        "".join(f"<{tag}>{' '.join(f'{value:.6g}' for value in rows[at])}</{tag}>" for tag, rows in tags.items())
        for at in range(len(times))
    ]
    return (
        f"<Motion name='{name}'><Model><File>mmm.xml</File></Model>"
        f"<ModelProcessorConfig type='Winter'><Height>{height}</Height></ModelProcessorConfig><JointOrder>"
        + "".join(f"<Joint name='{angle}_joint'/>" for angle in MMM_ANGLES)
        + "</JointOrder><MotionFrames>\n"
        + "".join(f"<MotionFrame>{frame}</MotionFrame>\n" for frame in frames)
        + "</MotionFrames></Motion>"
    )


def mmm_file(*motions):
    return "<?xml version='1.0'?>\n<MMM>" + "".join(motions) + "</MMM>\n"


def mmm_subject(posed, name="subject_id_1"):
    """The reference body's angles that point its bones as the performer's, at 100 fps."""
    count = len(posed.positions)
    frames = np.minimum(np.arange(round(count / 0.3)) * 0.3, count - 1)
    places = dict(zip(JOINTS, (sampled(posed.positions, frames) @ TO_MMM.T).swapaxes(0, 1), strict=True))
    axes = Rotation.from_matrix(TO_MMM)
    pelvis, chest = (axes * Slerp(range(count), turn)(frames) * axes.inv() for turn in (posed.pelvis, posed.chest))
    angles = {}

    def turn(joint, parent, child):
        x, z, y = (parent.inv() * child).as_euler("XZY").T
        angles.update({f"{joint}x": x, f"{joint}y": y, f"{joint}z": z})

    turn("BP", pelvis, chest)
    for side in ("left", "right"):
        for codes, joints, parent, sign in (
            ("SE", "shoulder elbow wrist", chest, 1),
            ("HK", "hip knee ankle", pelvis, -1),
        ):
            top, hinge, end = (places[f"{side}_{joint}"] for joint in joints.split())
            upper, lower = unit(hinge - top), unit(end - hinge)
            axle = sign * np.cross(upper, lower) + 1e-6 * parent.apply([1, 0, 0])
            axle = unit(axle - upper * dot(axle, upper)[:, None])
            bone = Rotation.from_matrix(np.stack([axle, np.cross(axle, upper), -upper], axis=2))
            turn(side[0].upper() + codes[0], parent, bone)
            angles[f"{side[0].upper()}{codes[1]}x"] = sign * np.arccos(np.clip(dot(upper, lower), -1, 1))
    root = (places["left_hip"] + places["right_hip"]) * 500 * ADULT_LEG_METRES
    return mmm_motion(name, np.arange(len(frames)) / 100, root, pelvis.as_euler("xyz"), angles)


def kit_folder(folder, count=10, length=1, performers=10):
    """KIT-ML's original release, less the C3D files."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, played in enumerate(plays(count, length), 1):
        subject = mmm_subject(played.posed, f"subject_id_{number % performers}")
        meta = {"source": {"database": {"identifier": "kit", "motion_id": number, "motion_file_id": number}}}
        (folder / f"{number:05}_mmm.xml").write_text(mmm_file(subject))
        (folder / f"{number:05}_annotations.json").write_text(json.dumps([played.sentence.capitalize() + "."]))
        (folder / f"{number:05}_meta.json").write_text(json.dumps(meta))
    return folder


def guo_arrays(posed, layout):
    """The joints and the features. KIT-ML's are at 12.5 fps, in millimetres, and a mirror image of their names."""
    fps, scale = {"humanml3d": (20, [1, 1, 1]), "kit": (12.5, [-1000, 1000, 1000])}[layout]
    frames = np.arange(0, len(posed.positions), 30 / fps)
    joints = sampled(in_layout(posed, layout), frames) * scale
    joints -= joints[0, 0] * [1, 0, 1]
    facing = sampled(heading(posed.positions), frames)
    facing -= facing[0]
    features = np.zeros((len(joints), 12 * joints.shape[1] - 1))
    features[:-1, 0] = -np.diff(facing) / 2
    features[:-1, 1:3] = turned(np.diff(joints[:, 0], axis=0), -facing[1:])[:, ::2]
    features[:, 3] = joints[:, 0, 1]
    local = turned(joints[:, 1:] - joints[:, :1] * [1, 0, 1], -facing).reshape(len(joints), -1)
    features[:, 4 : 4 + local.shape[1]] = local
    return joints.astype(np.float32), features.astype(np.float32)


def mirrored(played):
    def flipped(turn):
        return Rotation.from_rotvec(turn.as_rotvec() * [1, -1, -1])

    def swapped(sentence):
        return " ".join({"left": "right", "right": "left"}.get(word, word) for word in sentence.split())

    turns = played.posed.pelvis, played.posed.chest, played.posed.head
    posed = Posed(mirror_image(played.posed.positions), *map(flipped, turns))
    stretches = [(action, swapped(sentence), *times) for action, sentence, *times in played.stretches]
    return Played(posed, swapped(played.sentence), stretches)


def guo_folder(folder, layout="humanml3d", count=10, length=1, timed=False, arrays=("new_joints", "new_joint_vecs")):
    """HumanML3D, or with layout "kit" the augmented KIT-ML. Of each five takes, one validates and one tests."""
    lists = {"train": [], "val": [], "test": []}
    for kind in ("texts", *arrays):
        (folder / kind).mkdir(parents=True, exist_ok=True)
    for number, original in enumerate(plays(count, length)):
        for name, played in ((f"{number:06}", original), (f"M{number:06}", mirrored(original))):
            for kind, values in zip(("new_joints", "new_joint_vecs"), guo_arrays(played.posed, layout), strict=True):
                if kind in arrays:
                    np.save(folder / kind / f"{name}.npy", values)
            lines = [(played.sentence, 0.0, 0.0), *(one[1:] for one in played.stretches if timed)]
            lines = [f"{text}#{text.replace(' ', '/X ')}/X#{start}#{end}\n" for text, start, end in lines]
            (folder / "texts" / f"{name}.txt").write_text("".join(lines))
            lists[{3: "val", 4: "test"}.get((number + number // 5) % 5, "train")].append(name)
    for split, names in lists.items():
        (folder / f"{split}.txt").write_text("".join(f"{name}\n" for name in names))
    return folder
