"""The pictures that the head detector learns from. None comes from a film that the benchmarks score."""

import csv
import tarfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import av
import cv2
import numpy as np

from kinescribe.errors import InputError, reading
from kinescribe.film.media.boxes import Boxes, Picture

# LFW's photographs are aligned, so one box roughly fits every head.
ALIGNED_HEAD = [18.0, 4.0, 78.0, 88.0]
_CLIP_FRAMES = 16


@dataclass
class Labelled:
    picture: Picture
    heads: Boxes
    doubtful: Boxes = field(default_factory=lambda: np.zeros((0, 4)))
    """Regions that the loss ignores."""


def read_hard_hats(data: Path) -> list[Labelled]:
    boxes = defaultdict(list)
    for row in read_rows(data / "heads/boxes.csv"):
        if row["split"] == "train":
            boxes[row["file"]].append([float(row[edge]) for edge in ("x1", "y1", "x2", "y2")])
    pictures = read_archive(data / "heads/images.tar", set(boxes))
    return [Labelled(picture, np.array(boxes[name])) for name, picture in pictures.items()]


def read_faces(data: Path) -> list[Labelled]:
    """Close-ups of the people who are in none of LFW's test pairs."""
    names = {row["file"] for row in read_rows(data / "faces/labels.csv") if row["person_in_pairs"] == "0"}
    pictures = read_archive(data / "faces/lfw_subset.tar", names)
    return [Labelled(picture, np.array([ALIGNED_HEAD])) for picture in pictures.values()]


def read_clip_frames(data: Path) -> list[Picture]:
    """The most varied frames of each caption clip."""
    frames = []
    for row in read_rows(data / "captions/clips.csv"):
        path = data / "captions/clips" / f"{row['video_id']}.mp4"
        with reading(path), av.open(path) as clip:
            frames += _most_varied([np.asarray(frame.to_ndarray(format="rgb24")) for frame in clip.decode(video=0)])
    return frames


def read_captions(data: Path, split: str) -> dict[Path, list[str]]:
    """Every fifth caption clip is in the test split, and the rest are for training."""
    captions = defaultdict(list)
    for row in read_rows(data / "captions/captions.csv"):
        captions[data / "captions/clips" / f"{row['video_id']}.mp4"].append(row["caption"])
    return {clip: own for place, (clip, own) in enumerate(captions.items()) if (place % 5 == 0) == (split == "test")}


def read_archive(path: Path, names: set[str]) -> dict[str, Picture]:
    pictures = {}
    with reading(path), tarfile.open(path) as archive:
        for member in archive:
            if member.name in names and (file := archive.extractfile(member)):
                content = np.frombuffer(file.read(), np.uint8)
                pictures[member.name] = np.asarray(cv2.imdecode(content, cv2.IMREAD_COLOR_RGB))
    return pictures


def read_rows(path: Path) -> list[dict[str, str]]:
    if not path.is_file():
        raise InputError("is missing; give --data the folder that holds heads, faces and captions", path)
    with reading(path), path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _most_varied(frames: list[Picture]) -> list[Picture]:
    """Farthest-point sampling, which stops early on a clip where little changes."""
    small = np.array([cv2.resize(frame, (24, 16), interpolation=cv2.INTER_AREA).ravel() for frame in frames], float)
    small = (small - small.mean(1, keepdims=True)) / (small.std(1, keepdims=True) + 10)
    chosen, distance = [len(frames) // 2], np.full(len(frames), np.inf)
    while len(chosen) < _CLIP_FRAMES:
        distance = np.minimum(distance, abs(small - small[chosen[-1]]).mean(1))
        if distance.max() < 0.12:
            break
        chosen.append(int(distance.argmax()))
    return [frames[index] for index in chosen]
