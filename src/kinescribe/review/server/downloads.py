"""What the page offers under Export."""

from contextlib import suppress
from pathlib import PurePath

from msgspec import Struct

from kinescribe.errors import KinescribeError
from kinescribe.export import Options, formats_for
from kinescribe.export.common.text import source_name
from kinescribe.export.common.timecode import Timecode
from kinescribe.review.opening.opened import Opened
from kinescribe.storage.files import path_as_text

PAGE = "page"
"""The page to share, among the names of the formats."""


class Download(Struct):
    name: str
    title: str
    file: str
    has_timecode: bool = False


class Downloads(Struct):
    files: list[Download]
    timecode_rate: str | None = None
    can_drop_frames: bool = False


def downloads_of(opened: Opened) -> Downloads:
    files = [
        Download(one.name, one.title, _file_name(opened, one.name, one.suffix), one.has_timecode)
        for one in formats_for(opened.description)
    ]
    offered = Downloads([*files, Download(PAGE, "Page to share", _file_name(opened, PAGE, ".html"))])
    with suppress(KinescribeError):  # exporting says what is wrong with the rate
        timecode = Timecode.of(opened.description, Options())
        offered.timecode_rate, offered.can_drop_frames = f"{timecode.fps:.5g}", timecode.drops
    return offered


def _file_name(opened: Opened, name: str, suffix: str) -> str:
    """A download's name. It includes the format, so that it never matches another download or a user's own file."""
    stem = PurePath(path_as_text(opened.kept_in.name)).stem
    file = f"{stem}.{'description' if suffix == f'.{name}' else name}{suffix}"
    is_source = file.casefold() == source_name(opened.description).casefold()
    return f"{file.removesuffix(suffix)}.export{suffix}" if is_source else file
