"""A description to speak, and what can be heard in the result."""

from pathlib import Path

import av
import numpy as np
from masters import RATE

from kinescribe import Cue, Description, Source
from kinescribe.storage.files import sha256_of

SHORT = Cue("c1", 1, 2, "She sits.", spoken=(1, 2))
LONG = Cue("c2", 3.2, 3.6, "He walks to the door, opens it and goes through to the garden.", spoken=None)


def described(name, cues=(SHORT, LONG), kind="film", dialogue=(3, 6)):
    source = Source(name, None, sha256_of(Path(name)), kind, 10, 10)
    description = Description(source=source, model="", cues=list(cues), dialogue=[dialogue])
    Path("film.json").write_text(description.to_json())
    return "film.json"


def frames_of(name):
    """Each frame's time, and whether it is the flash."""
    with av.open(name) as container:
        return [(frame.time, frame.to_ndarray(format="gray").mean() > 128) for frame in container.decode(video=0)]


def sound_of(name, track=-1):
    """From the first frame on, played straight through, as most players do."""
    with av.open(name) as container:
        origin = frames_of(name)[0][0] if container.streams.video else 0
        planar = av.AudioResampler("fltp", rate=RATE)
        frames = [one for frame in container.decode(container.streams.audio[track]) for one in planar.resample(frame)]
    late = round((frames[0].time - origin) * RATE)
    return np.pad(np.hstack([frame.to_ndarray() for frame in frames]), [(0, 0), (max(late, 0), 0)])[:, max(-late, 0) :]


def strength(sound, pitch):
    """In each hundredth of a second."""
    steps = sound.sum(0)[: sound.shape[1] // 480 * 480].reshape(-1, 480)
    return np.abs(steps @ np.exp(2j * np.pi * pitch * np.arange(480) / RATE)) / 240


def heard(sound, pitch):
    """The start and end of each stretch."""
    is_on = strength(sound, pitch) > 0.4 * strength(sound, pitch).max()
    return (np.flatnonzero(np.diff(is_on, prepend=False, append=False)) / 100).tolist()
