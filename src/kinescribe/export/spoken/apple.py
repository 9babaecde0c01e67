"""The tag by which Apple's players know a track of audio description.

It is a `tagc` box in the track's `udta`, which FFmpeg doesn't write. FFmpeg does put the track's title there, so the
title is given room for the tag, and is cut back in the finished file. Nothing else in the file then moves.
"""

import mmap
from typing import BinaryIO


def _box(kind: bytes, content: bytes) -> bytes:
    return (8 + len(content)).to_bytes(4) + kind + content


_TAG = _box(b"tagc", b"public.accessibility.describes-video")  # with a closing zero, Apple's players ignore it


def with_room_for_tag(title: str) -> str:
    return title + " " * len(_TAG)


def add_tags(file: BinaryIO, titles: list[str]) -> None:
    """Tag the tracks of a finished MP4 or MOV that were given these titles."""
    with mmap.mmap(file.fileno(), 0) as content:
        for title in titles:
            written = _box(b"name", title.encode())
            if (at := content.find(written)) >= 0:
                content[at : at + len(written)] = _box(b"name", title.encode()[: -len(_TAG)]) + _TAG
        content.flush()
