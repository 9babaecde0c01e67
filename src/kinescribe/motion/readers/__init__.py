"""One reader per file format, chosen by extension. Importing this module loads none of them."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from stat import S_ISREG
from types import ModuleType
from typing import TYPE_CHECKING

from kinescribe.errors import InputError
from kinescribe.motion.limits import check_size

if TYPE_CHECKING:
    from kinescribe.motion.take import Take

READERS = {
    ".amc": "acclaim",
    ".bvh": "bvh",
    ".c3d": "c3d",
    ".csv": "table",
    ".fbx": "fbx",
    ".glb": "gltf",
    ".gltf": "gltf",
    ".mvnx": "mvnx",
    ".npy": "arrays",
    ".npz": "amass",
    ".trc": "trc",
    ".tsv": "table",
    ".txt": "table",
    ".xml": "mmm",
}
"""Each module has `read(path, given) -> list[Take]`, and `companions(path)` if it reads other files too."""
EXPORT_AGAIN = "copy or export it again"


@dataclass(frozen=True)
class Given:
    """What the user says about a file, in place of what it says itself."""

    fps: float | None = None
    layout: str | None = None
    has_mapping: bool = False
    """Then no layout is guessed, and numbered joints keep their numbers as names."""


def read_takes(path: Path, given: Given | None = None) -> list["Take"]:
    status = path.stat()
    if path.is_dir():
        raise InputError("is a folder; name the files in it, or search it with `kinescribe index`")
    if path.suffix.lower() == ".asf":
        raise InputError("is a skeleton with no motion; name the .amc file that goes with it")
    if path.suffix.lower() not in READERS or not S_ISREG(status.st_mode):
        raise InputError(
            f"is not a motion file or film that kinescribe reads; export it as {', '.join(READERS)} or .mp4"
        )
    if status.st_size == 0:
        raise InputError(f"is empty; {EXPORT_AGAIN}")
    check_size(status.st_size)
    return _reader(path).read(path, given or Given())


def companions(path: Path) -> list[Path]:
    """The other files that reading this one opens."""
    find = getattr(_reader(path), "companions", None)
    return find(path) if find else []


def _reader(path: Path) -> ModuleType:
    return import_module(f"{__name__}.{READERS[path.suffix.lower()]}")
