"""Small films with several tracks: speech, other sounds and subtitles."""

from fractions import Fraction
from functools import cache

import av
import numpy as np
import pytest
from av.stream import Disposition
from av.subtitles.subtitle import SubtitleSet
from downloads import pretrained

from kinescribe.models.pins import VOICE

RATE = 48_000
_ASS_HEADER = b"[Script Info]\nScriptType: v4.00+\n\n[Events]\n"


@cache
def _words():
    """About two seconds of real speech, since the detector knows a hum from a voice."""
    pytest.importorskip("piper")
    from kinescribe.speech.samples import filtered
    from kinescribe.speech.voice import Voice

    pretrained(VOICE)
    voice = Voice(None, None)
    said = voice.say("Nobody told me where the old man went on Monday morning")
    return np.concatenate(list(filtered([said], "mono", voice.rate)))[: 2 * RATE, 0] * 0.3


def speech(*starts, seconds=10):
    """Two seconds of it from each start."""
    sound = np.zeros(seconds * RATE, np.float32)
    for start in starts:
        sound[round(start * RATE) :][: 2 * RATE] = _words()
    return sound


def tone(pitch, level=0.1, seconds=10):
    return np.float32(level * np.sin(2 * np.pi * pitch * np.arange(seconds * RATE) / RATE))


def write_master(path, sounds=(), subtitles=(), timecode=None, rate=25, seconds=10):
    """Each track is its samples or its lines, and a dict that may hold a `codec`, a `layout`, `flags` and tags."""
    path = str(path)
    with av.open(path, "w") as container:
        video = container.add_stream("mpeg2video" if path.endswith(".mxf") else "libx264", rate, width=64, height=48)
        if timecode:
            container.metadata["timecode"] = timecode
        audio = [_added(container, "pcm_s16le", about, RATE) for _, about in sounds]
        text = [_added(container, "mov_text" if path.endswith("4") else "ass", about) for _, about in subtitles]
        packets = []
        for number in range(round(seconds * rate)):
            frame = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))
            frame.pts = number
            packets += video.encode(frame)
        packets += video.encode()
        for stream, (samples, _) in zip(audio, sounds, strict=True):
            for at in range(0, samples.shape[-1], RATE):
                rows = samples[..., at : at + RATE] * np.ones((stream.channels, 1), np.float32)
                frame = av.AudioFrame.from_ndarray(rows, "fltp", stream.layout.name)
                frame.rate, frame.pts, frame.time_base = RATE, at, Fraction(1, RATE)
                packets += stream.encode(frame)
            packets += stream.encode()
        for stream, (lines, _) in zip(text, subtitles, strict=True):
            packets += [_subtitle(stream, *line) for line in lines]
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def _added(container, codec, about, rate=None):
    tags = dict(about)
    codec, layout, flags = tags.pop("codec", codec), tags.pop("layout", "mono"), tags.pop("flags", 0)
    if rate:
        stream = container.add_stream(codec, rate, layout=layout)
    elif codec == "hdmv_pgs_subtitle":
        stream = container.add_mux_stream(codec)
    else:
        stream = container.add_stream(codec)
        stream.codec_context.subtitle_header, stream.codec_context.time_base = _ASS_HEADER, Fraction(1, 1000)
    stream.disposition = Disposition(flags)
    stream.metadata.update(tags)
    return stream


def _subtitle(stream, start, end, text):
    """Bytes are taken as already coded."""
    if isinstance(text, bytes):
        packet = av.Packet(text)
    else:
        shown = SubtitleSet.create(f"0,0,Default,,0,0,0,,{text}".encode(), 0, 1)
        packet = stream.codec_context.encode_subtitle(shown)
    packet.stream, packet.time_base = stream, Fraction(1, 1000)
    packet.pts = packet.dts = round(start * 1000)
    packet.duration = round((end - start) * 1000)
    return packet


def blu_ray_pictures(start, end):
    """A subtitle of a few pixels, and what clears it."""

    def segments(*parts):
        return b"".join(
            bytes([kind]) + len(bytes.fromhex(text)).to_bytes(2) + bytes.fromhex(text) for kind, text in parts
        )

    screen = "0040 0030 10 0000 80 00 00"
    picture = (0x14, "0000 01eb8080ff"), (0x15, "0000 00 c0 00001c 0004 0004" + "01010101 0000" * 4)
    return [
        (start, start, segments((0x16, f"{screen} 01 0000 00 00 0000 0000"), *picture, (0x80, ""))),
        (end, end, segments((0x16, f"{screen} 00"), (0x80, ""))),
    ]
