"""Any film as short pieces of WebM, which a browser joins. Each is made when it is asked for.

A piece is the length of its picture's file in four bytes, that file, and then its sound's. Chromium refuses the two in
one file, because Opus's run-up puts their blocks out of order.
"""

import io
import math
import threading
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice, takewhile

import av
import numpy as np

from kinescribe.film.dialogue.vad import has_sound
from kinescribe.film.media.boxes import Picture
from kinescribe.film.media.frames import Film
from kinescribe.film.media.sound import Sound
from kinescribe.review.playback.trimming import ROUNDING
from kinescribe.speech.samples import RATE, Samples, as_frames

_PIECE_SECONDS = 4
_FASTEST = 31
_MOST_BITS, _SOUND_BITS = 900_000, 24_000
_BITS_A_PIXEL = 0.08
_KEPT_PIECES = 150
# A positive `cpu-used` would take a share of the playing time, however fast the machine.
_QUICKLY = {"deadline": "realtime", "cpu-used": "-10", "lag-in-frames": "0", "threads": "1"}


class Transcoder:
    def __init__(self, film: Film, start: float, end: float, most_bytes: float = math.inf) -> None:
        """Transcode only the seconds from `start` to `end`. The result's clock counts from `start`.

        The picture gets smaller, and then slower, until the whole result should fit in `most_bytes`.
        """
        self.film, self._has_sound = film, has_sound(film)
        self._start, self._end, duration = start, end, end - start
        self._bits = round(np.clip(8 * most_bytes / duration - _SOUND_BITS, _SOUND_BITS, _MOST_BITS))
        fastest = _FASTEST if self._bits > _MOST_BITS / 4 else _FASTEST / 2
        self._rate = Fraction(film.fps / math.ceil(film.fps / fastest)).limit_denominator(1001)
        self._frames = max(round(_PIECE_SECONDS * self._rate), 1)
        self._total = max(math.ceil(duration * self._rate - 0.01), 1)
        self.piece_seconds = float(self._frames / self._rate)
        self.media_types = ['video/webm; codecs="vp8"', 'audio/webm; codecs="opus"'][: 1 + self._has_sound]
        self._lock = threading.Lock()
        self._running: tuple[int, Iterator[bytes]] | None = None
        self.piece = lru_cache(_KEPT_PIECES)(self._piece)

    def __len__(self) -> int:
        return math.ceil(self._total / self._frames)

    def pieces(self, first: int = 0) -> Iterator[bytes]:
        sound = Sound(self.film, "mono", start=self._start + first * self.piece_seconds)
        pictures = self._pictures(first * self._frames)
        for number in range(first, len(self)):
            frames = min(self._frames, self._total - number * self._frames)
            samples = round(frames / self._rate * RATE)
            left = round((self._end - self._start - number * self.piece_seconds) * RATE)
            video, audio = self._encoded(islice(pictures, frames)), b""
            if self._has_sound:
                heard = sound.read(samples, samples)
                heard[left:] = 0  # the last frame can outlast the stretch
                audio = _encoded_sound(heard)
            yield len(video).to_bytes(4) + video + audio

    def _piece(self, number: int) -> bytes:
        """Make one piece. The next in order continues the last decoding, and any other starts a new one."""
        with self._lock:
            running, self._running = self._running, None
            pieces = running[1] if running and running[0] == number else self.pieces(number)
            piece = next(pieces)
            self._running = number + 1, pieces
            return piece

    def _pictures(self, first: int) -> Iterator[Picture]:
        """What is on screen at each tick of the result's even rate."""
        pixels, slack = self._bits / _BITS_A_PIXEL / self._rate, 0.5 / self.film.fps
        onward = self.film.frames(self._start + max(first / self._rate - 1.0, -ROUNDING))
        frames = takewhile(lambda frame: frame.time < self._end - ROUNDING, onward)
        shown = next(frames, None)
        coming = next(frames, None)
        for number in range(first, self._total):
            while coming and coming.time <= self._start + number / self._rate + slack:
                shown, coming = coming, next(frames, None)
            yield shown.picture(pixels) if shown else np.zeros((2, 2, 3), np.uint8)

    def _encoded(self, pictures: Iterator[Picture]) -> bytes:
        content = io.BytesIO()
        with av.open(content, "w", "webm") as file:
            stream = file.add_stream("libvpx", self._rate, _QUICKLY, bit_rate=self._bits, gop_size=self._frames)
            assert isinstance(stream, av.VideoStream)
            for number, picture in enumerate(pictures):
                if number == 0:
                    stream.height, stream.width = picture.shape[:2]
                frame = av.VideoFrame.from_ndarray(picture, "rgb24")
                frame.pts = number
                file.mux(stream.encode(frame))
            file.mux(stream.encode())
        return content.getvalue()


def _encoded_sound(sound: Samples) -> bytes:
    content = io.BytesIO()
    with av.open(content, "w", "webm") as file:
        stream = file.add_stream("libopus", RATE, layout="mono", bit_rate=_SOUND_BITS)
        (frame,) = as_frames([sound], "mono")
        file.mux([*stream.encode(frame), *stream.encode()])
    return content.getvalue()
