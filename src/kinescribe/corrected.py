"""The descriptions that a person corrected, as data to learn from."""

from pathlib import Path
from typing import Literal, NamedTuple

from kinescribe.description import Description, load
from kinescribe.errors import reading
from kinescribe.source_file import find_source

NONE_CORRECTED = "holds no corrections; correct or confirm cues with `kinescribe view`, and save"


class Corrected(NamedTuple):
    path: Path
    description: Description
    source: Path


def descriptions_in(place: Path) -> list[Path]:
    """`place` itself, or those in and below it. Motion and labels come as JSON too, but lack these keys."""
    with reading(place):
        below = (path for path in place.rglob("*.[jJ][sS][oO][nN]") if not _is_hidden(path.relative_to(place)))
        files = sorted(filter(Path.is_file, below)) if place.is_dir() else [place]
    return [path for path in files if path.suffix.lower() == ".json" and _holds(path, b'"sha256"', b'"cues"')]


def corrected_in(place: Path, kind: Literal["motion", "film"]) -> tuple[list[Corrected], list[str]]:
    """With notes on the others. One that nobody corrected is a model's own output, which has nothing to teach it."""
    found, untouched, foreign = [], 0, 0
    for path in descriptions_in(place):
        description = load(path) if _holds(path, b'"edited"') else None
        if description is None or not description.is_corrected:
            untouched += 1
        elif description.source.kind != kind:
            foreign += 1
        else:
            found.append(Corrected(path, description, find_source(description, path, may_be_given=False)))
    other = "film" if kind == "motion" else "motion"
    counts = {"that nobody corrected": untouched, f"that are for `train {other}`": foreign}
    return found, [f"skipped descriptions {why}: {count:,}" for why, count in counts.items() if count]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _holds(path: Path, *keys: bytes) -> bool:
    with reading(path):
        content = path.read_bytes()
    return all(key in content for key in keys)
