"""Which model file is meant, without loading it."""

from os import PathLike
from pathlib import Path

from kinescribe.errors import reading
from kinescribe.files import sha256_of

BUNDLED = Path(__file__).with_name("motion-1.model")


def fingerprint(path: str | PathLike[str] | None) -> str:
    with reading(path or BUNDLED):
        return sha256_of(Path(path or BUNDLED))[:16]
