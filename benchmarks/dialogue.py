"""How much speech is missed and how many gaps are lost, against the words that wav2vec 2.0 spells out.

A word is missed if no dialogue touches it. A gap is 1.5 s or more between words, and is lost where dialogue covers it.
The thresholds were set on these same clips, so this is not a blind test.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly
from transformers import pipeline

from kinescribe.film.dialogue.finding import find_dialogue
from kinescribe.film.dialogue.vad import has_sound
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film
from kinescribe.film.media.sound import Sound
from kinescribe.film.media.subtitles import Line, read_lines
from kinescribe.film.media.suffixes import is_film
from kinescribe.progress import silent
from kinescribe.speech.samples import RATE
from kinescribe.speech.scheduler import Scheduler
from kinescribe.speech.spans import length_of, merged, overlapping, uncovered
from kinescribe.storage.files import sha256_of

PIECE, SHORTEST_GAP = 24, 1.5
MISFITS = {
    "As published": lambda lines: lines,
    "2 s late": lambda lines: [Line(start + 2, end + 2, text) for start, end, text in lines],
    "For 23.976 fps, on 25": lambda lines: [Line(start * 1.043, end * 1.043, text) for start, end, text in lines],
    "Every other line": lambda lines: lines[::2],
    "First half": lambda lines: lines[: len(lines) // 2],
}


def words_in(film, duration, speller):
    sound, words = Sound(film, "mono"), []
    for start in np.arange(0, duration - 0.5, PIECE):
        piece = {"raw": resample_poly(sound.read(PIECE * RATE)[:, 0], 16_000, RATE), "sampling_rate": 16_000}
        words += [
            tuple(start + np.array(word["timestamp"])) for word in speller(piece, return_timestamps="word")["chunks"]
        ]
    return [word for word in words if word[1] <= duration]


def counts(spans, words, duration):
    """Words missed, words, seconds of gap lost, and seconds of gap."""
    gaps = [gap for gap in Scheduler(words, duration).room() if gap[1] - gap[0] >= SHORTEST_GAP]
    lost = length_of(gaps) - length_of(uncovered(gaps, spans))
    return np.array([sum(not overlapping(word, spans) for word in words), len(words), lost, length_of(gaps)])


def measure(films, scratch):
    speller, totals = (
        pipeline("automatic-speech-recognition", "facebook/wav2vec2-base-960h"),
        defaultdict(lambda: np.zeros(4)),
    )
    for film in filter(has_sound, map(Film, filter(is_film, sorted(films.iterdir())))):
        duration, cache = film.measured_length(), Cache(sha256_of(film.path), scratch)
        words = words_in(film, duration, speller)
        totals["None"] += counts(find_dialogue(film, duration, None, cache, silent).spans, words, duration)
        if (subtitles := film.path.with_suffix(".en.vtt")).exists():
            for name, altered in MISFITS.items():
                lines = altered(read_lines(subtitles))
                totals[name] += counts(find_dialogue(film, duration, lines, cache, silent).spans, words, duration)
                totals[f"{name}, alone"] += counts(merged([line[:2] for line in lines], duration), words, duration)
    return totals


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of video sets")
    with tempfile.TemporaryDirectory() as scratch:
        totals = measure(parser.parse_args().data / "films", Path(scratch))
    print("| Subtitles | Words missed | Seconds of gap lost |\n|---|---|---|")
    for name, (missed, words, lost, gaps) in totals.items():
        print(f"| {name} | {missed:.0f} of {words:.0f} | {lost:.1f} of {gaps:.1f} |")


if __name__ == "__main__":
    main()
