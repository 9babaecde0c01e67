"""Each format sample whose action is known, under a name that says nothing.

The action must be named, and nothing untrue. The expected actions are the publishers' or model-labelled. The samples
were looked at while the readers were written, so this is not a blind test.
"""

import re
import shutil
from pathlib import Path

import kinescribe
from benchmarks.common import Result, share

# What must be said, and what else is true of the take. `other` and `stand` are never wrong, nor enough.
EXPECTED = {
    "acclaim/135_04.amc": ("", "stand"),  # the excerpt ends before the kick
    "axis_neuron.bvh": ("", "stand, raise hand"),
    "blender_mblab_run_6ch.bvh": ("run", ""),
    "cgspeed_walk.bvh": ("walk", ""),
    "cmu_05_13.c3d": ("dance", ""),
    "cmu_85_02.c3d": ("flip|jump", "turn"),
    "daz_dance.bvh": ("dance", ""),
    "hdm05_mm_01-02_03.c3d": ("walk run", "crouch, stand up, turn"),
    "inches_walk.bvh": ("walk", ""),
    "kinect_brekel_6ch.bvh": ("", "dance, run, walk"),
    "mediapipe_image_jump.csv": ("jump", ""),
    "metres_walk_turn_right.bvh": ("walk", "turn"),
    "mocapbank.bvh": ("kneel.down stand.up", "kneel"),
    "opensim_walk.trc": ("walk", ""),
    "poser_walk_6ch.bvh": ("walk", ""),
    "rokoko_dance.bvh": ("dance", ""),
    "soldier_skinned.glb#Idle": ("stand", ""),
    "soldier_skinned.glb#Run": ("run", ""),
    "soldier_skinned.glb#TPose": ("stand", ""),
    "soldier_skinned.glb#Walk": ("walk", ""),
    "video2bvh_zup_mm.bvh": ("dance", ""),
    "xsens_upper_body.bvh": ("", ""),
    "xsens_upper_body.mvnx": ("", ""),
    "zup_wave.bvh": ("wave", ""),
    "zup_zombie_walk.bvh": ("walk", "turn"),
}


def fault(formats: Path, sample: str, scratch: Path) -> str | None:
    name, _, clip = sample.partition("#")
    path = shutil.copyfile(formats / name, scratch / f"take{Path(name).suffix}")
    shutil.copyfile(formats / "acclaim" / "135.asf", scratch / "take.asf")
    cues = kinescribe.describe(path, clip=clip or None, fps=30 if name.endswith(".csv") else None).cues
    needed, allowed = EXPECTED[sample][0].split(), [*EXPECTED[sample][1].split(", "), "other", "stand"]
    if "upper_body" in name and any(re.search("stand|leg", cue.text) for cue in cues):
        return "speaks of the legs"
    if not re.search(".*".join(f"({action})" for action in needed), " ".join(str(cue.action) for cue in cues)):
        return "misses the action"
    extra = [cue.action for cue in cues if not re.fullmatch("|".join([*needed, *allowed]), str(cue.action))]
    return f"also says {', '.join(map(str, extra))}" if extra else None


def score(data: Path, scratch: Path) -> list[Result]:
    faults = {sample: fault(data / "formats", sample, scratch) for sample in EXPECTED}
    listing = "; ".join(f"{sample} {cause}" for sample, cause in faults.items() if cause)
    return [
        Result(
            f"Format samples described rightly, of {len(faults)}", share(not one for one in faults.values()), 1, listing
        )
    ]
