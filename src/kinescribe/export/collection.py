"""One file for many descriptions: those of a library, or of a file of several clips."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from kinescribe.description import Description
from kinescribe.errors import OutputError
from kinescribe.export.common.options import Options
from kinescribe.export.writers.blender import to_blender
from kinescribe.export.writers.table import MOTION_COLUMNS, as_csv, motion_cells

_HEADER = ["path", "clip", "tags", "seconds", "loops", "root_motion", "start", "end", "text", *MOTION_COLUMNS]


class Listed(msgspec.Struct):
    path: str
    clip: str | None
    tags: list[str]
    description: Description


def written(clips: Sequence[Listed], output: Path) -> bytes:
    """The clips in the format that the output's extension names."""
    match output.suffix.lower():
        case ".json":
            return msgspec.json.encode(clips) + b"\n"
        case ".csv":
            return as_csv([_HEADER, *(row for clip in clips for row in _rows(clip))]).encode()
        case ".py":
            return to_blender(clips[0].description, Options(), [one.description for one in clips[1:]]).encode()
    raise OutputError("can't hold several clips; end its name with .csv or .json", output)


def _rows(clip: Listed) -> Iterable[list[object]]:
    """A row for each cue, or one for a clip that has none."""
    description = clip.description
    animation = description.people[0].animation if description.people else None
    facts = [animation.loops, animation.root_motion] if animation else [None, None]
    own = [
        clip.path,
        clip.clip,
        ", ".join(clip.tags),
        description.source.duration,
        *(("no", "yes")[one] if isinstance(one, bool) else None for one in facts),
    ]
    cues: list[list[object]] = [[cue.start, cue.end, cue.text, *motion_cells(cue)] for cue in description.cues]
    return [[*own, *cells] for cells in cues or [[None] * (3 + len(MOTION_COLUMNS))]]
