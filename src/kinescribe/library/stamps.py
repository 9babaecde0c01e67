"""Whether a file has changed, without reading it."""

import os


def stamp_of(path: bytes) -> str:
    """It changes whenever the file does, even if its size and date are kept."""
    try:
        status = os.stat(path)
    except OSError:
        return "0"
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def size_in(stamp: str) -> int:
    return int(stamp.partition(":")[0])
