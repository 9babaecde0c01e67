"""Finding the take or film that a saved description is of."""

import os
from pathlib import Path, PureWindowsPath

from kinescribe.description import Description
from kinescribe.errors import InputError, reading
from kinescribe.files import sha256_of


def find_source(description: Description, saved: Path | None = None, given: Path | None = None) -> Path:
    """`given`, or else the file where the description says, or one of that name beside `saved`.

    Only a file with the description's digest is taken, so a description from elsewhere can't point at any other.
    """
    if given:
        with reading(given):
            if sha256_of(given) != description.source.sha256:
                raise InputError("is not the file that was described; give that file, or describe this one")
        return given
    if not (named := description.source.path):
        raise InputError("is of an array, so there is no file to go with it; describe a file", saved)
    name = PureWindowsPath(named).name  # it takes either kind of slash
    places = [*([saved.parent / name, saved.parent / named] if saved else []), Path(named)]
    files = [place for place in dict.fromkeys(map(os.path.abspath, places)) if os.path.isfile(place)]
    for file in map(Path, files):
        with reading(file):
            if sha256_of(file) == description.source.sha256:
                return file
    cause = "has changed since it was described" if files else "can't be found"
    raise InputError(f"is of {named}, which {cause}; put the described file beside it, or give --source", saved)
