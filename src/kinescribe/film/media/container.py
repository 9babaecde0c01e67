"""Opening a film's file, and reading its packets on one clock."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream

from kinescribe.errors import InputError

# Playlists are left out, because they make FFmpeg open other files and addresses.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,mxf,dv,nut,ivf,rm,gif,yuv4mpegpipe,mpegvideo,h264,hevc"
_SOUND_ONLY = "wav,mp3,flac,aac,aiff"
_LONGEST_PAUSE = 10.0
"""In a broadcast or DVD stream, a longer step is the clock jumping."""


def open_container(path: Path) -> InputContainer:
    size = path.stat().st_size
    if path.is_dir():
        raise InputError("is a folder; name the films in it")
    if size == 0:
        raise InputError("is empty; copy or export it again")
    with path.open("rb"):  # so that a refusal is reported as one, and not as damage
        options = {"format_whitelist": f"{_CONTAINERS},{_SOUND_ONLY}", "protocol_whitelist": "file"}
    try:
        return av.open(str(path.absolute()), container_options=options, metadata_errors="replace")
    except av.FFmpegError as error:
        raise InputError("is cut off, damaged or not a film; copy it again, or export it as MP4") from error


def main_video(container: InputContainer) -> av.VideoStream:
    """The largest picture that isn't cover art."""
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams:
        raise InputError("has no video; give a file with a picture")
    if not (playable := [stream for stream in streams if stream.codec_context and stream.width]):
        raise InputError("has video that can't be decoded; export it as H.264 in MP4")
    return max(playable, key=lambda stream: stream.width * stream.height)


def read_only(container: InputContainer, streams: Sequence[Stream]) -> Iterator[av.Packet]:
    """The packets of `streams`. Most containers then skip the rest, which in a master is nearly all of the file."""
    for stream in container.streams:
        stream.discard = Discard.default if stream in streams else Discard.all
    return container.demux(list(streams))


def packets(container: InputContainer, stream: Stream, step: float) -> Iterator[av.Packet]:
    """Every readable packet of `stream`, each with a `pts`. `step` is the seconds a packet usually lasts."""
    tick = float(stream.time_base or 1)
    may_jump = av.format.Flags.ts_discont in av.format.Flags(container.format.flags)
    shift, last = 0, None
    try:
        for packet in read_only(container, [stream]):
            if not packet.size:
                continue
            expected = 0 if last is None else last + max(round(step / tick), 1)
            stamp = packet.dts if packet.pts is None else packet.pts
            if stamp is None:
                stamp = expected - shift
            elif may_jump and last is not None and not -1 < (stamp + shift - last) * tick < _LONGEST_PAUSE:
                shift = expected - stamp
            packet.pts = stamp + shift
            last = packet.pts if last is None else max(last, packet.pts)
            yield packet
    except av.FFmpegError:
        return  # the caller sees that the film ends early


def declares_length(container: InputContainer) -> bool:
    """Whether a header gives the length. For broadcast, DVD and raw streams, FFmpeg only guesses it."""
    guessed = av.format.Flags.ts_discont | av.format.Flags.no_timestamps
    return not av.format.Flags(container.format.flags) & guessed and container.format.name != "mpegvideo"


def declared_end(container: InputContainer, stream: av.VideoStream) -> float | None:
    """When the file's header says that the picture ends, on the file's own clock."""
    if container.format.name == "avi" and stream.frames and stream.time_base:
        return float(stream.frames * stream.time_base)  # FFmpeg shortens an AVI's duration to what the file holds
    if stream.duration and stream.time_base:
        return float(((stream.start_time or 0) + stream.duration) * stream.time_base)
    if clock := stream.metadata.get("DURATION"):
        try:
            hours, minutes, seconds = map(float, clock.split(":"))
        except ValueError:
            return None
        return hours * 3600 + minutes * 60 + seconds
    return None


def ends_early(path: Path) -> float | None:
    """The length that the header gives for the whole file, if no stream reaches it."""
    with open_container(path) as container:
        declared, reached = (container.duration or 0) / av.time_base, 0.0
        try:
            for packet in container.demux():
                if packet.pts is not None:
                    reached = max(reached, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        except av.FFmpegError:
            pass
        return declared if declared > reached + 1 else None
