"""Finding the take or film that a saved description is of."""

import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from kinescribe.description import Description
from kinescribe.errors import InputError, reading
from kinescribe.storage.files import sha256_of
from kinescribe.storage.folders import numbered_files


def find_source(
    description: Description, saved: Path | None = None, given: Path | None = None, may_be_given: bool = True
) -> Path:
    """The described file: `given`, or else one at its stored path or beside the description's own file, `saved`.

    Only a file with the description's digest is taken, so a description from elsewhere can't point at any other.
    """
    if given:
        with reading(given):
            if sha256_of(given) != description.source.sha256:
                raise InputError(f"is not the file that was described; give that file, or {_later(description)}")
        return given
    if not (named := description.source.path):
        raise InputError("is of an array, so there is no file to go with it; describe a file", saved)
    own = saved and Path(os.path.abspath(saved))
    files = [place for place in places_of(description, saved) if place != own and _may_be_source(place)]
    for file in files:
        with reading(file):
            if sha256_of(file) == description.source.sha256:
                return file
    if files:
        cause = f"has changed since it was described; put the described file beside it, or {_later(description)}"
    else:
        cause = "can't be found; put the described file beside it" + ", or give --source" * may_be_given
    raise InputError(f"is of {named}, which {cause}", saved)


def _may_be_source(place: Path) -> bool:
    """Whether it is a file, or a folder of keypoints."""
    with suppress(OSError):
        return place.is_file() or (place.is_dir() and bool(numbered_files(place)))
    return False


def _later(description: Description) -> str:
    if description.holds_work:
        return "take the corrections to a later version with `kinescribe view --carry-over`"
    return "describe the new one"


def places_of(description: Description, saved: Path | None) -> list[Path]:
    """The paths at which a description's source may be, the likeliest first."""
    if not (named := description.source.path):
        return []
    written, places = PureWindowsPath(named), [Path(named)]  # it takes either kind of slash
    if saved:
        # A relative path counts from where `describe` was run, which is often a folder above.
        above = [folder / written.as_posix() for folder in saved.absolute().parents]
        renamed = [saved.parent / (saved.stem + suffix) for suffix in (written.suffix, "")]
        places = [saved.parent / written.name, *above[:1], *places, *above, *renamed]
    return [*map(Path, dict.fromkeys(map(os.path.abspath, places)))]
