"""Writing the result: the film with one more track, or the mix alone."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import av
from av.container import OutputContainer
from av.stream import Disposition

from kinescribe.errors import OutputError
from kinescribe.export.formats import TRACK_TITLE
from kinescribe.export.spoken.apple import add_tags, with_room_for_tag
from kinescribe.export.spoken.copying import Copier
from kinescribe.export.spoken.tracks import Tracks, add_like, is_programme
from kinescribe.film.media.frames import Film
from kinescribe.film.media.sound import Sound
from kinescribe.film.media.soundtrack import is_aside, is_description, title_of
from kinescribe.progress import Progress
from kinescribe.speech.mix import Mix
from kinescribe.speech.samples import RATE, Samples, as_frames
from kinescribe.storage.outputs import open_output

_OPTIONS = {"wav": {"rf64": "auto"}, "mp4": {"movflags": "faststart"}, "mov": {"movflags": "faststart"}}
_AAC_LAYOUTS = {1: "mono", 2: "stereo", 7: "7.1", 8: "7.1"}


def write_mix(path: Path, mix: Mix, sound: Sound, progress: Progress) -> None:
    with _opened(path, "wav") as output:
        stream = output.add_stream("pcm_s16le", RATE, layout=sound.layout)
        _mux(output, [_encoded(mix.over(sound), stream)], mix.length, progress)


def write_film(path: Path, film: Film, tracks: Tracks, mix: Mix, layout: str, progress: Progress) -> None:
    source = tracks.source
    # Sound may begin before the first frame.
    start = min(max(source.start_time or 0, 0) / av.time_base - film.origin, 0)
    copier, feeds, others = Copier(film, mix.holds, start), [], {}
    tagged: list[str] = []
    with _opened(path, tracks.format, lambda file: add_tags(file, tagged)) as output:
        output.metadata.update(source.metadata)
        output.set_chapters([copier.chapter(chapter) for chapter in source.chapters()])
        for stream in sorted([*tracks.copied, *tracks.encoded], key=lambda one: (not is_programme(one), one.index)):
            if isinstance(stream, av.AudioStream) and stream in tracks.encoded:
                sound = Sound(film, _AAC_LAYOUTS.get(stream.channels, "5.1"), stream.index, start)
                names = {key: text for key, text in stream.metadata.items() if key.lower() in ("title", "language")}
                names |= {"title": title_of(stream)} if is_aside(stream) else {}  # often all that marks it as such
                aac = _add_aac(output, sound.layout, names, stream.disposition)
                feeds.append(_encoded(mix.holds.paused(sound, mix.end), aac))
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
        if tracks.format != "matroska":
            for stream in filter(is_description, output.streams.audio):  # also one from an earlier export
                stream.metadata["title"] = with_room_for_tag(title_of(stream))
                tagged.append(stream.metadata["title"])
        _mux(output, feeds + ([copier.others(others)] if others else []), mix.length, progress)


@contextmanager
def _opened(path: Path, format: str, finish: Callable[[BinaryIO], None] | None = None) -> Iterator[OutputContainer]:
    """Open the output container. `finish` may change the whole file before it takes its name."""
    try:
        with open_output(path) as draft:
            # By name, because FFmpeg reads an MP4 back to move its index to the front.
            with av.open(draft.name, "w", format, container_options=_OPTIONS.get(format)) as file:
                yield file
            if finish:
                finish(draft)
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
