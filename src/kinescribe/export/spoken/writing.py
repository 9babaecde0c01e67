"""Writing the result: the film with one more track, or the mix alone."""

import heapq
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import OutputContainer
from av.stream import Disposition

from kinescribe.errors import OutputError
from kinescribe.export.spoken.copying import Copier
from kinescribe.export.spoken.holds import Holds
from kinescribe.export.spoken.mix import Mix
from kinescribe.export.spoken.report import TRACK_TITLE
from kinescribe.export.spoken.tracks import Tracks, add_like, is_programme
from kinescribe.files import replacing
from kinescribe.film.frames import Film
from kinescribe.film.sound import RATE, Samples, Sound, as_frames
from kinescribe.progress import Progress

_OPTIONS = {"wav": {"rf64": "auto"}, "mp4": {"movflags": "faststart"}, "mov": {"movflags": "faststart"}}
_AAC_LAYOUTS = {1: "mono", 2: "stereo", 7: "7.1", 8: "7.1"}


def write_mix(path: Path, mix: Mix, sound: Sound, length: float, progress: Progress) -> None:
    with _opened(path, "wav") as output:
        stream = output.add_stream("pcm_s16le", RATE, layout=sound.layout)
        _mux(output, [_encoded(mix.over(sound), stream)], length, progress)


def write_film(
    path: Path,
    film: Film,
    tracks: Tracks,
    mix: Mix,
    layout: str,
    holds: Holds,
    duration: float,
    progress: Progress,
) -> None:
    source = tracks.source
    # Sound may begin before the first frame.
    start = min(max(source.start_time or 0, 0) / av.time_base - film.origin, 0)
    copier, feeds, others = Copier(film, holds, start), [], {}
    with _opened(path, tracks.format) as output:
        output.metadata.update(source.metadata)
        output.set_chapters([copier.chapter(chapter) for chapter in source.chapters()])
        for stream in sorted([*tracks.copied, *tracks.encoded], key=lambda one: (not is_programme(one), one.index)):
            if isinstance(stream, av.AudioStream) and stream in tracks.encoded:
                sound = Sound(film, _AAC_LAYOUTS.get(stream.channels, "5.1"), stream.index, start)
                names = {key: text for key, text in stream.metadata.items() if key.lower() in ("title", "language")}
                aac = _add_aac(output, sound.layout, names, stream.disposition)
                feeds.append(_encoded(holds.paused(sound, duration), aac))
            elif stream.type == "audio":
                feeds.append(copier.sound(stream.index, add_like(output, stream)))
            elif stream.type == "video" and is_programme(stream):
                feeds.append(copier.picture(stream.index, add_like(output, stream)))
            else:
                others[stream.index] = add_like(output, stream)
        flags = Disposition.visual_impaired | Disposition.descriptions
        if not output.streams.audio:
            flags |= Disposition.default
        aac = _add_aac(output, layout, {"title": TRACK_TITLE, "language": "eng"}, flags)
        feeds.append(_encoded(mix.over(Sound(film, layout, start=start)), aac))
        _mux(output, feeds + ([copier.others(others)] if others else []), duration + holds.total, progress)


@contextmanager
def _opened(path: Path, format: str) -> Iterator[OutputContainer]:
    # By name, because FFmpeg reads an MP4 back to move its index to the front.
    try:
        with replacing(path) as draft, av.open(draft.name, "w", format, container_options=_OPTIONS.get(format)) as file:
            yield file
    except av.FFmpegError as error:
        raise OutputError(f"can't be made from this film ({error.strerror}); try a .mkv or a .wav", path) from error


def _add_aac(output: OutputContainer, layout: str, names: dict[str, str], flags: Disposition) -> av.AudioStream:
    stream = output.add_stream("aac", RATE, {"aac_coder": "fast"}, layout=layout)
    stream.bit_rate, stream.disposition = 64_000 * (stream.channels + 1), flags
    stream.metadata.update(names)
    if "title" in names and output.format.name != "matroska":
        stream.metadata["handler_name"] = names["title"]  # the name that most players show for an MP4's track
    return stream


def _encoded(blocks: Iterable[Samples], stream: av.AudioStream) -> Iterator[av.Packet]:
    for frame in as_frames(blocks, stream.layout.name):
        yield from stream.encode(frame)
    yield from stream.encode()


def _mux(output: OutputContainer, feeds: list[Iterator[av.Packet]], length: float, progress: Progress) -> None:
    def time_of(packet: av.Packet) -> float:
        return (packet.dts or 0) * float(packet.time_base)

    output.start_encoding()
    reported = -1
    for packet in heapq.merge(*feeds, key=time_of):
        if (second := int(time_of(packet))) > reported:
            progress("Writing", min(reported := second, length), length)
        output.mux(packet)
