"""The head classifier's training data: model-labelled heads in the caption clips, their tracks, and LFW."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track as shown

from kinescribe.film.identity.looks import LookEncoder, Looks, mean_look
from kinescribe.film.media.boxes import Boxes, Picture, areas, iou, shared_area
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film
from kinescribe.film.media.stills import Stills
from kinescribe.film.tracking.head_detector import HeadDetector
from kinescribe.film.tracking.scan import scan
from kinescribe.film.tracking.tracks import track_shots
from kinescribe.progress import silent
from kinescribe.training.film.data.pictures import ALIGNED_HEAD, read_archive, read_rows

_MIRRORED = {"left": "right", "right": "left"}


@dataclass
class Examples:
    looks: list[Looks] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    clips: list[str] = field(default_factory=list)
    shots: list[int] = field(default_factory=list)

    def add(self, looks: Looks, label: str, clip: str = "", shot: int = 0) -> None:
        self.looks.append(looks)
        self.labels += [label] * len(looks)
        self.clips += [clip] * len(looks)
        self.shots += [shot] * len(looks)


@dataclass
class ClassifierData:
    crops: Examples = field(default_factory=Examples)
    tracks: Examples = field(default_factory=Examples)
    faces: Examples = field(default_factory=Examples)
    """These three are labelled by person."""
    facings: Examples = field(default_factory=Examples)
    not_heads: Examples = field(default_factory=Examples)


def read_classifier_data(
    data: Path, detector: HeadDetector, every: int, scratch: Path, console: Console
) -> ClassifierData:
    """Uses one clip, and one photographed person, in `every`."""
    found, encoder = ClassifierData(), LookEncoder(None)
    labelled = read_rows(Path(__file__).with_name("clip_heads.csv"))
    clips = [(clip, list(rows)) for clip, rows in groupby(labelled, lambda row: row["clip"])]
    for clip, rows in shown(clips[::every], "encoding clips", console=console, transient=True):
        _add_clip(found, Film(data / f"captions/clips/{clip}.mp4"), rows, detector, encoder, Cache(clip, scratch))
    rows = [row for row in read_rows(data / "faces/labels.csv") if row["person_in_pairs"] == "0"]
    pictures = read_archive(data / "faces/lfw_subset.tar", {row["file"] for row in rows})
    people = [(person, list(files)) for person, files in groupby(rows, lambda row: row["person"])]
    for person, files in shown(people[::every], "encoding faces", console=console, transient=True):
        heads = [(pictures[row["file"]], np.array(ALIGNED_HEAD) / 96) for row in files[:4]]
        found.faces.add(encoder(heads, shoulders=False), person)
    return found


def _add_clip(
    found: ClassifierData,
    film: Film,
    rows: list[dict[str, str]],
    detector: HeadDetector,
    encoder: LookEncoder,
    cache: Cache,
) -> None:
    clip = rows[0]["clip"]
    pictures = {frame.time: frame.picture() for frame in film.frames()}
    times = list(pictures)
    scanned = scan(film, detector, Stills(film), cache, silent)
    tracks = track_shots(scanned, film.aspect)
    votes: list[Counter[str]] = [Counter() for _ in tracks]
    for row in rows:
        time = times[int(row["frame"])]
        picture = pictures[time]
        edges = np.array([float(row[edge]) for edge in ("left", "top", "right", "bottom")])
        box = edges / np.tile(picture.shape[1::-1], 2)
        look = encoder([(picture, box)])
        if row["facing"] == "no head":
            found.not_heads.add(look, "", clip)
        elif row["facing"] and not row["facing"].startswith("half"):
            found.facings.add(look, row["facing"], clip)
            mirrored = encoder([(picture[:, ::-1], abs(box[[2, 1, 0, 3]] - [1, 0, 1, 0]))], shoulders=False)
            found.facings.add(mirrored, _MIRRORED.get(row["facing"], row["facing"]), clip)
        if row["person"]:
            found.crops.add(look, clip + row["person"], clip)
            for track, count in zip(tracks, votes, strict=True):
                count[clip + row["person"]] += (iou(box, track.boxes[track.times == time]) > 0.5).sum()
    for track, count in zip(tracks, votes, strict=True):
        if len(named := list(+count)) == 1:
            looks = encoder([(pictures[time], box) for time, box in track.clearest()])
            found.crops.add(looks, named[0], clip)
            found.tracks.add(mean_look(looks), named[0], clip, track.shot)
    for sample in scanned.samples[:: max(len(scanned.samples) // 4, 1)]:
        heads = np.array(sample.heads).reshape(-1, 5)
        found.not_heads.add(encoder(_false_alarms(pictures[sample.time], heads, detector)), "", clip)


def _false_alarms(picture: Picture, heads: Boxes, detector: HeadDetector) -> list[tuple[Picture, Boxes]]:
    """What the detector takes for a head once the frame is on its side, away from the real heads."""
    turned = np.ascontiguousarray(picture.transpose(1, 0, 2))
    real = heads[:, [1, 0, 3, 2]]
    boxes = [
        box for box in detector(turned) if (shared_area(box, real) < 0.1 * np.minimum(areas(box), areas(real))).all()
    ]
    return [(turned, box) for box in boxes[:2]]
