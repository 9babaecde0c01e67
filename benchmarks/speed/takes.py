"""Takes of any length, from real ones: CMU's, joined end to end on one skeleton."""

import re
import tarfile
from collections.abc import Iterable, Iterator
from itertools import accumulate, takewhile
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

STORED_FPS, CAPTURED_FPS = 30, 120
_CHANNELS = ["Xposition Yposition Zposition Zrotation Yrotation Xrotation", *["Zrotation Yrotation Xrotation"] * 30]


class Takes:
    """In a seeded order, so that any stretch holds a mix of subjects and actions."""

    def __init__(self, data: Path) -> None:
        with tarfile.open(data / "cmu" / "cmu.tar.xz") as archive:
            texts = {member.name: archive.extractfile(member).read().decode() for member in archive}
        alike = [text for _, text in sorted(texts.items()) if re.findall(r"CHANNELS \d (.*\S)", text) == _CHANNELS]
        self._hierarchy = alike[0].partition("MOTION")[0]
        self._takes = [alike[at].partition("MOTION")[2] for at in np.random.default_rng(0).permutation(len(alike))]

    def as_stored(self) -> Iterator[str]:
        """The data set's own rows: 30 a second, with two decimals."""
        for take in self._takes:
            yield from _rows_of(take)

    def as_captured(self) -> Iterator[str]:
        """As CMU's BVH release has them: 120 a second, with four decimals. The frames between are interpolated."""
        for take in self._takes:
            stored = np.loadtxt(_rows_of(take))
            known = np.arange(len(stored))
            wanted = np.arange(0, known[-1], STORED_FPS / CAPTURED_FPS)
            columns = [np.interp(wanted, known, track) for track in stored[:, :3].T]
            for angles in np.split(stored[:, 3:], len(_CHANNELS), axis=1):
                turning = Slerp(known, Rotation.from_euler("ZYX", angles, degrees=True))
                columns.append(turning(wanted).as_euler("ZYX", degrees=True, suppress_warnings=True))
            pattern = " ".join(["%.4f"] * stored.shape[1]) + "\n"
            yield from (pattern % tuple(row) for row in np.column_stack(columns).tolist())

    def write(self, path: Path, rows: list[str], fps: int) -> Path:
        with path.open("w") as file:
            file.write(f"{self._hierarchy}MOTION\nFrames: {len(rows)}\nFrame Time: {1 / fps:.7f}\n")
            file.writelines(rows)
        return path


def filling(rows: Iterable[str], megabytes: float) -> list[str]:
    sized = accumulate(((len(row), row) for row in rows), lambda so_far, one: (so_far[0] + one[0], one[1]))
    return [row for _, row in takewhile(lambda so_far: so_far[0] <= megabytes * 1e6, sized)]


def _rows_of(motion: str) -> list[str]:
    return [f"{row}\n" for row in motion.strip().splitlines()[2:]]
