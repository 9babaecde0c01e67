"""Asking a small vision-language model about pictures."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from kinescribe.film.boxes import Boxes, Picture, resized
from kinescribe.hub import WORDING, damaged
from kinescribe.pretrained import load_pretrained

_SIDE, _IMAGE_TOKENS = 512, 64
_OPENING = f"<|im_start|>User:<fake_token_around_image><global-img>{'<image>' * _IMAGE_TOKENS}<fake_token_around_image>"
_CLOSING = "<end_of_utterance>\nAssistant:"


class Views(Protocol):
    """A few pictures of one thing."""

    def answers(self, question: str, most_tokens: int) -> list[str]:
        """One for each picture."""

    def odds(self, questions: Sequence[str]) -> Boxes:
        """The log odds of yes against no, for each picture and question."""


class Viewer:
    def __init__(self, models: Path | None) -> None:
        self._models = models

    def look(self, pictures: Sequence[Picture]) -> Views:
        return _EncodedViews(*self._loaded, pictures)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from tokenizers import Tokenizer

        network, folder = load_pretrained(WORDING, self._models)
        try:
            return network, Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing narrower
            raise damaged(WORDING, folder) from error


class _EncodedViews:
    def __init__(self, network: Any, tokenizer: Any, pictures: Sequence[Picture]) -> None:
        import torch

        self._network, self._tokenizer = network, tokenizer
        # The model was trained on pictures stretched to a square; with black bars it sees dark rooms.
        pixels = torch.from_numpy(np.stack([resized(picture, _SIDE, _SIDE) for picture in pictures]))
        with torch.inference_mode():
            pixels = (pixels.permute(0, 3, 1, 2) / 127.5 - 1).to(network.dtype)
            self._seen = network.model.connector(network.model.vision_model(pixel_values=pixels).last_hidden_state)

    def answers(self, question: str, most_tokens: int) -> list[str]:
        import torch

        with torch.inference_mode():
            prompts = self._embedded(self._tokens(_OPENING + question + _CLOSING))
            written = self._network.generate(
                inputs_embeds=prompts,
                attention_mask=torch.ones(prompts.shape[:2], dtype=torch.long),
                max_new_tokens=most_tokens,
                do_sample=False,
                use_cache=True,
                eos_token_id=self._tokenizer.token_to_id("<end_of_utterance>"),
                pad_token_id=self._tokenizer.token_to_id("<end_of_utterance>"),
            )
        return [text.strip() for text in self._tokenizer.decode_batch(written.tolist())]

    def odds(self, questions: Sequence[str]) -> Boxes:
        """All the questions go in one sequence, in which each sees the picture and itself alone."""
        import torch

        opening = self._tokens(_OPENING)
        parts = [opening, *(self._tokens(f"{question}\nAnswer yes or no.{_CLOSING}") for question in questions)]
        owner = torch.cat([torch.full([len(part)], number) for number, part in enumerate(parts)])
        places = torch.cat([torch.arange(len(part)) + len(opening) * (part is not opening) for part in parts])
        visible = ((owner[:, None] == owner) | (owner == 0)).tril()
        with torch.inference_mode():
            states = self._network.model.text_model(
                inputs_embeds=self._embedded([token for part in parts for token in part]),
                attention_mask=visible.expand(len(self._seen), 1, -1, -1),
                position_ids=places[None],
                use_cache=False,
            ).last_hidden_state[:, np.cumsum([len(part) for part in parts])[1:] - 1]
            yes, no = self._network.lm_head.weight[self._tokens(" Yes No")].float()
            return (states.float() @ (yes - no)).numpy()

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _embedded(self, tokens: list[int]) -> Any:
        import torch

        ids = torch.tensor(tokens)
        embedded = self._network.get_input_embeddings()(ids).repeat(len(self._seen), 1, 1)
        embedded[:, ids == self._tokenizer.token_to_id("<image>")] = self._seen
        return embedded
