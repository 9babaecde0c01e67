"""One reader per file format, chosen by extension. Importing this module loads none of them."""

import os
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from stat import S_ISREG
from types import ModuleType
from typing import TYPE_CHECKING

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.limits import check_size

if TYPE_CHECKING:
    from kinescribe.motion.kinematics.take import Take

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
READERS = {
    ".amc": "skeletons.acclaim",
    ".bvh": "skeletons.bvh",
    ".c3d": "markers.c3d",
    ".csv": "tables.table",
    ".fbx": "scenes.fbx",
    ".glb": "scenes.gltf",
    ".gltf": "scenes.gltf",
    ".mvnx": "skeletons.mvnx",
    ".npy": "points.arrays",
    ".npz": "skeletons.amass",
    ".skeleton": "keypoints.ntu",
    ".trc": "tables.vendors.trc",
    ".tsv": "tables.table",
    ".txt": "tables.table",
    ".vrm": "scenes.gltf",
    ".vrma": "scenes.gltf",
    ".xml": "skeletons.mmm",
    **dict.fromkeys(JSON_SUFFIXES, "keypoints.json_files"),
}
"""Each module has `read(path, given) -> list[Take]`, and `companions(path)` if it reads other files too."""
EXPORT_AGAIN = "copy or export it again"
"""The fix to suggest for a damaged file. It would not help with one that is whole."""
A_FOLDER = "is a folder, and not one of keypoints; name the files in it, or search it with `kinescribe index`"
UP_AXES = ("X", "Y", "Z", "-X", "-Y", "-Z")


@dataclass(frozen=True)
class Given:
    """What the user says about a file, in place of what it says itself."""

    fps: float | None = None
    layout: str | None = None
    has_mapping: bool = False
    """With a mapping, no layout is guessed, and numbered joints keep their numbers as names."""
    up: str | None = None
    """One of UP_AXES. Readers ignore it: `applied_to` puts it on their takes."""

    def applied_to(self, take: "Take") -> "Take":
        return replace(take, up=self.up, up_from="user") if self.up else take


def up_axis(typed: str | None) -> str | None:
    if typed is None:
        return None
    axis = str(typed).strip().upper().removeprefix("+")
    if axis not in UP_AXES:
        raise InputError(f"{typed!r} is not an up axis; give one of {', '.join(UP_AXES).lower()}")
    return axis


def read_takes(path: Path, given: Given | None = None) -> list["Take"]:
    if not path.is_dir():
        _check_file(path)
    given = given or Given()
    return [given.applied_to(take) for take in _reader(path).read(path, given)]


def companions(path: Path) -> list[Path]:
    """The other files that reading this one opens."""
    find = getattr(_reader(path), "companions", None)
    return find(path) if find else []


def check_not_cut_off(promised: float | None, held: int, fix: str = EXPORT_AGAIN) -> None:
    """Refuse a file with fewer frames than its header says. Some exporters count one too many."""
    if promised and held < promised - 1:
        raise InputError(f"is cut off: it holds {held} of its {promised:.15g} frames; {fix}")


def count_notes(promised: float | None, held: int) -> list[str]:
    """A note if the header gives another number of frames than the file holds."""
    is_wrong = promised is not None and promised != held
    return [f"the header says {promised:.15g} frames; read the {held} that the file holds"] if is_wrong else []


def _check_file(path: Path) -> None:
    status, suffix = path.stat(), path.suffix.lower()
    if suffix == ".asf":
        raise InputError("is a skeleton with no motion; name the .amc file that goes with it")
    if suffix in (".mot", ".sto"):
        raise InputError(f"holds OpenSim's angles or forces, which mean nothing without its model; {_trc_beside(path)}")
    if suffix not in READERS or not S_ISREG(status.st_mode):
        raise InputError(
            "is not a motion file or film that kinescribe reads; "
            "export it as .bvh, .fbx, .glb, .c3d, .trc, .csv, .npy, .json or .mp4"
        )
    if status.st_size == 0:
        raise (NotMotionError if suffix in JSON_SUFFIXES else InputError)(f"is empty; {EXPORT_AGAIN}")
    if status.st_size < 200 and path.read_bytes().startswith(b"version https://git-lfs"):
        raise InputError("is only Git LFS's pointer to the file; fetch the file with `git lfs pull`")
    check_size(status.st_size)


def _trc_beside(path: Path) -> str:
    """Advice that names the likeliest TRC file. OpenCap keeps them in MarkerData, two folders up."""
    from difflib import get_close_matches

    for folder in (path.parent, path.parent / os.pardir / os.pardir / "MarkerData"):
        names = {other.stem.lower(): other for other in sorted(folder.glob("*.[tT][rR][cC]"))}
        if best := get_close_matches(path.stem.lower(), names, 1, 0):
            return f"describe the markers' TRC file instead, such as {os.path.normpath(names[best[0]])}"
    return "describe the markers' TRC file that it was made from instead"


def _reader(path: Path) -> ModuleType:
    """The module that reads the path. A folder is read as a JSON file for each frame."""
    return import_module(f"{__name__}.{READERS['.json' if path.is_dir() else path.suffix.lower()]}")
