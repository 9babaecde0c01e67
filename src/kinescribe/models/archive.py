"""A trained model's file: a zip of its settings, as JSON, and its graphs or weights."""

import io
import zipfile
import zlib
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike

import msgspec

from kinescribe.errors import ModelError, reading

SETTINGS = "settings.json"
_MOST_BYTES = 500_000_000
# A flipped bit can make a member seem encrypted, or packed by an unknown method.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ValueError, msgspec.DecodeError)


class _Header(msgspec.Struct):
    format: int
    kind: str = "motion"


def write_archive(settings: msgspec.Struct, members: Mapping[str, bytes], compressed: Container[str] = ()) -> bytes:
    """A model file's bytes. It holds no dates, so the same model always gives the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in {SETTINGS: msgspec.json.encode(settings), **members}.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED if name in compressed else None)
    return content.getvalue()


@contextmanager
def open_archive(
    path: str | PathLike[str], kind: str, newest: int, *errors: type[Exception]
) -> Iterator[tuple[zipfile.ZipFile, int]]:
    """The file and its format, if it is a "motion" or "film" model in a format up to `newest`.

    A member that is missing, or that the caller fails to decode, is reported as damage to the file. So are `errors`.
    """
    fix = f"give a file that `kinescribe train {kind}` wrote"
    damage: tuple[type[Exception], ...] = (*_DAMAGE, *errors)
    with reading(path):
        try:
            with zipfile.ZipFile(path) as archive:
                if any(member.file_size > _MOST_BYTES for member in archive.infolist()):
                    raise ModelError(f"unpacks to over {_MOST_BYTES // 10**6} MB; {fix}")
                header = msgspec.json.decode(archive.read(SETTINGS), type=_Header)
                if header.kind != kind:
                    raise ModelError(f"is not a model for {kind}; {fix}")
                if header.format > newest:
                    raise ModelError(f"is in a newer model format ({header.format}); upgrade kinescribe")
                yield archive, header.format
        except damage as error:
            raise ModelError(f"is damaged or not a model; {fix}") from error
