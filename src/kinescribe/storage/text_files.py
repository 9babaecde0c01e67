"""Reading users' text files, in whichever encoding they were saved."""

from pathlib import Path
from typing import TextIO

_OPENING_BYTES = 200_000


def read_text(path: Path) -> str:
    return decoded(path.read_bytes())


def decoded(content: bytes) -> str:
    """Decode text in its detected encoding, with every line end as a line feed."""
    return content.decode(_encoding_of(content), "replace").replace("\r\n", "\n").replace("\r", "\n")


def open_text(path: Path, newline: str | None = None) -> TextIO:
    """Open a text file in its detected encoding, for one that may be too large to read at once."""
    return path.open(encoding=encoding_of(path), errors="replace", newline=newline)


def encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        return _encoding_of(file.read(_OPENING_BYTES))


def _encoding_of(content: bytes) -> str:
    if content.isascii() and b"\0" not in content:  # chardet takes longer to start than a short take to describe
        return "utf-8"
    import chardet

    found = chardet.detect(
        content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content), prefer_superset=True
    )
    return found["encoding"] or "utf-8"
