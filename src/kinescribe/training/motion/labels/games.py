"""Game animation: its clips, what each shows, and the label of each frame.

A set's folder holds flat archives and a labels.csv, whose columns are `file`, `archive`, `clip`, `source`, `repo` and
the publisher's `label`. A table here maps each `source` and `label` to the vocabulary. It is model-labelled, from the
names and, where they leave doubt, from drawings. Its other columns are:

- `actions`: what the clip shows, or several between bars where its name allows each. `other` has no name yet.
- `with`: what is true of it too, such as how the arms are held during a run.
- `direction`: a gait's.
"""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, reading
from kinescribe.motion.actions import NO_GESTURE, OTHER, POSTURE_NAMES, STAND, definition_of
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.skeletons import Skeletons
from kinescribe.motion.kinematics.features import bones
from kinescribe.motion.kinematics.geometry import unit
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers import read_takes
from kinescribe.storage.text_files import open_text
from kinescribe.training.motion.labels.activity import away_from_ends
from kinescribe.training.motion.labels.label_sets import ARMS, BODY, TRACKS, allowed, track_of
from kinescribe.training.motion.labels.sources import unpacked

TABLE = Path(__file__).with_name("game_labels.csv")
_PLAIN = (STAND, NO_GESTURE)
_AT_REST = (POSTURE_NAMES, (NO_GESTURE, "guard", "hold weapon", "aim"))
_NAMELESS = ((OTHER, *POSTURE_NAMES), (OTHER, "gesture", *_AT_REST[ARMS]))


@dataclass(frozen=True)
class GameClip:
    source: str
    repository: str
    label: str
    actions: tuple[str, ...]
    also: tuple[str, ...]
    direction: str
    body: Body


def read_games(folder: Path, table: Path = TABLE) -> Iterator[GameClip]:
    if not (folder / "labels.csv").is_file():
        raise InputError(f"has no {folder.name}/labels.csv; give the folder of motion sets with --data", folder.parent)
    meanings = {(row["source"], row["label"]): row for row in _rows(table)}
    files: dict[str, dict[str, list[dict[str, str]]]] = {}
    for row in _rows(folder / "labels.csv"):
        if (row["source"], row["label"]) in meanings:
            files.setdefault(row["archive"], {}).setdefault(row["file"], []).append(row)
    for archive, rows in sorted(files.items()):
        for path in unpacked(folder / archive, set(rows)):
            with reading(folder / archive / path.name):
                takes = read_takes(path, None)
                skeletons = Skeletons(takes, {})
                for row in rows[path.name]:
                    performer, *_ = skeletons.performers_in([one for one in takes if (one.clip or "") == row["clip"]])[
                        0
                    ]
                    meaning = meanings[row["source"], row["label"]]
                    actions, also = (tuple(filter(None, meaning[name].split("|"))) for name in ("actions", "with"))
                    named = row["source"], row["repo"], row["label"]
                    yield GameClip(*named, actions, also, meaning["direction"], performer.body)


def _rows(path: Path) -> list[dict[str, str]]:
    with open_text(path, newline="") as file:
        return list(csv.DictReader(file))


def acting_frames(clip: GameClip) -> tuple[int, int]:
    """All of a pose or a gait, and otherwise the frames between the first pose and the last."""
    positions, known = clip.body.positions, definition_of(clip.actions[0])
    if known.held or known.family in ("posture", "gait") or len(positions) < 20:
        return 0, len(positions)
    start, stop = away_from_ends(unit(bones(positions)))
    return (start, stop) if stop - start >= 6 and not known.needs_face else (0, len(positions))


def game_labels(clip: GameClip) -> Array:
    frames, main = len(clip.body.positions), track_of(clip.actions[0])
    if clip.actions == (OTHER,):
        return np.tile([allowed(track, *_NAMELESS[track]) for track in (BODY, ARMS)], (frames, 1))
    labels = np.empty((frames, 2), object)
    for track in (BODY, ARMS):
        shown, also = ([name for name in names if name in TRACKS[track]] for names in (clip.actions, clip.also))
        if track == main:
            labels[:, track] = allowed(track, *shown, *also, *_AT_REST[track])
            labels[slice(*acting_frames(clip)), track] = allowed(track, *shown)
        else:
            is_sure = bool(also and clip.direction)  # a gait's arms are listed only if they are known
            labels[:, track] = allowed(track, *shown, *also, *[_PLAIN[track]] * (not is_sure))
    return labels
