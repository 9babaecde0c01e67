"""A film's sound, streamed on the picture's clock."""

from collections.abc import Iterator

import av
import numpy as np

from kinescribe.film.media.container import open_container, packets
from kinescribe.film.media.frames import MAX_HOURS, Film
from kinescribe.film.media.soundtrack import channel_shares, soundtrack
from kinescribe.speech.samples import RATE, Samples, samples_of

_JITTER = RATE // 25
"""Time stamps may be this many samples out without anything being missing."""
_LEAD_IN = 0.5
"""Seconds that a decoder needs to settle."""


def stamped_sound(
    film: Film, layout: str | None, rate: int, track: int, start: float = -np.inf
) -> Iterator[tuple[float, Samples]]:
    """Short pieces of stream number `track`, each with its time. With no `layout`, it keeps its own channels."""
    with open_container(film.path) as container:
        stream = container.streams[track]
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


class Sound:
    """The soundtrack or one track, from `start` on, at `RATE`, with silence wherever the file has nothing."""

    def __init__(self, film: Film, layout: str, track: int | None = None, start: float = 0.0) -> None:
        self.layout, self.start = layout, start
        self._left = np.zeros((0, av.AudioLayout(layout).nb_channels), np.float32)
        self._pieces = self._whole(film) if track is None else self._unbroken(film, track)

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

    def _whole(self, film: Film) -> Iterator[Samples]:
        with open_container(film.path) as container:
            tracks = soundtrack(container)
            indices = [one.index for one in tracks]
            shares = channel_shares(tracks, self.layout) if len(tracks) > 1 else {}
        if shares:
            yield from self._mixed([(Sound(film, "mono", index, self.start), own) for index, own in shares.items()])
        elif indices:
            yield from self._unbroken(film, indices[0])

    def _mixed(self, channels: list[tuple["Sound", list[float]]]) -> Iterator[Samples]:
        while True:
            parts = [sound.read(RATE) * np.array(shares, np.float32) for sound, shares in channels]
            if not len(block := self.silence(max(map(len, parts)))):
                return
            for part in parts:
                block[: len(part)] += part
            yield block

    def _unbroken(self, film: Film, track: int) -> Iterator[Samples]:
        done = 0
        for time, piece in stamped_sound(film, self.layout, RATE, track, self.start):
            late = round((time - self.start) * RATE) - done
            if done and abs(late) < _JITTER:
                late = 0
            for filled in range(0, late, RATE):
                yield self.silence(min(RATE, late - filled))
            yield piece[max(-late, 0) :]
            done += max(late + len(piece), 0)
