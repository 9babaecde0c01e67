"""Reading a description that was saved as JSON."""

import hashlib
from os import PathLike
from pathlib import Path

import msgspec
from msgspec import Struct

from kinescribe.description import FORMAT, Description
from kinescribe.errors import InputError, reading
from kinescribe.storage.text_files import read_text


class _Versioned(Struct):
    format: int


def version_of(text: str) -> str:
    """A digest of JSON text that doesn't depend on its spacing."""
    return hashlib.sha256(msgspec.json.format(text, indent=-1).encode()).hexdigest()


def load(path: str | PathLike[str]) -> Description:
    """Read a description that was saved as JSON."""
    with reading(path):
        try:
            text = read_text(Path(path))
            stored = msgspec.json.decode(text, type=_Versioned).format
            if stored > FORMAT:
                raise InputError(f"is in format {stored}, and this release reads up to {FORMAT}; upgrade kinescribe")
            description = msgspec.json.decode(text, type=Description)
            description.version = version_of(text)
            return description
        except (msgspec.DecodeError, RecursionError) as error:
            fix = "mend that, or give a .json file that kinescribe saved"
            raise InputError(f"is not a description ({error}); {fix}") from error
