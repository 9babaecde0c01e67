"""A Piper voice, which turns plain text into sound."""

import json
import os
import re
import textwrap
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from kinescribe.errors import ModelError, printable
from kinescribe.models.hub import damaged, model_folder
from kinescribe.models.pins import VOICE, Pin
from kinescribe.models.runtime import open_graph
from kinescribe.models.threads import cores
from kinescribe.speech.samples import Samples

DEFAULT_VOICE = "en_US-ljspeech-medium"
_NAME = re.compile(r"(en_[A-Z]{2})-(\w+)-(x_low|low|medium|high)", re.ASCII)
_CHOICE = f"name an English Piper voice, such as {DEFAULT_VOICE}, or give its .onnx file"
_MOST_LETTERS = 300
"""The most letters synthesised at once. The network's memory grows with the square of it."""
_PAUSE = 0.25
_AUDIBLE = 0.01
_MARGIN = 0.02
"""Seconds kept on each side of what is audible, in which the sound fades."""


class Voice:
    def __init__(self, name: str | None, models: Path | None) -> None:
        network, if_damaged = _found(name or DEFAULT_VOICE, models)
        onnxruntime.set_seed(0)  # the voice's breath is random, and so would its length be
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{network}.json").read_bytes()))
            session = open_graph(network, optimise=True, threads=cores())
            self._piper, self.rate = PiperVoice(session, config), config.sample_rate
            is_english = config.phoneme_type == "espeak" and config.espeak_voice.startswith("en")
            if is_english:
                self.say("Hello")
        except Exception as error:  # ONNX Runtime's errors share no narrower class
            raise if_damaged() from error
        if not is_english:
            raise ModelError(f"doesn't speak English; {_CHOICE}", network)

    def say(self, text: str) -> Samples:
        """The text as mono sound, with no silence at either end. It is empty if the text has no word in it."""
        # Piper takes [[ ]] for phonemes, and eSpeak takes control characters for commands.
        plain = " ".join(printable(text).split()).translate(str.maketrans("[]", "()"))
        # Without noise in the phonemes' lengths, what fits today also fits tomorrow.
        steady = SynthesisConfig(noise_w_scale=0.0)
        pause, pieces = np.zeros(round(_PAUSE * self.rate), np.float32), []
        for part in textwrap.wrap(plain, _MOST_LETTERS):
            for sentence in self._piper.synthesize(part, steady):
                if any(map(str.isalpha, sentence.phonemes)):
                    pieces += [pause, self._trimmed(sentence.audio_float_array)]
        return np.concatenate([pause[:0], *pieces[1:]])[:, None]

    def _trimmed(self, sound: Samples) -> Samples:
        margin, audible = round(_MARGIN * self.rate), np.flatnonzero(np.abs(sound) > _AUDIBLE)
        sound = np.pad(sound, margin)[audible[0] : audible[-1] + 2 * margin]
        from_edge = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1])
        return (sound * np.minimum(from_edge / margin, 1)).astype(np.float32)


def _found(name: str, models: Path | None) -> tuple[Path, Callable[[], ModelError]]:
    """The network's file, and what to say should it fail to load."""
    if parts := _NAME.fullmatch(name):
        file = f"en/{'/'.join(parts.groups())}/{name}.onnx"
        # Only the default voice is pinned, so that voices published later can be named too.
        pin = VOICE if file in VOICE.files else Pin(VOICE.name, "main", dict.fromkeys([f"{file}.json", file]))
        folder = model_folder(pin, models)
        return folder / file, lambda: damaged(pin, folder)
    if not os.path.isfile(name):
        raise ModelError(f"is not a voice; {_CHOICE}", name)
    if not os.path.isfile(f"{name}.json"):
        raise ModelError(
            f"has no {Path(name).name}.json beside it; give the .onnx file, and keep the two together", name
        )
    return Path(name), lambda: ModelError("is damaged, or is not a Piper voice; download it again", name)
