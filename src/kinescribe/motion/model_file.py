"""Which model file is meant, without loading it."""

from os import PathLike
from pathlib import Path

from kinescribe.errors import reading
from kinescribe.files import sha256_of

BUNDLED = Path(__file__).with_name("motion-1.model")
# Stored indexes know the bundled weights by the second digest. Under another, `find --like` would skip their takes.
_KNOWN_AS = {"67ad5a578c65123a": "ffef86339982436e"}


def fingerprint(path: str | PathLike[str] | None) -> str:
    with reading(path or BUNDLED):
        digest = sha256_of(Path(path or BUNDLED))[:16]
    return _KNOWN_AS.get(digest, digest)
