"""Which of a film's tracks an output container can hold, and adding copies of them to it."""

import io
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer
from av.stream import Disposition, Stream

from kinescribe.errors import OutputError
from kinescribe.export.formats import FILM_FORMATS
from kinescribe.film.media.container import main_video, open_container, packets

_KINDS = {"video": "picture", "audio": "sound", "subtitle": "subtitles"}
_EXTRAS = {"attachment": "matroska", "video": "mp4"}
"""The one container for fonts, and for a cover picture."""


class Tracks:
    """Which streams are copied, encoded again or lost. A container is refused if another would keep more."""

    def __init__(self, source: InputContainer, output: Path, may_hold: bool) -> None:
        self.source, self.format = source, FILM_FORMATS[output.suffix.lower()]
        self._kept = {name: [one for one in source.streams if _fits(one, name)] for name in {*FILM_FORMATS.values()}}
        self._check_choice(output, may_hold)
        self.copied = self._kept[self.format]
        rest = [stream for stream in source.streams if stream not in self.copied and not _is_remade(stream)]
        self.encoded = [one for one in rest if isinstance(one, av.AudioStream) and one.codec_context and one.channels]
        self.lost = [f"{_named(one)} in track {one.index + 1}" for one in rest if one not in self.encoded]
        self.lost += _framing_lost(source, self.format)

    def encode_all_sound(self) -> None:
        """Encode every sound track again. Holds need this, since silence can't be put into compressed sound."""
        self.encoded += [stream for stream in self.copied if isinstance(stream, av.AudioStream)]
        self.copied = [stream for stream in self.copied if stream not in self.encoded]

    def _check_choice(self, output: Path, may_hold: bool) -> None:
        picture = main_video(self.source)
        needed = [one for one in self.source.streams if is_programme(one) and not (may_hold and one.type == "audio")]

        def lost(format: str) -> list[str]:
            missing = [_named(stream) for stream in needed if stream not in self._kept[format]]
            return missing + _framing_lost(self.source, format)

        def cost(format: str) -> tuple[bool, int]:
            return picture not in self._kept[format], len(lost(format))

        own = Path(self.source.name).suffix.lower()
        best = min(FILM_FORMATS, key=lambda suffix: (cost(FILM_FORMATS[suffix]), suffix != own))
        if picture not in self._kept[FILM_FORMATS[best]]:
            raise OutputError(f"can't hold the film's {_named(picture)}; write a .wav, or convert the film", output)
        if cost(FILM_FORMATS[best]) < cost(self.format):
            named = " or ".join(dict.fromkeys(lost(self.format)))
            raise OutputError(f"can't hold the film's {named}; end the name with {best}", output)


def is_programme(stream: Stream) -> bool:
    return stream.type in _KINDS and not stream.disposition & Disposition.attached_pic


def add_like(output: OutputContainer, stream: Stream) -> Stream:
    copy = output.add_stream_from_template(stream, opaque=True)
    copy.metadata.update(stream.metadata)
    copy.disposition = stream.disposition
    if isinstance(stream, av.VideoStream) and isinstance(copy, av.VideoStream) and is_programme(stream):
        if stream.sample_aspect_ratio:
            copy.codec_context.sample_aspect_ratio = stream.sample_aspect_ratio
        # Apple's players refuse HEVC without its tag, and ProRes says only there which kind it is.
        tag = stream.codec_context.codec_tag
        if stream.codec_context.name == "prores" or (tag in ("hvc1", "dvh1") and output.format.name != "matroska"):
            copy.codec_context.codec_tag = tag
    return copy


def _fits(stream: Stream, format: str) -> bool:
    """Whether a container can hold the stream. It is tried, since FFmpeg's own lists are incomplete."""
    if not is_programme(stream) and format != _EXTRAS.get(stream.type):
        return False
    try:
        with av.open(io.BytesIO(), "w", format) as trial:
            copy = add_like(trial, stream)
            trial.start_encoding()
            if stream.type == "audio" and (packet := _first_packet(stream)):  # MP4 looks at a track when it's closed
                packet.stream, packet.pts, packet.dts = copy, 0, 0
                trial.mux(packet)
    except (av.FFmpegError, ValueError):
        return False
    return True


def _framing_lost(source: InputContainer, format: str) -> list[str]:
    """The aspect ratio or trimmed start that a Matroska copy would lose, since PyAV can't write them there."""
    if format != "matroska":
        return []
    picture = main_video(source)
    shown, coded = (float(one.sample_aspect_ratio or 1) for one in (picture, picture.codec_context))
    is_trimmed = (packet := _first_packet(picture)) is not None and packet.is_discard
    return ["aspect ratio"] * (abs(shown - coded) > 0.01) + ["trimmed start"] * is_trimmed


def _first_packet(stream: Stream) -> av.Packet | None:
    with open_container(Path(stream.container.name)) as container:
        return next(packets(container, container.streams[stream.index], 0), None)


def _is_remade(stream: Stream) -> bool:
    """Whether it is a QuickTime track of timecode or chapters, which is written anew from the metadata."""
    if stream.type != "data":
        return False
    return "timecode" in stream.metadata or (stream.name == "bin_data" and bool(stream.container.chapters()))


def _named(stream: Stream) -> str:
    if not is_programme(stream):
        return "cover picture" if stream.type == "video" else stream.type
    codec = stream.codec_context.codec.canonical_name if stream.codec_context else "unknown"
    return f"{codec} {_KINDS[stream.type]}"
