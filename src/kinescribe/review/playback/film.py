"""A film as the page plays it: the file itself where a browser would show it truly, and otherwise transcoded."""

from collections.abc import Iterable
from pathlib import Path
from statistics import median_low

from msgspec import Struct

from kinescribe.description import Description
from kinescribe.film.identity.portraits import portraits_at
from kinescribe.film.media.container import main_video, open_container
from kinescribe.film.media.frames import Film
from kinescribe.review.playback.transcode import Transcoder

_CONTAINERS = {"mov": "video/mp4", "matroska": "video/webm"}
_CODECS = {"h264", "vp8", "vp9", "av1", "aac", "mp3", "opus", "vorbis", "flac"}
_FACE_PIXELS = 128


class PlayedFilm(Struct, tag_field="kind", tag="film"):
    aspect: float
    plays_as_is: bool
    piece_seconds: float
    pieces: int
    piece_types: list[str]


def played_film(transcoder: Transcoder, plays_as_is: bool) -> PlayedFilm:
    return PlayedFilm(
        transcoder.film.aspect, plays_as_is, transcoder.piece_seconds, len(transcoder), transcoder.media_types
    )


def browser_type(film: Film) -> str | None:
    """The film's media type, or None if a browser might play it silent, rotated, or out of step with the boxes."""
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
    heads = [(one.id, median_low(one.boxes)) for one in description.tracks if one.id in ids and one.boxes]
    return {str(track): face for track, face in portraits_at(description, film, heads, _FACE_PIXELS)}
