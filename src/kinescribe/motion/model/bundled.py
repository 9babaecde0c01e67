"""The bundled model's path, and the digest by which an index knows a model. Neither needs the model loaded."""

from os import PathLike
from pathlib import Path

from kinescribe.errors import reading
from kinescribe.storage.files import sha256_of

BUNDLED = Path(__file__).with_name("motion-2.model")
FOR_PICTURES = BUNDLED.with_name("picture-1.model")
GIST = BUNDLED.with_name("gist-1.npz")
"""The network for gists, which reads BUNDLED's encoder, and the gists of named examples."""
EARLIER = (BUNDLED.with_name("motion-1.model"),)
"""Models that were bundled before. An index that one of them made can be searched by example only with it."""
# Stored indexes know motion-1 by the second digest. Under another, `find --like` would skip their takes.
_KNOWN_AS = {"67ad5a578c65123a": "ffef86339982436e"}


def fingerprint(path: str | PathLike[str] | None) -> str:
    with reading(path or BUNDLED):
        digest = sha256_of(Path(path or BUNDLED))[:16]
    return _KNOWN_AS.get(digest, digest)
