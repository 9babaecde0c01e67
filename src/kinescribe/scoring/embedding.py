"""A pretrained text encoder's vector for each token of a sentence."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from kinescribe.extras import require
from kinescribe.models.hub import damaged, model_folder
from kinescribe.models.pins import Pin
from kinescribe.models.pretrained import load_pretrained
from kinescribe.motion.kinematics.joints import Array
from kinescribe.progress import Progress

_MOST_TOKENS = 512
_TOKENS_AT_ONCE = 1024


class Embedder:
    """Runs each distinct sentence once, and keeps what `keep` makes of its (tokens, features) vectors.

    The model is fetched with the first sentence, so that bad input is refused before a download.
    """

    def __init__(self, pin: Pin, models: Path | None, keep: Callable[[Array], Array], **settings: Any) -> None:
        require("scoring by meaning, which --no-neural leaves out,", "evaluate")
        if models:
            model_folder(pin, models)
        self._pin, self._models, self._keep, self._settings = pin, models, keep, settings
        self._kept: dict[tuple[int, ...], Array] = {}

    @cached_property
    def _network(self) -> Any:
        return load_pretrained(
            self._pin, "AutoModel", self._models, exact=True, add_pooling_layer=False, **self._settings
        )[0]

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        folder = model_folder(self._pin, self._models)
        try:
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # the library raises the base class itself
            raise damaged(self._pin, folder) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return tokenizer

    def tokens(self, sentence: str) -> tuple[int, ...]:
        """The sentence's token numbers, with those that mark its start and its end."""
        return tuple(self._tokenizer.encode(sentence).ids)

    def embed(self, sentences: Iterable[str], progress: Progress) -> dict[str, Array]:
        import torch

        tokens = {sentence: self.tokens(sentence) for sentence in set(sentences)}
        new = sorted(set(tokens.values()) - self._kept.keys(), key=lambda ids: (len(ids), ids))
        done, total = 0, sum(map(len, new))
        for length, alike in groupby(new, key=len):  # sentences of one length need no padding
            rows, size = list(alike), _TOKENS_AT_ONCE // length
            for batch in (rows[first : first + size] for first in range(0, len(rows), size)):
                with torch.inference_mode():
                    vectors = self._network(torch.tensor(batch)).last_hidden_state.numpy()
                self._kept.update(zip(batch, map(self._keep, vectors), strict=True))
                done += length * len(batch)
                progress(f"tokens through {self._pin.short_name}", done, total)
        return {sentence: self._kept[ids] for sentence, ids in tokens.items()}
