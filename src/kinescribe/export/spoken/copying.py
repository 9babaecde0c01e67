"""Copying a film's packets with only their times changed. A hold is one frame that stays up for longer."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, dropwhile

import av
import numpy as np
from av.stream import Stream
from numpy.typing import NDArray

from kinescribe.film.media.container import open_container, packets
from kinescribe.film.media.frames import Film
from kinescribe.speech.holds import Holds

_WITHOUT_DISPLAY_ORDER = ("avi", "h264", "hevc", "mpeg", "mpegvideo")


class Copier:
    """Yields each track's packets. Tracks are read apart, so a badly interleaved file takes no more memory."""

    def __init__(self, film: Film, holds: Holds, start: float) -> None:
        """`start` is the time from the first frame, 0 or less, at which the result begins."""
        self._film, self._holds, self._start = film, holds, start

    def _moved(self, stamp: int, tick: float) -> int:
        """Convert a time stamp from the film's clock to the result's."""
        held = self._holds.before(stamp * tick - self._film.origin)
        return stamp + round((held - self._film.origin - self._start) / tick)

    def chapter(self, chapter: "av.container.Chapter") -> "av.container.Chapter":
        tick = float(chapter["time_base"] or 0.001)
        start, end = (max(self._moved(stamp, tick), 0) for stamp in (chapter["start"], chapter["end"]))
        return {**chapter, "start": start, "end": end}

    def picture(self, index: int, copy: Stream) -> Iterator[av.Packet]:
        shown, decoded = self._picture_stamps(index)
        for packet, pts, dts in zip(self._picture_packets(index), shown, decoded, strict=False):
            yield self._stamped(packet, int(pts), int(dts), copy)

    def sound(self, index: int, copy: Stream) -> Iterator[av.Packet]:
        with open_container(self._film.path) as container:
            stream, earliest = next(one for one in container.streams.audio if one.index == index), None
            one_sample = math.ceil(1 / (stream.rate * (stream.time_base or 1)))
            step = one_sample * _needs_distinct_times(copy)
            for packet in packets(container, stream, 0.02):
                stamp = (packet.pts or 0) if earliest is None else max(packet.pts or 0, earliest)
                earliest = stamp + step
                yield self._stamped(packet, stamp, stamp, copy)

    def others(self, copies: dict[int, Stream]) -> Iterator[av.Packet]:
        """The packets of subtitles and cover pictures."""
        with open_container(self._film.path) as container, suppress(av.FFmpegError):  # a cut-off film ends early
            earliest: dict[int, int] = {}
            for packet in container.demux([container.streams[index] for index in copies]):
                if packet.size:
                    index = packet.stream.index
                    first = math.ceil((self._film.origin + self._start) / packet.time_base)
                    stamp = max(packet.pts or 0, earliest.get(index, first))
                    earliest[index] = stamp + _needs_distinct_times(copies[index])
                    yield self._stamped(packet, stamp, stamp, copies[index])

    def _stamped(self, packet: av.Packet, pts: int, dts: int, copy: Stream) -> av.Packet:
        tick = float(packet.time_base)
        packet.pts, packet.dts = self._moved(pts, tick), self._moved(dts, tick)
        if packet.duration:
            packet.duration = self._moved(pts + packet.duration, tick) - packet.pts
        packet.stream = copy
        return packet

    def _picture_packets(self, index: int) -> Iterator[av.Packet]:
        """The video packets, less any before the first key frame, which can't be shown."""
        with open_container(self._film.path) as container:
            every, first = packets(container, container.streams[index], 1 / self._film.fps), self._film.origin - 1e-4
            yield from dropwhile(lambda one: not one.is_keyframe and (one.pts or 0) * one.time_base < first, every)

    def _picture_stamps(self, index: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """When each packet is shown and decoded. MP4 needs both to be in order, and few other containers keep both."""
        stamps = np.fromiter(
            ((packet.pts, np.nan if packet.dts is None else packet.dts) for packet in self._picture_packets(index)),
            (float, 2),
        )
        shown, decoded = stamps.T
        if len(shown) < 2:
            return shown.astype(np.int64), shown.astype(np.int64)
        numbers = np.arange(len(shown))
        rising = np.maximum.accumulate(np.sort(shown).astype(np.int64) - numbers) + numbers
        ranks = np.argsort(np.argsort(self._display_order(index, shown), kind="stable"))
        if (np.diff(decoded) > 0).all() and (decoded <= rising[ranks]).all():
            return rising[ranks], decoded.astype(np.int64)
        delay, step = int((numbers - ranks).max()), int(np.median(np.diff(rising)))
        return rising[ranks], np.concatenate([rising[0] - step * np.arange(delay, 0, -1), rising])[: len(rising)]

    def _display_order(self, index: int, stamps: NDArray[np.float64]) -> NDArray[np.float64]:
        """A number for each packet that sorts as they are shown. Where the file doesn't say, only decoding tells."""
        with open_container(self._film.path) as container:
            decoder = next(stream for stream in container.streams.video if stream.index == index).codec_context
            if container.format.name not in _WITHOUT_DISPLAY_ORDER or not decoder.has_b_frames:
                return stamps
            order, shown = np.arange(len(stamps), dtype=float), count()
            for number, packet in enumerate(chain(self._picture_packets(index), [None])):
                if packet is not None:
                    packet.pts = number
                with suppress(av.FFmpegError):
                    for frame in decoder.decode(packet):
                        order[frame.pts] = next(shown)
            return order


def _needs_distinct_times(copy: Stream) -> bool:
    """Whether packets need different times. Matroska counts in milliseconds, and lets several share one."""
    return copy.container.format.name != "matroska"
