"""Finding the take or film that a saved description is of."""

import os
from pathlib import Path, PureWindowsPath

from kinescribe.description import Description
from kinescribe.errors import InputError, reading
from kinescribe.files import sha256_of


def find_source(
    description: Description, saved: Path | None = None, given: Path | None = None, may_be_given: bool = True
) -> Path:
    """`given`, or else the file where the description says, or one beside `saved` that has its name or `saved`'s.

    Only a file with the description's digest is taken, so a description from elsewhere can't point at any other.
    """
    if given:
        with reading(given):
            if sha256_of(given) != description.source.sha256:
                raise InputError("is not the file that was described; give that file, or describe this one")
        return given
    if not (named := description.source.path):
        raise InputError("is of an array, so there is no file to go with it; describe a file", saved)
    written, places = PureWindowsPath(named), [Path(named)]  # it takes either kind of slash
    if saved:
        # A relative path counts from where `describe` was run, which is often a folder above.
        above = [folder / written.as_posix() for folder in saved.absolute().parents]
        renamed = [saved.parent / (saved.stem + suffix) for suffix in (written.suffix, "")]
        places = [saved.parent / written.name, *above[:1], *places, *above, *renamed]
    files = [place for place in dict.fromkeys(map(os.path.abspath, places)) if os.path.isfile(place)]
    for file in map(Path, files):
        with reading(file):
            if sha256_of(file) == description.source.sha256:
                return file
    cause = "has changed since it was described" if files else "can't be found"
    fix = "put the described file beside it" + ", or give --source" * may_be_given
    raise InputError(f"is of {named}, which {cause}; {fix}", saved)
