"""The public motion sets as they lie on disk: a folder each, holding flat archives and a labels.csv."""

import csv
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, reading
from kinescribe.motion.body import Body, canonical_body
from kinescribe.motion.readers import read_take
from kinescribe.motion.readers.arrays import read_array
from kinescribe.motion.take import Take

# bandai_namco and sfu forbid commercial use, so they only ever test.
TRAINING_SETS = ("accad", "cmu", "cmu_extra", "hdm05", "msr_action3d", "utd_mhad", "utkinect")
KINECT_SETS = ("msr_action3d", "utd_mhad", "utkinect")

# Each set's joint numbers, in the order of the "kinect" layout.
_UTD_ORDER = [3, 2, 1, 0, *range(4, 20)]
_MSR_ORDER = [6, 3, 2, 19, 0, 7, 9, 11, 1, 8, 10, 12, 4, 13, 15, 17, 5, 14, 16, 18]


@dataclass(frozen=True)
class Recording:
    source: str
    name: str
    subject: str
    label: str
    """The publisher's class or title for the whole take."""
    segments: list[tuple[float, float, str]]
    """The publisher's timed labels."""
    body: Body


def read_set(data: Path, source: str, wanted: Callable[[str, str], bool] | None = None) -> Iterator[Recording]:
    """The set's recordings; `wanted` picks them by name and subject."""
    labels = data / source / "labels.csv"
    if not labels.is_file():
        raise InputError(f"has no {source}/labels.csv; give the folder of motion sets with --data", data)
    rows: dict[str, list[dict[str, str]]] = {}
    with labels.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            allowed = "BABEL" not in row["label_source"]  # non-commercial
            if allowed and (wanted is None or wanted(Path(row["file"]).stem, row["subject"])):
                rows.setdefault(row["file"], []).append(row)
    for archive in sorted({own[0]["archive"] for own in rows.values()}):
        for path in _unpacked(data / source / archive, set(rows)):
            own = rows[path.name]
            with reading(data / source / archive / path.name):
                body = canonical_body(_KINECT_READERS.get(source, read_take)(path))
            label = next((row["label"] for row in own if row["kind"] in ("action", "title")), "")
            segments = [
                (float(row["start_s"]), float(row["end_s"]), row["label"]) for row in own if row["kind"] == "segment"
            ]
            yield Recording(source, path.stem, own[0]["subject"], label, segments, body)


def _unpacked(archive: Path, names: set[str]) -> Iterator[Path]:
    with reading(archive), tarfile.open(archive) as members, tempfile.TemporaryDirectory() as folder:
        for member in members:
            path = Path(folder, Path(member.name).name)
            if path.name in names and (content := members.extractfile(member)):
                path.write_bytes(content.read())
                yield path
                path.unlink()


def _read_utd(path: Path) -> Take:
    return read_array(np.loadtxt(path).reshape(-1, 20, 3)[:, _UTD_ORDER], 30, "kinect")


def _read_msr(path: Path) -> Take:
    positions = np.loadtxt(path).reshape(-1, 20, 4)[:, _MSR_ORDER, :3]
    positions[~positions.any(axis=(1, 2))] = np.nan
    return read_array(positions, 15, "kinect")


def _read_utkinect(path: Path) -> Take:
    rows = np.loadtxt(path)
    counters, firsts = np.unique(rows[:, 0], return_index=True)
    take = read_array(rows[firsts, 1:].reshape(-1, 20, 3), 15, "kinect")
    return replace(take, times=(counters - counters[0]) / 60)


_KINECT_READERS: dict[str, Callable[[Path], Take]] = {
    "utd_mhad": _read_utd,
    "msr_action3d": _read_msr,
    "utkinect": _read_utkinect,
}
