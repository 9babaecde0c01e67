"""A film's frames as a player shows them, streamed in bounded memory. Times count from the first frame."""

import heapq
import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from kinescribe.errors import InputError
from kinescribe.film.media.boxes import Picture
from kinescribe.film.media.colour import in_rgb
from kinescribe.film.media.container import (
    declared_end,
    declares_length,
    ends_early,
    main_video,
    open_container,
    packets,
)
from kinescribe.models.threads import cores

MAX_HOURS = 6
_LONGEST_HOLD = 0.45
_REORDERED_FRAMES = 4
_MOST_HELD_PACKETS = 1000
_CHANGED = "changed while it was being read; run the command again"


def check_length(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(f"is longer than the limit of {MAX_HOURS} hours; split it into parts")


class Frame:
    """A decoded frame. It is converted to RGB only on request, since most are needed small or not at all."""

    def __init__(self, film: "Film", decoded: av.VideoFrame, time: float) -> None:
        self._film, self._decoded, self.time = film, decoded, time
        self._converted: dict[tuple[int, int], Picture] = {}

    def picture(self, pixels: float = math.inf) -> Picture:
        """The frame upright, with square pixels, and scaled down to about `pixels` of them."""
        film = self._film
        scale = min(math.sqrt(pixels / (film.stored_width * film.stored_height)), 1)
        # An odd width takes the scaler three times as long.
        width, height = (max(round(side * scale / 2), 1) * 2 for side in (film.stored_width, film.stored_height))
        if (width, height) not in self._converted:
            picture = in_rgb(self._decoded, film.scalers.setdefault(width, VideoReformatter()), width, height)
            if film.transposed:
                picture = picture.transpose(1, 0, 2)
            self._converted[width, height] = np.ascontiguousarray(picture[:: film.down, :: film.across], np.uint8)
        return self._converted[width, height]


Result = TypeVar("Result")
Reader = Generator[float, Frame, Result]
"""Work that needs some frames. It yields each time that it wants, never an earlier one, and is sent that frame."""


class Film:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.scalers: dict[int, VideoReformatter] = {}
        self.damaged_at: list[float] = []
        """The times of the packets that could not be decoded so far."""
        self.origin = 0.0
        """The first frame's time on the file's own clock."""
        with open_container(path) as container:
            stream = main_video(container)
            self.fps = float(stream.guessed_rate or stream.average_rate or 25)
            if self.fps > 240 and stream.average_rate:  # a variable rate is guessed from the clock's resolution
                self.fps = float(stream.average_rate)
            pixel_aspect = float(stream.sample_aspect_ratio or 1)
            self.length_is_declared = declares_length(container)
            header_end, whole_length = declared_end(container, stream), (container.duration or 0) / av.time_base
        with closing(self._decode(lambda: -math.inf)) as decoded:
            first = list(islice(decoded, 2))
        if not first:
            raise InputError("is cut off or damaged before its first frame; copy or export it again")
        if len(first) == 1:
            raise InputError("holds one still picture, or is cut off after it; give a whole film")
        self.origin, frame = first[0]
        self.stored_width, self.stored_height = frame.width * pixel_aspect, frame.height
        self.transposed, self.across, self.down = _orientation(frame)
        self._header_end = header_end and header_end - self.origin
        self.length = self._header_end or whole_length
        """What the header claims, or else a guess, which may be 0."""
        if self.length_is_declared:
            check_length(self.length)

    @property
    def aspect(self) -> float:
        """The displayed width over the displayed height."""
        return (self.stored_width / self.stored_height) ** (-1 if self.transposed else 1)

    @property
    def size(self) -> tuple[int, int]:
        """The displayed width and height, in pixels."""
        width, height = round(self.stored_width), round(self.stored_height)
        return (height, width) if self.transposed else (width, height)

    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        for time, frame in self._decode(lambda: start):
            if time >= start:
                yield Frame(self, frame, max(0.0, time))

    def frames_at(self, times: Iterable[float]) -> Iterator[tuple[float, Frame]]:
        """Each time, in rising order, with the first frame from then on."""
        waiting = deque(sorted(set(times)))
        if not waiting:
            return
        for time, frame in self._decode(lambda: waiting[0]):
            while waiting[0] <= time + 1e-4:
                yield waiting.popleft(), Frame(self, frame, time)
                if not waiting:
                    return
        raise InputError(_CHANGED)

    def read_together(self, *readers: Reader[Any], passing: Callable[[float], object] = float) -> list[Any]:
        """Each reader's result, from one pass over the film. `passing` is told the time of each frame."""
        wanted, results = dict[Reader[Any], float](), dict[Reader[Any], Any]()

        def send(reader: Reader[Any], frame: Any) -> None:
            try:
                wanted[reader] = reader.send(frame)
            except StopIteration as finished:
                wanted[reader], results[reader] = math.inf, finished.value

        for reader in readers:
            send(reader, None)
        with closing(self._decode(lambda: min(wanted.values()))) as decoded:
            while len(results) < len(readers):
                if not (shown := next(decoded, None)):
                    raise InputError(_CHANGED)
                frame = Frame(self, shown[1], shown[0])
                passing(frame.time)
                for reader in readers:
                    while wanted[reader] <= frame.time + 1e-4:
                        send(reader, frame)
        return [results[reader] for reader in readers]

    def measured_length(self) -> float:
        """The seconds up to the end of the file's last frame, found without decoding."""
        with open_container(self.path) as container:
            stream = main_video(container)
            stamps = (packet.pts or 0 for packet in packets(container, stream, 1 / self.fps) if not packet.is_discard)
            return round(max(stamps) * float(stream.time_base or 1) - self.origin + 1 / self.fps, 3)

    def missing_after(self, end: float) -> float | None:
        """The length that the header promises, if the frames that stop at `end` fall short of it."""
        if not self.length_is_declared:
            return None
        if self._header_end:
            return self._header_end if self._header_end > end + 0.5 else None
        return ends_early(self.path)

    def _decode(self, needed_from: Callable[[], float]) -> Generator[tuple[float, av.VideoFrame]]:
        """Frames with their times. One that stays up for long, as in a screen recording, is repeated."""
        shown: tuple[float, av.VideoFrame] | None = None
        for time, frame in self._in_order(needed_from):
            if shown and time - shown[0] > _LONGEST_HOLD:
                for again in np.arange(shown[0] + 0.2, min(time - 0.1, MAX_HOURS * 3600 + 1), 0.2).round(6).tolist():
                    yield again, shown[1]
            yield (shown := (time, frame))

    def _in_order(self, needed_from: Callable[[], float]) -> Iterator[tuple[float, av.VideoFrame]]:
        """Frames with rising times. AVI stamps frames in coding order, so stamps are sorted apart from frames."""
        frames: deque[av.VideoFrame] = deque()
        stamps: list[float] = []
        last = -math.inf
        for decoded in chain(self._stamped(needed_from), [None] * _REORDERED_FRAMES):
            if decoded:
                heapq.heappush(stamps, decoded[0])
                frames.append(decoded[1])
            if frames and (len(frames) > _REORDERED_FRAMES or not decoded):
                last = max(heapq.heappop(stamps), last + 0.001)
                yield round(last, 6), frames.popleft()

    def _stamped(self, needed_from: Callable[[], float]) -> Iterator[tuple[float, av.VideoFrame]]:
        """Decode from `needed_from` on. Earlier groups of packets are skipped, since seeking isn't always exact."""
        with open_container(self.path) as container:
            stream = main_video(container)
            # More threads than cores let the decoder run further ahead while a frame is worked on.
            stream.thread_type, stream.thread_count = "AUTO", cores() + 4
            tick = float(stream.time_base or 1)
            held: list[av.Packet] = []

            def decode(packet: av.Packet | None) -> list[tuple[float, av.VideoFrame]]:
                try:
                    frames = stream.codec_context.decode(packet)
                except av.FFmpegError:
                    if packet is not None:
                        self.damaged_at.append((packet.pts or 0) * tick - self.origin)
                    return []
                self.damaged_at += [(f.pts or 0) * tick - self.origin for f in frames if f.is_corrupt]
                return [((frame.pts or 0) * tick - self.origin, frame) for frame in frames]

            for packet in packets(container, stream, 1 / self.fps):
                early = (packet.pts or 0) * tick - self.origin < needed_from() - 0.5
                if early and packet.is_keyframe and held:
                    held.clear()
                    stream.codec_context.flush_buffers()
                held.append(packet)
                if not early or len(held) > _MOST_HELD_PACKETS:
                    for waiting in held:
                        yield from decode(waiting)
                    held.clear()
            for last in [*held, None]:
                yield from decode(last)


def _orientation(frame: av.VideoFrame) -> tuple[bool, int, int]:
    """From the display matrix: whether to swap the axes, and the direction of each."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, 1, 1
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    transposed = abs(b) > abs(a)
    across, down = (c, b) if transposed else (a, d)
    return transposed, -1 if across < 0 else 1, -1 if down < 0 else 1
