"""When people speak, from the soundtrack (Silero VAD)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.container import open_container
from kinescribe.film.frames import Film
from kinescribe.film.sound import main_sound, stamped_sound
from kinescribe.progress import Progress

_RATE = 16_000
_PIECE = 120 * _RATE


def has_sound(film: Film) -> bool:
    with open_container(film.path) as container:
        return main_sound(container) is not None


def find_speech(film: Film, progress: Progress) -> list[tuple[float, float]]:
    import torch

    threads = torch.get_num_threads()
    import silero_vad

    torch.set_num_threads(threads)  # importing silero_vad sets it to 1
    model = silero_vad.load_silero_vad(sequence=True)
    speech = []
    for start, sound in _pieces(film):
        progress("Listening for dialogue", start, max(film.length, start))
        # Speaking over a line is worse than missing a gap, so the threshold is below the usual 0.5.
        found = silero_vad.get_speech_timestamps_sequence(sound, model, threshold=0.35, speech_pad_ms=80)
        speech += [(start + span["start"] / _RATE, start + span["end"] / _RATE) for span in found]
    return speech


def _pieces(film: Film) -> Iterator[tuple[float, NDArray[np.float32]]]:
    """Unbroken stretches of mono sound, each with its time from the film's first frame."""
    start, held, length = 0.0, list[NDArray[np.float32]](), 0
    for time, sound in stamped_sound(film, "mono", _RATE):
        if held and (length >= _PIECE or abs(time - start - length / _RATE) > 0.1):
            yield start, np.concatenate(held)
            held, length = [], 0
        start = start if held else time
        held.append(sound[:, 0])
        length += len(sound)
    if held:
        yield start, np.concatenate(held)
