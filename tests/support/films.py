"""Small synthetic films and tracks."""

from fractions import Fraction

import av
import cv2
import numpy as np

from kinescribe.film.tracking.tracks import HeadTrack

CODECS = {".webm": "libvpx", ".mpg": "mpeg2video", ".flv": "flv", ".wmv": "wmv2"}


def backdrop(seed, width=320, height=180):
    """Coloured blocks, which have corners to follow."""
    rng = np.random.default_rng(seed)
    picture = np.full((height, width, 3), rng.integers(40, 200, 3), np.uint8)
    for _ in range(width // 4):
        corner = rng.integers(-20, [width, height])
        cv2.rectangle(
            picture, corner.tolist(), (corner + rng.integers(8, 45, 2)).tolist(), rng.integers(0, 256, 3).tolist(), -1
        )
    return picture


def panning(seed, count, speed=1):
    wide = backdrop(seed, 320 + count * speed)
    return [wide[:, step * speed : step * speed + 320].copy() for step in range(count)]


def card(text, size=1.2):
    picture = np.zeros((360, 640, 3), np.uint8)
    cv2.putText(picture, text, (110, 190), cv2.FONT_HERSHEY_SIMPLEX, size, (255, 255, 255), 2, cv2.LINE_AA)
    return picture


def write_film(path, pictures, rate=24, times=None, pixel_aspect=None, rotation=0, sound=None, options=None):
    """`sound` is a start time and 16 kHz samples."""
    tick = Fraction(1, 1000) if times is not None else 1 / Fraction(rate)
    with av.open(str(path), "w", container_options=options or {}) as container:
        stream = container.add_stream(CODECS.get(path.suffix, "libx264"), rate, options={"g": "12", "b": "1500k"})
        stream.height, stream.width = pictures[0].shape[:2]
        stream.codec_context.time_base = tick
        if pixel_aspect:
            stream.codec_context.sample_aspect_ratio = pixel_aspect
        if rotation:
            stream.set_display_rotation(rotation)
        audio = container.add_stream("flac", 16000, layout="mono") if sound else None
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = index if times is None else round(times[index] * 1000), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if sound:
            frame = av.AudioFrame.from_ndarray(sound[1][None], "flt", "mono")
            frame.rate, frame.pts, frame.time_base = 16000, round(sound[0] * 16000), Fraction(1, 16000)
            container.mux([*audio.encode(frame), *audio.encode()])
    return path


def head_track(start, end, first, last=None, size=0.2, last_size=None, shot=0):
    """A head whose centre goes from `first` to `last`, seen six times a second."""
    times = np.arange(round(start * 6), round(end * 6) + 1) / 6
    middles = np.linspace(first, last or first, len(times))
    halves = np.linspace(size, last_size or size, len(times))[:, None] * [0.25, 0.5]
    return HeadTrack(shot, times, np.hstack([middles - halves, middles + halves]), np.full(len(times), 0.9))
