"""One reader per file format, chosen by extension."""

from pathlib import Path

from kinescribe.errors import InputError
from kinescribe.motion.readers.acclaim import read_amc
from kinescribe.motion.readers.bvh import read_bvh
from kinescribe.motion.take import Take

READERS = {".bvh": read_bvh, ".amc": read_amc}
MAX_GIGABYTES = 4


def read_take(path: Path, fps: float | None = None) -> Take:
    """`fps`, when given, replaces the file's own rate."""
    size = path.stat().st_size
    suffix = path.suffix.lower()
    if path.is_dir():
        raise InputError("is a folder; name the files in it")
    if suffix == ".asf":
        raise InputError("is a skeleton with no motion; name the .amc file that goes with it")
    if suffix not in READERS:
        raise InputError(
            f"is not a motion file or film that kinescribe reads; export it as {', '.join(READERS)} or .mp4"
        )
    if size == 0:
        raise InputError("is empty; copy or export it again")
    if size > MAX_GIGABYTES * 2**30:
        raise InputError(f"is larger than the limit of {MAX_GIGABYTES} GB; split it into shorter takes")
    return READERS[suffix](path, fps)
