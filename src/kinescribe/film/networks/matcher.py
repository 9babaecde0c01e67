"""SigLIP 2 (Tschannen et al. 2025), which says how well a phrase matches a picture."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from kinescribe.film.media.boxes import Floats, Picture, resized
from kinescribe.film.networks.converted import Network, tokenizer_of, weights_of
from kinescribe.film.networks.siglip import WIDTH, phrase_embedding, picture_embedding
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import MATCHING

SCALE = 112.67
"""The model's own: two phrases' cosines with a picture, times this, differ by their log odds."""
SIDE = 224
_TOKENS, _PAD = 64, 0


class Matcher:
    def __init__(self, models: Path | None) -> None:
        self._pictures, self._phrases = (
            Network(one, MATCHING, models) for one in (picture_embedding, phrase_embedding)
        )
        self._models, self._row, self.identity = models, cache(self._read_row), self._pictures.identity

    def picture(self, picture: Picture) -> Floats:
        """The embedding, of length one. The picture is stretched to a square, as those in training were."""
        return unit(self._pictures(pictures=resized(picture, SIDE, SIDE)[None])[0].ravel())

    def phrases(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return np.zeros((0, WIDTH), np.float32)
        tokens = ([*self._tokenizer.encode(text.lower()).ids, *[_PAD] * _TOKENS][:_TOKENS] for text in texts)
        return unit(self._phrases(tokens=np.array([list(map(self._row, own)) for own in tokens]))[0][:, 0])

    def _read_row(self, token: int) -> Floats:
        with weights_of(MATCHING, self._folder) as weights:
            return weights.row("text_model.embeddings.token_embedding.weight", token)

    @cached_property
    def _folder(self) -> Path:
        return model_folder(MATCHING, self._models)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return tokenizer_of(MATCHING, self._folder)


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
