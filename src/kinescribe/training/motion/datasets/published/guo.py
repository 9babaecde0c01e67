"""HumanML3D and the augmented KIT-ML, as Guo et al. (2022) lay them out: arrays, texts and lists of each split."""

import math
import os
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, reading
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.cutting import SHORTEST_SECONDS, cut, seconds_of
from kinescribe.motion.kinematics.joints import JOINTS, Array
from kinescribe.motion.kinematics.take import Take, even_times
from kinescribe.motion.readers.points.arrays import FEATURE_LAYOUTS, PUBLISHED_FPS, joints_of_features
from kinescribe.motion.readers.points.layouts import LAYOUTS
from kinescribe.motion.readers.points.numpy_file import StoredArray, numpy_errors
from kinescribe.progress import Progress
from kinescribe.storage.text_files import read_text
from kinescribe.training.motion.datasets.common.example import Example, Skips
from kinescribe.training.motion.datasets.published.known_axes import body_in_known_axes
from kinescribe.training.motion.labels.splits import Split

_ARRAYS = ("new_joints", "new_joint_vecs")
# The held-out lists come first, so that a take listed twice is never trained on.
_LISTS: dict[Split, str] = {"test": "test.txt", "validation": "val.txt", "train": "train.txt"}
_AXES = {"humanml3d": np.eye(3), "kit": np.diag([-1.0, 1, 1])}  # KIT-ML's joints are a mirror image of their names
_WHOLE = (0.0, math.inf)
_FILES_TRIED = 20


def is_set(folder: Path) -> bool:
    return any(os.path.isdir(folder / name) for name in _ARRAYS) and any(folder.glob("texts*"))


def layout_of(folder: Path) -> str:
    """HumanML3D's layout or KIT-ML's, by the shape of the first readable array."""
    for name in _ARRAYS:
        for path in islice((folder / name).glob("*.npy"), _FILES_TRIED):
            try:
                if layout := _layout(_load(path)):
                    return layout
            except InputError:
                continue
    raise InputError(
        f"has no array of HumanML3D's or KIT-ML's shape in {' or '.join(_ARRAYS)}; "
        "fill one of them as the data set's instructions say",
        folder,
    )


def read(folder: Path, splits: Collection[Split], progress: Progress) -> tuple[list[Example], list[str]]:
    if not (folder / "texts").is_dir():
        raise InputError("has no folder texts; unpack the archive of that name there", folder)
    layout, skips, examples = layout_of(folder), Skips(), list[Example]()
    listed, notes = _listed(folder)
    wanted = [(name, split) for name, split in sorted(listed.items()) if split in splits]
    for done, (name, split) in enumerate(wanted, 1):
        try:
            if (stretches := _stretches(folder, name, skips)) and (body := _body(folder, name, layout, skips)):
                examples += _examples(Example(name, body, [], split), stretches, skips)
        except InputError:
            skips.add("takes whose files are damaged", name)
        progress("reading takes", done, len(wanted))
    skips.check_some_left(examples)
    return examples, [*notes, *skips.notes()]


def _listed(folder: Path) -> tuple[dict[str, Split], list[str]]:
    """Each take's split, and notes. A mirrored copy is on the side of its original."""
    listed: dict[str, Split] = {}
    sides: dict[str, Split] = {}
    notes, moved = ["split as published"], set()
    for split, file in _LISTS.items():
        if not (path := folder / file).is_file():
            notes.append(f"there is no {file}, so no {split} split")
            continue
        with reading(path):
            names = read_text(path).split()
        for name in names:
            listed[name] = sides.setdefault(name.removeprefix("M"), split)
            if listed[name] != split:
                moved.add(name)
    if not listed:
        raise InputError("lists no takes in train.txt, val.txt or test.txt; copy those from the data set", folder)
    if moved:
        notes.append(f"held out takes that are listed, or whose mirrored copy is, in two splits: {len(moved):,}")
    return listed, notes


def _stretches(folder: Path, name: str, skips: Skips) -> dict[tuple[float, float], list[str]]:
    """A take's sentences by their seconds, from lines of `sentence#tokens#from#to`."""
    stretches: dict[tuple[float, float], list[str]] = {}
    path = folder / "texts" / f"{name}.txt"
    with reading(path):
        text = read_text(path) if path.is_file() else ""
    for line in text.splitlines():
        fields = line.split("#")
        # A "#" in the sentence is among its tokens too.
        sentence = " ".join("#".join(fields[: max(len(fields) // 2 - 1, 1)]).split())
        try:
            start, end = (float(time.strip() or 0) for time in (fields[-2:] if len(fields) > 3 else ("", "")))
        except ValueError:
            skips.add("sentences whose times aren't numbers", name)
            continue
        if sentence:  # NaN, like 0, is no time
            stretches.setdefault((start if start > 0 else 0.0, end if end > 0 else math.inf), []).append(sentence)
    if not stretches:
        skips.add("listed takes with no sentence", name)
    return stretches


def _load(path: Path) -> Array:
    with reading(path), path.open("rb") as file, numpy_errors():
        return StoredArray(file, path.stat().st_size).load()


def _layout(values: Array) -> str | None:
    if values.ndim == 2:
        return FEATURE_LAYOUTS.get(values.shape[1])
    return next((layout for layout in _AXES if values.shape[1:] == (len(LAYOUTS[layout]), 3)), None)


@np.errstate(all="ignore")
def _body(folder: Path, name: str, layout: str, skips: Skips) -> Body | None:
    path = next((path for kind in _ARRAYS if (path := folder / kind / f"{name}.npy").is_file()), None)
    if path is None:
        skips.add("listed takes with no motion", name)
        return None
    values = _load(path)
    if _layout(values) != layout or len(values) < 2:
        skips.add("takes of one frame, or of another shape", name)
        return None
    joints = joints_of_features(values.astype(float)) if values.ndim == 2 else values
    names, fps = LAYOUTS[layout], PUBLISHED_FPS[layout]
    take = Take(
        names,
        parents=[-1] * len(names),
        times=even_times(len(joints), fps),
        fps=fps,
        locate=lambda wanted, frames: joints[frames[:, None], list(wanted)].astype(float),
        roles={joint: names.index(joint) for joint in JOINTS},
    )
    body = body_in_known_axes(take, _AXES[layout]) if np.isfinite(values).all() else None
    if body is None:
        skips.add("takes with missing values (NaN)", name)
    return body


def _examples(take: Example, stretches: dict[tuple[float, float], list[str]], skips: Skips) -> Iterator[Example]:
    for (start, end), sentences in stretches.items():
        if (start, end) == _WHOLE:
            yield Example(take.name, take.body, sentences, take.split)
        elif min(end, seconds_of(take.body)) - start < SHORTEST_SECONDS:
            skips.add("sentences timed outside their take", take.name)
        else:
            yield Example(f"{take.name}@{start:g}-{end:g}", cut(take.body, start, end), sentences, take.split)
