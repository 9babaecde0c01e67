"""Named-entity recognition: how likely each word is to be a person's name."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kinescribe.english.lexicon import WORD
from kinescribe.models.hub import damaged
from kinescribe.models.pins import NAMES
from kinescribe.models.pretrained import load_pretrained

_BATCH, _MOST_TOKENS = 16, 256


class Chances(NamedTuple):
    person: float
    entity: float
    """The chance of a name of any kind: a person, a place, a company."""


class Recogniser:
    def __init__(self, models: Path | None) -> None:
        self._models = models

    def __call__(self, texts: Sequence[str]) -> list[dict[int, Chances]]:
        """For each text, the chances of each word, keyed by the character at which it starts."""
        import torch

        found = []
        for first in range(0, len(texts), _BATCH):
            network, tokenizer = self._loaded
            batch = tokenizer.encode_batch([_in_title_case(text) for text in texts[first : first + _BATCH]])
            ids, mask = torch.tensor([one.ids for one in batch]), torch.tensor([one.attention_mask for one in batch])
            with torch.inference_mode():
                chances = network(input_ids=ids, attention_mask=mask).logits.float().softmax(-1)
            label = network.config.label2id
            person, entity = chances[..., [label["B-PER"], label["I-PER"]]].sum(-1), 1 - chances[..., label["O"]]
            for one, *rows in zip(batch, person.tolist(), entity.tolist(), strict=True):
                tokens = zip(one.offsets, *rows, strict=True)
                found.append({start: Chances(*pair) for (start, end), *pair in tokens if end > start})
        return found

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from tokenizers import BertWordPieceTokenizer

        network, folder = load_pretrained(NAMES, "BertForTokenClassification", self._models)
        try:
            tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=False)
        except Exception as error:  # the tokenizer raises plain exceptions
            raise damaged(NAMES, folder) from error
        tokenizer.enable_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return network, tokenizer


def _in_title_case(text: str) -> str:
    """Turn THOM into Thom. Scripts often write names in capitals, which the model takes for companies."""

    def recased(word: re.Match[str]) -> str:
        title = word[0].title()
        return title if word[0].isupper() and len(title) == len(word[0]) > 2 else word[0]

    return WORD.sub(recased, text)
