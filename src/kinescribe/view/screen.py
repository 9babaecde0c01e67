"""A film as the page plays it: the file itself where a browser would show it truly, and otherwise a reel."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from kinescribe.description import Description
from kinescribe.film.container import main_video, open_container
from kinescribe.film.frames import Film
from kinescribe.film.portraits import portraits_at
from kinescribe.view.reel import Reel

_CONTAINERS = {"mov": "video/mp4", "matroska": "video/webm"}
_CODECS = {"h264", "vp8", "vp9", "av1", "aac", "mp3", "opus", "vorbis", "flac"}
_FACE_PIXELS = 128


class Screen(Struct, tag_field="kind", tag="film"):
    aspect: float
    plays_as_is: bool
    piece_seconds: float
    pieces: int
    piece_types: list[str]


def screen_of(reel: Reel, plays_as_is: bool) -> Screen:
    return Screen(reel.film.aspect, plays_as_is, reel.piece_seconds, len(reel), reel.media_types)


def browser_type(film: Film) -> str | None:
    """None if a browser might play it with no sound, turned another way, or on another clock than the boxes'."""
    if (film.transposed, film.across, film.down) != (False, 1, 1) or abs(film.origin) > 0.5 / film.fps:
        return None
    with open_container(film.path) as container:
        streams = [main_video(container), *container.streams.audio]
        codecs = {stream.codec_context.codec.canonical_name if stream.codec_context else None for stream in streams}
        is_plain = codecs <= _CODECS and len(container.streams.video) == 1
        return _CONTAINERS.get(container.format.name.split(",")[0]) if is_plain else None


def faces(description: Description, film: Path, wanted: Iterable[str]) -> dict[str, bytes]:
    """A small JPEG from the middle of each wanted track."""
    ids = set(wanted)
    heads = [(one.id, one.boxes[len(one.boxes) // 2]) for one in description.tracks if one.id in ids and one.boxes]
    return {str(track): face for track, face in portraits_at(description, film, heads, _FACE_PIXELS)}
