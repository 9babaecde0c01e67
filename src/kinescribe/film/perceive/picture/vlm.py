"""Asking a small vision-language model about a few frames of a shot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from kinescribe.film.media.boxes import Floats, Picture, resized
from kinescribe.film.networks.converted import Network, tokenizer_of
from kinescribe.film.networks.language import Language, Memory
from kinescribe.film.networks.siglip import sight
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import WORDING

_SIDE = 384
"""A frame's side in pixels. It takes half the time of the model's own 512. At 320 the model confuses people."""
_OPENING, _END = "<|im_start|>User:", "<end_of_utterance>"
_BEFORE_PICTURE, _AFTER_PICTURE = "<fake_token_around_image><global-img>", "<fake_token_around_image>"
_CLOSING = f"{_END}\nAssistant:"


class VisionLanguageModel:
    def __init__(self, models: Path | None) -> None:
        self._models, self._sight, self.language = models, Network(sight, WORDING, models), Language(models)

    def watch(self, frames: Sequence[Picture]) -> "Watched":
        """Read frames as its video prompt lays them out. It was trained on stretched ones, without black bars."""
        parts = [self.embedded(f"{_OPENING} You are provided the following series of frames from a video.\n")]
        for second, frame in enumerate(frames):
            (tokens,) = self._sight(pictures=resized(frame, _SIDE, _SIDE)[None])[0]
            parts += [
                self.embedded(f"\nFrame from 00:{second:02}:{_BEFORE_PICTURE}"),
                tokens,
                self.embedded(_AFTER_PICTURE),
            ]
        return Watched(self, self.language.read(np.vstack([*parts, self.embedded("\n\n")])[None])[1])

    def tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids

    def embedded(self, text: str) -> Floats:
        return self.language.embedded(self.tokens(text))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return tokenizer_of(WORDING, model_folder(WORDING, self._models))


@dataclass(frozen=True)
class Watched:
    """Frames that the model has read once, for every question that follows."""

    model: VisionLanguageModel
    memory: Memory

    def answer(self, question: str, opening: str, most_tokens: int) -> str:
        """An answer of at most one sentence, which begins with `opening`."""
        model, language = self.model, self.model.language
        written, fresh, memory = model.tokens(opening), model.embedded(question + _CLOSING + opening), self.memory
        for _ in range(most_tokens):
            states, memory = language.read(fresh[None], memory)
            written += language.likeliest(states).tolist()
            if written[-1] in model.tokens(f".{_END}"):
                break
            fresh = language.embedded(written[-1:])
        return model.tokenizer.decode(written).strip()

    def odds(self, questions: Sequence[str]) -> Floats:
        """The log odds of yes against no, for each question.

        All go in one sequence, as a tree in which each token sees those on its own path from the frames.
        """
        if not questions:
            return np.zeros(0)
        language = self.model.language
        paths = [tuple(self.model.tokens(f"Answer yes or no. {question}{_CLOSING}")) for question in questions]
        nodes = list(dict.fromkeys(path[: length + 1] for path in paths for length in range(len(path))))
        visible = np.array([[node[: len(other)] == other for other in nodes] for node in nodes])
        tokens = language.embedded(node[-1] for node in nodes)[None]
        states, _ = language.read(tokens, self.memory, [nodes.index(path) for path in paths], visible)
        yes, no = language.unembedded(self.model.tokens(" Yes No"))
        return states[0] @ (yes - no)
