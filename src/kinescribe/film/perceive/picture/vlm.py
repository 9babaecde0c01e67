"""Asking a small vision-language model about pictures."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from kinescribe.film.media.boxes import Floats, Picture
from kinescribe.film.networks.converted import Network
from kinescribe.film.networks.language import Language, Memory
from kinescribe.film.networks.sight import sight
from kinescribe.models.hub import damaged, model_folder
from kinescribe.models.pins import WORDING

_OPENING = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER_PICTURE = "<fake_token_around_image>"
_END = "<end_of_utterance>"
_CLOSING = f"{_END}\nAssistant:"


def confidence_of(odds: float) -> float:
    """The chance that log odds stand for. Their third decimal place is noise."""
    return 1 / (1 + math.exp(-round(float(odds), 2)))


class VisionLanguageModel:
    def __init__(self, models: Path | None) -> None:
        self._models, self._sight, self.language = models, Network(sight, WORDING, models), Language(models)

    def look(self, pictures: Sequence[Picture]) -> "Views":
        """Read square pictures. The model was trained on stretched ones, and takes black bars for a dark room."""
        before, after = (self.language.embedded(self.tokens(text)) for text in (_OPENING, _AFTER_PICTURE))
        seen = [self._sight(pictures=picture[None])[0][0] for picture in pictures]
        openings = np.stack([np.vstack([before, tokens, after]) for tokens in seen])
        return Views(self, self.language.read(openings)[1])

    def tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids

    @cached_property
    def tokenizer(self) -> Tokenizer:
        folder = model_folder(WORDING, self._models)
        try:
            return Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing narrower
            raise damaged(WORDING, folder) from error


@dataclass(frozen=True)
class Views:
    """Pictures that the model has read once, for every question that follows."""

    model: VisionLanguageModel
    memory: Memory

    def __getitem__(self, some: slice) -> "Views":
        return replace(self, memory=[part[some] for part in self.memory])

    def answers(self, question: str, most_tokens: int) -> list[str]:
        """An answer of at most one sentence for each picture. All the pictures are decoded as one batch."""
        model, language = self.model, self.model.language
        states, memory = language.read(self._for_each(model.tokens(question + _CLOSING)), self.memory)
        written, going = [list[int]() for _ in states], np.arange(len(states))
        while True:
            chosen = language.likeliest(states)
            for row, token in zip(going, chosen.tolist(), strict=True):
                written[row].append(token)
            left = ~np.isin(chosen, model.tokens(f".{_END}"))
            if not left.any() or len(written[going[0]]) == most_tokens:
                return [model.tokenizer.decode(tokens).strip() for tokens in written]
            if not left.all():
                going, memory = going[left], [part[left] for part in memory]
            states, memory = language.read(language.embedded(chosen[left].tolist())[:, None], memory)

    def odds(self, questions: Sequence[str]) -> Floats:
        """The log odds of yes against no, for each picture and question.

        All go in one sequence, as a tree in which each token sees those on its own path from the picture.
        """
        paths = [tuple(self.model.tokens(f"{question}\nAnswer yes or no.{_CLOSING}")) for question in questions]
        nodes = list(dict.fromkeys(path[: length + 1] for path in paths for length in range(len(path))))
        visible = np.array([[node[: len(other)] == other for other in nodes] for node in nodes])
        tokens = self._for_each(node[-1] for node in nodes)
        states, _ = self.model.language.read(tokens, self.memory, [nodes.index(path) for path in paths], visible)
        yes, no = self.model.language.unembedded(self.model.tokens(" Yes No"))
        return states @ (yes - no)

    def _for_each(self, tokens: Iterable[int]) -> Floats:
        return np.tile(self.model.language.embedded(tokens), (len(self.memory[0]), 1, 1))
