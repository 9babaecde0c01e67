"""KIT-ML's original release (Plappert et al. 2016): MMM files, each beside its sentences and its source."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

import msgspec
import numpy as np

from kinescribe.errors import InputError, reading
from kinescribe.motion.readers import read_takes
from kinescribe.motion.readers.skeletons import mmm
from kinescribe.progress import Progress
from kinescribe.training.motion.datasets.common.example import Example, Skips
from kinescribe.training.motion.datasets.common.splitting import draw_splits
from kinescribe.training.motion.datasets.published.known_axes import body_in_known_axes
from kinescribe.training.motion.labels.splits import Split

LONGEST_SECONDS = 30  # the limit in the paper's released code
SHARES: dict[Split, float] = {"validation": 0.09, "test": 0.1}  # Table 1: 262 and 291 of 2,928

_MOTION, _SENTENCES, _META = "_mmm.xml", "_annotations.json", "_meta.json"
_AXES = np.array([[-1.0, 0, 0], [0, 0, 1], [0, 1, 0]])
_DAMAGED = "files that are missing or damaged"


class _Database(msgspec.Struct):
    identifier: str
    motion_id: int | str


class _Source(msgspec.Struct):
    database: _Database


class _Meta(msgspec.Struct):
    source: _Source


def is_set(folder: Path) -> bool:
    return any(folder.glob(f"*{_MOTION}")) and any(folder.glob(f"*{_SENTENCES}"))


def read(folder: Path, splits: Collection[Split], seed: int, progress: Progress) -> tuple[list[Example], list[str]]:
    skips, sentences, groups = Skips(), dict[str, list[str]](), dict[str, str]()
    files = [path.name for ending in (_MOTION, _SENTENCES) for path in folder.glob(f"[!.]*{ending}")]
    for name in sorted({file.rpartition("_")[0] for file in files}):
        try:
            if written := _sentences(folder / f"{name}{_SENTENCES}"):
                sentences[name], groups[name] = written, _performer(folder, name)
            else:
                skips.add("motions with no sentence", name)
        except InputError as error:
            skips.add(_DAMAGED, Path(error.path or name).name)
    if not groups:
        skips.check_some_left([])
    drawn = draw_splits(Counter(groups.values()), SHARES, seed, most_held_out=0.4)
    wanted = [name for name, group in groups.items() if drawn[group] in splits]
    examples = []
    for done, name in enumerate(wanted, 1):
        try:
            with reading(folder):
                take = read_takes(folder / f"{name}{_MOTION}")[0]
        except InputError:
            skips.add(_DAMAGED, f"{name}{_MOTION}")
        else:
            if take.duration > LONGEST_SECONDS - 1e-6:
                skips.add(f"motions of {LONGEST_SECONDS} s or more", name)
            elif body := body_in_known_axes(take, _AXES):
                examples.append(Example(name, body, sentences[name], drawn[groups[name]]))
            else:
                skips.add("motions with missing values (NaN)", name)
        progress("reading takes", done, len(wanted))
    if wanted:
        skips.check_some_left(examples)
    return examples, [f"split by performer, with seed {seed}", *skips.notes()]


def _sentences(path: Path) -> list[str]:
    with reading(path):
        try:
            written = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=list[str])
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError("is not a list of sentences; unpack it again") from error
    # The release holds an advertisement.
    return [" ".join(text.split()) for text in written if text.strip() and "http://" not in text]


def _performer(folder: Path, name: str) -> str:
    """The take's performer, or else its recording session, or else the take itself."""
    try:
        source = msgspec.json.decode((folder / f"{name}{_META}").read_bytes(), type=_Meta).source.database
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        source = _Database("motion", name)
    with reading(path := folder / f"{name}{_MOTION}"):
        subject = mmm.first_performer(path) or ""
    # For CMU's takes, `motion_id` is CMU's subject. KIT's own are named in the MMM file.
    if source.identifier != "cmu" and re.fullmatch(r"subject_id_\d+", subject):
        return subject
    return f"{source.identifier} {source.motion_id}"
