"""Pretrained models: from a folder of the user's, or downloaded once from Hugging Face."""

import os
from pathlib import Path

from kinescribe.errors import ModelError

APPEARANCE = "facebook/dinov2-small"
WORDING = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
NAMES = "dslim/bert-base-NER"
TOKEN_MEANING = "FacebookAI/roberta-large"
SENTENCE_MEANING = "sentence-transformers/paraphrase-mpnet-base-v2"

_FILES = {
    APPEARANCE: ("config.json", "model.safetensors"),
    WORDING: ("config.json", "tokenizer.json", "model.safetensors"),
    NAMES: ("config.json", "vocab.txt", "model.safetensors"),
    TOKEN_MEANING: ("config.json", "tokenizer.json", "model.safetensors"),
    SENTENCE_MEANING: ("config.json", "tokenizer.json", "model.safetensors"),
}


def damaged(name: str, folder: Path) -> ModelError:
    return ModelError(f"is damaged or isn't {name}; fetch it again: hf download {name} --force-download", folder)


def model_folder(name: str, models: Path | None) -> Path:
    """Checked, or downloaded if need be."""
    return _in_folder(name, models) if models else _downloaded(name)


def _in_folder(name: str, models: Path) -> Path:
    folder = models / name.split("/")[1]
    for file in _FILES[name]:
        if not os.path.isfile(folder / file):
            raise ModelError(f"has no {file}; fill it with: hf download {name} --local-dir {folder}", folder)
    return folder


def _downloaded(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    stored = [try_to_load_from_cache(name, file) for file in _FILES[name]]
    if all(isinstance(path, str) for path in stored):
        return Path(str(stored[0])).parent
    try:
        return Path(snapshot_download(name, allow_patterns=list(_FILES[name])))
    except Exception as error:  # the hub's client raises errors of several libraries
        cause = f"{name} can't be downloaded ({type(error).__name__})"
        raise ModelError(f"{cause}; check the network and the disk, or give a folder with --models") from error
