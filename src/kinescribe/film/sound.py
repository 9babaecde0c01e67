"""A film's sound, streamed on the picture's clock."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from kinescribe.film.container import open_container, packets
from kinescribe.film.frames import MAX_HOURS, Film

Samples = NDArray[np.float32]
"""A row for each instant, and a column for each channel."""

RATE = 48_000
_JITTER = RATE // 25
"""Time stamps may be this many samples out without anything being missing."""
_LEAD_IN = 0.5
"""Seconds that a decoder needs to settle."""


def main_sound(container: InputContainer) -> av.AudioStream | None:
    """The track that a player would choose."""

    def rank(stream: av.AudioStream) -> tuple[bool, bool]:
        is_aside = stream.disposition & (Disposition.comment | Disposition.visual_impaired)
        return not is_aside, bool(stream.disposition & Disposition.default)

    return max((stream for stream in container.streams.audio if stream.codec_context), key=rank, default=None)


def stamped_sound(
    film: Film, layout: str, rate: int, track: int | None = None, start: float = -np.inf
) -> Iterator[tuple[float, Samples]]:
    """Short pieces, each with its time from the first frame. `track` is a stream's index; the main one by default."""
    with open_container(film.path) as container:
        stream = main_sound(container) if track is None else container.streams[track]
        if not isinstance(stream, av.AudioStream):
            return
        tick = float(stream.time_base or 1)
        # A broadcast can change from stereo to surround partway, and a resampler takes one kind of sound.
        resamplers: dict[tuple[object, ...], av.AudioResampler] = {}
        for packet in packets(container, stream, 0.02):
            time = (packet.pts or 0) * tick - film.origin
            if not start - _LEAD_IN <= time < MAX_HOURS * 3600:
                continue
            try:
                frames = stream.decode(packet)
            except av.FFmpegError:
                continue
            if frames and frames[0].pts is not None:  # later than the packet's where the decoder drops a run-up
                time = frames[0].pts * tick - film.origin
            for frame in frames:
                kind = frame.format.name, frame.layout.name, frame.rate
                if kind not in resamplers:
                    resamplers[kind] = av.AudioResampler("flt", layout, rate)
                frame.pts = None
                for piece in resamplers[kind].resample(frame):
                    yield time, samples_of(piece)
                    time += piece.samples / rate


def samples_of(frame: av.AudioFrame) -> Samples:
    """Of a frame in the packed format `flt`."""
    return np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)


def as_frames(blocks: Iterable[Samples], layout: str, rate: int = RATE) -> Iterator[av.AudioFrame]:
    done = 0
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "flt", layout)
        frame.rate, frame.time_base, frame.pts = rate, Fraction(1, rate), done
        done += len(block)
        yield frame


class Sound:
    """One track from `start` on, at `RATE`, with silence wherever the file has nothing."""

    def __init__(self, film: Film, layout: str, track: int | None = None, start: float = 0.0) -> None:
        self.layout, self.start = layout, start
        self._left = np.zeros((0, av.AudioLayout(layout).nb_channels), np.float32)
        self._pieces = self._unbroken(stamped_sound(film, layout, RATE, track, start))

    def read(self, count: int, at_least: int = 0) -> Samples:
        """The next `count` samples. Past the track's end there are fewer, with silence up to `at_least`."""
        pieces, length = [self._left], len(self._left)
        while length < count and (piece := next(self._pieces, None)) is not None:
            pieces.append(piece)
            length += len(piece)
        joined = np.concatenate([*pieces, self.silence(max(at_least - length, 0))])
        self._left = joined[count:]
        return joined[:count]

    def silence(self, count: int) -> Samples:
        return np.zeros((count, self._left.shape[1]), np.float32)

    def _unbroken(self, stamped: Iterator[tuple[float, Samples]]) -> Iterator[Samples]:
        done = 0
        for time, piece in stamped:
            late = round((time - self.start) * RATE) - done
            if done and abs(late) < _JITTER:
                late = 0
            for filled in range(0, late, RATE):
                yield self.silence(min(RATE, late - filled))
            yield piece[max(-late, 0) :]
            done += max(late + len(piece), 0)
