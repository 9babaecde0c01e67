"""Export descriptions as speech, and listen to the result with speech recognisers.

Whisper (base) transcribes each sentence. Its word times are too coarse for the start, so that comes from aligning the
sentence's letters with wav2vec 2.0. The targets are 90% of the words, and a start within 0.2 s for every cue.
"""

import argparse
import csv
import subprocess
import tempfile
from itertools import accumulate, chain
from pathlib import Path

import jiwer
import numpy as np
import torch
from transformers import AutoModelForCTC, AutoProcessor, pipeline

import kinescribe
from benchmarks.common import Result, print_table, share
from kinescribe import Cue, Description, Source
from kinescribe.film.media.frames import Film
from kinescribe.speech.fitting import FASTEST
from kinescribe.speech.scheduler import Scheduler, speaking_time
from kinescribe.speech.voice import Voice
from kinescribe.storage.files import sha256_of

RATE = 16_000
WORDS, LETTERS = "openai/whisper-base", "facebook/wav2vec2-base-960h"
FILMS = {
    "star_trek_angel_one.webm": "star_trek_angel_one.en.vtt",
    "tears_of_steel_opening.mp4": "tears_of_steel_full_film.en.srt",
}
SEARCHED = 1.0
"""Seconds on each side of a sentence in which its start is looked for."""


class Listener:
    def __init__(self):
        self._whisper = pipeline("automatic-speech-recognition", WORDS)
        self._processor, self._speller = (
            AutoProcessor.from_pretrained(LETTERS),
            AutoModelForCTC.from_pretrained(LETTERS),
        )

    def words_back(self, sound, text):
        """How many of the text's words Whisper writes, in order, and how many it has."""
        plain = self._whisper.tokenizer.normalize
        heard = self._whisper(sound, generate_kwargs={"language": "en", "max_new_tokens": 80})["text"]
        return jiwer.process_words(plain(text), plain(heard)).hits, len(plain(text).split())

    def start_of(self, sound, text):
        """Of the best CTC path through the text's letters, wherever it lies. Whisper's own times are too coarse."""
        with torch.inference_mode():
            scores = self._speller(**self._processor(sound, sampling_rate=RATE, return_tensors="pt")).logits[0].numpy()
        scores -= scores.max(1, keepdims=True)
        tokenizer = self._processor.tokenizer
        letters = [one for one in tokenizer(text.upper()).input_ids if one != tokenizer.unk_token_id]
        states = np.insert(letters, range(1, len(letters)), tokenizer.pad_token_id)
        places, best, ends = np.arange(len(states)), np.full(len(states), -np.inf), []
        starts = np.zeros(len(states))
        for step, row in enumerate(scores):
            # Stay, move on, or skip a blank. The first letter may be entered at any step.
            before, began = np.r_[-np.inf, 0, best], np.r_[step, step, starts]
            ways = np.stack([before[2:], before[1:-1], np.where(places % 2, -np.inf, before[:-2])])
            best, starts = ways.max(0) + row[states], began[places + 2 - ways.argmax(0)]
            ends.append((best[-1], starts[-1]))
        return max(ends)[1] * self._speller.config.inputs_to_logits_ratio / RATE


def ffmpeg(program, *arguments):
    return subprocess.run([program, "-v", "error", *map(str, arguments)], capture_output=True, check=True).stdout


def picture_packets(film):
    shown = ["-show_data_hash", "sha256", "-show_entries", "packet=data_hash", "-of", "default=nw=1"]
    return ffmpeg("ffprobe", "-select_streams", "v:0", *shown, film)


def description_track(film, *options):
    track = ffmpeg("ffprobe", "-select_streams", "a", "-show_entries", "stream=index", "-of", "csv=p=0", film).split()[
        -1
    ]
    return np.frombuffer(ffmpeg("ffmpeg", "-i", film, "-map", f"0:{int(track)}", *options, "-f", "f32le", "-"), "f4")


def listen(name, description, extended, voice, listener):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "described.mp4" if name.endswith(".mp4") else "described.mkv")
        spoken = kinescribe.speak(description, output, extended=extended, voice=voice)
        sound, peak = description_track(output, "-ac", 1, "-ar", RATE), np.abs(description_track(output)).max()
        is_copied = picture_packets(output) == picture_packets(description.source.path)
    words, errors = [], []
    for one, held in zip(spoken.said, accumulate((one.held for one in spoken.said), initial=0), strict=False):
        due = one.cue.spoken[0] + held if one.cue.spoken else one.start
        near, wide = (max(due - reach, 0) for reach in (0.2, SEARCHED))
        words.append(listener.words_back(sound[round(near * RATE) : round((one.end + 0.1) * RATE)], one.cue.text))
        around = sound[round(wide * RATE) : round((one.end + SEARCHED) * RATE)]
        errors.append(abs(wide + listener.start_of(around, one.cue.text) - due))
    name, (back, total) = name + ", extended" * extended, np.sum(words, 0)
    said = f"{len(spoken.said)} of {len(description.cues)} said; peak {20 * np.log10(peak):.1f} dBFS"
    yield Result(f"{name}: words back", back / total, 0.9, f"{back} of {total}; {said}")
    yield Result(f"{name}: cues within 0.2 s", share(error <= 0.2 for error in errors), 1, f"worst {max(errors):.2f} s")
    yield Result(f"{name}: picture's packets identical", is_copied, 1)
    if spoken.left_out and not extended:
        yield from listen(name, description, True, voice, listener)


def over_battle(film, sentences):
    """Describers' sentences from other films, packed end to end over gunfire and music."""
    length = Film(film).length
    gaps, cues = Scheduler([], length), []
    for text in sentences:
        if spoken := gaps.take(text, (0, length)):
            cues.append(Cue(f"c{len(cues) + 1}", *spoken, text, spoken=spoken))
    return Description(source=Source(str(film), None, sha256_of(film), "film", length, 24), model="", cues=cues)


def planned_lengths(sentences, voice):
    speaker = Voice(voice, None)
    ratios = np.array([len(speaker.say(text)) / speaker.rate / speaking_time(text) for text in sentences])
    detail = (
        f"{len(ratios)} sentences; real over planned length: median {np.median(ratios):.2f}, most {ratios.max():.2f}"
    )
    return Result("Sentences that fit the time planned for them", share(ratios <= FASTEST), None, detail)


def measure(data, saved, voice):
    with (data / "text/cmdad_eval.csv").open(encoding="utf-8") as table:
        sentences = [row["text"] for row in csv.DictReader(table)][::50]
    listener, battle = Listener(), data / "films/tears_of_steel_battle.webm"
    described = (
        map(kinescribe.load, saved)
        if saved
        else (
            kinescribe.describe(data / "films" / film, subtitles=data / "films" / lines)
            for film, lines in FILMS.items()
        )
    )
    for description in chain(described, [over_battle(battle, sentences)]):
        yield from listen(Path(description.source.path).name, description, False, voice, listener)
    yield planned_lengths(sentences, voice)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("descriptions", nargs="*", type=Path, help="saved ones; without any, two films are described")
    parser.add_argument("--data", type=Path, required=True, help="the folder of video sets")
    parser.add_argument("--voice")
    options = parser.parse_args()
    print_table(measure(options.data, options.descriptions, options.voice))


if __name__ == "__main__":
    main()
