"""The split of each row of the user's own data."""

import math
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from kinescribe.errors import InputError, some_of
from kinescribe.training.motion.datasets.common.splitting import draw_splits
from kinescribe.training.motion.datasets.own.row import Row
from kinescribe.training.motion.labels.splits import Split

_SCENES = (".fbx", ".glb", ".gltf")
# From so many takes on: the shares of validation and test, and the most that whole performers may take from training.
_HELD_OUT: list[tuple[int, dict[Split, float], float]] = [
    (50, {"validation": 0.1, "test": 0.1}, 0.4),
    (20, {"validation": 0.1, "test": 0.1}, 0.25),
    (10, {"validation": 0.1}, 0.15),
    (0, {}, 0),
]


def with_splits(rows: list[Row], folder: Path, seed: int) -> tuple[list[Row], list[str]]:
    """The rows, each with a split, and notes. An empty performer or split is that of the take's other rows."""
    takes: dict[str, list[Row]] = {}
    for row in rows:
        takes.setdefault(name_of(row, folder), []).append(row)
    takes = {name: _filled(own) for name, own in takes.items()}
    if any(row.split for row in rows):
        return _as_written(takes)
    groups = _groups(takes)
    shares, most = next((shares, most) for least, shares, most in _HELD_OUT if len(takes) >= least)
    splits = draw_splits(Counter(groups.values()), shares, seed, most)
    unit = "performer" if any(row.performer for row in rows) else "take"
    notes = [f"split by {unit}, with seed {seed}"]
    if empty := [split for split in ("validation", "test") if split not in splits.values()]:
        cause = f"too few {unit if shares.keys() >= set(empty) else 'take'}s to hold any out for {' or '.join(empty)}"
        notes.append(cause + "; a split column chooses some" * any(row.review is None for row in rows))
    return [replace(row, split=splits[groups[name]]) for name, own in takes.items() for row in own], notes


def name_of(row: Row, folder: Path) -> str:
    """The take's name, the same wherever the folder lies."""
    file = row.file.relative_to(folder) if row.file.is_relative_to(folder) else row.file
    has_clips = row.clip and file.suffix.lower() in _SCENES  # beside a plain take, a clip is only the user's label
    return f"{file.as_posix()}#{str(row.clip).casefold()}" if has_clips else file.as_posix()


def _filled(rows: list[Row]) -> list[Row]:
    performers = {row.performer.casefold(): row.performer for row in rows if row.performer}
    splits = {row.split for row in rows if row.split}
    if len(performers) == 1:
        rows = [replace(row, performer=next(iter(performers.values()))) for row in rows]
    return [replace(row, split=next(iter(splits))) for row in rows] if len(splits) == 1 else rows


def _as_written(takes: dict[str, list[Row]]) -> tuple[list[Row], list[str]]:
    rows, sides = [], dict[str, set[Split | None]]()
    for own in takes.values():
        own = [replace(row, split=row.split or "train") for row in own]
        rows += own
        if len({row.split for row in own}) > 1:
            _check_apart(own)
    for row in rows:
        if row.performer:
            sides.setdefault(row.performer.casefold(), set()).add(row.split)
    shared = [name for name, splits in sides.items() if len(splits) > 1]
    notes = [f"performers in more than one split, which flatters scores: {some_of(shared)}"] if shared else []
    return rows, ["split as the table says", *notes]


def _check_apart(rows: list[Row]) -> None:
    for one, other in combinations(rows, 2):
        shared = min(one.end or math.inf, other.end or math.inf) - max(one.start or 0, other.start or 0)
        if shared > 0 and one.split != other.split:
            raise InputError(
                f"{one.place} and {other.place} put the same motion in {one.split} and in {other.split}; choose one"
            )


def _groups(takes: dict[str, list[Row]]) -> dict[str, str]:
    """Each take's group: its performer and all who share a take with them, or else itself."""
    casts = {name: {row.performer.casefold() for row in own if row.performer} for name, own in takes.items()}
    company: dict[str, set[str]] = {}
    for cast in casts.values():
        everyone = cast.union(*(company.get(performer, ()) for performer in cast))
        company |= dict.fromkeys(everyone, everyone)
    return {name: f"performer {min(company[min(cast)])}" if cast else name for name, cast in casts.items()}
