"""Distilling a sentence encoder into a table of word vectors, which needs no network to run."""

from collections.abc import Iterable

import numpy as np
import torch
from lemminflect.core.Lemmatizer import Lemmatizer
from tokenizers import Tokenizer
from transformers import AutoModel

from kinescribe.english.names import key_of
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import WORD_MEANING
from kinescribe.motion.kinematics.geometry import unit
from kinescribe.motion.kinematics.joints import Array

_WIDTH, _BATCH, _LONGEST = 128, 512, 16


def word_table(own_words: Iterable[str]) -> dict[str, Array]:
    """The encoder's whole words, the dictionary's verbs, and `own_words`. Words of one stem share their mean."""
    folder = model_folder(WORD_MEANING, None)
    tokenizer, encoder = Tokenizer.from_file(str(folder / "tokenizer.json")), AutoModel.from_pretrained(folder)
    verbs = [word for word, kinds in Lemmatizer()._getLemmaDict().items() if word in kinds.get("VERB", ())]
    known = {*tokenizer.get_vocab(), *verbs, *own_words}
    words = sorted(
        (word for word in known if word.isascii() and word.isalpha() and word.islower() and 1 < len(word) <= _LONGEST),
        key=lambda word: (len(word), word),
    )
    tokenizer.enable_padding()
    vectors = []
    with torch.inference_mode():
        for first in range(0, len(words), _BATCH):
            encoded = tokenizer.encode_batch(words[first : first + _BATCH])
            tokens, mask = (torch.tensor([getattr(one, part) for one in encoded]) for part in ("ids", "attention_mask"))
            vectors.append(unit((encoder(tokens, mask).last_hidden_state * mask[..., None]).sum(1).numpy()))
    keys, rows = np.unique(np.array([key_of(word) for word in words], np.bytes_), return_inverse=True)
    means = np.zeros((len(keys), vectors[0].shape[1]))
    # A short word is likelier to be the stem itself, where a long one may only look like it: "general", "generation".
    np.add.at(means, rows, np.concatenate(vectors) * np.array([[0.6 ** len(word)] for word in words]))
    means = unit(means) - unit(means).mean(0)
    reduced = means @ np.linalg.eigh(means.T @ means)[1][:, -_WIDTH:]
    return {"keys": keys, "vectors": (reduced / abs(reduced).max(1, keepdims=True) * 127).round().astype(np.int8)}
