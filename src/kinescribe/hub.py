"""Pretrained models: from a folder of the user's, or downloaded once from Hugging Face."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from kinescribe.errors import ModelError, reading
from kinescribe.integrity import distrust, is_intact, noted_digest

APPEARANCE = "facebook/dinov2-small"
WORDING = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
NAMES = "dslim/bert-base-NER"
TOKEN_MEANING = "FacebookAI/roberta-large"
SENTENCE_MEANING = "sentence-transformers/paraphrase-mpnet-base-v2"
VOICES = "rhasspy/piper-voices"

_FILES = {
    APPEARANCE: ("config.json", "model.safetensors"),
    WORDING: ("config.json", "tokenizer.json", "model.safetensors"),
    NAMES: ("config.json", "vocab.txt", "model.safetensors"),
    TOKEN_MEANING: ("config.json", "tokenizer.json", "model.safetensors"),
    SENTENCE_MEANING: ("config.json", "tokenizer.json", "model.safetensors"),
}


def damaged(name: str, folder: Path, files: Sequence[str] = ()) -> ModelError:
    """For a model that fails to load. The next run checks every byte of it."""
    from huggingface_hub.constants import HF_HUB_CACHE

    files = files or _FILES[name]
    for file in files:
        distrust(folder / file)
    if folder.is_relative_to(HF_HUB_CACHE):
        cause = "is damaged, or too large for the memory that is free; run this again, which replaces damaged files"
        return ModelError(cause, folder)
    return ModelError(f"is damaged or isn't {name}; {_fetch_again(name, files, folder)}", folder)


def model_folder(name: str, models: Path | None, files: Sequence[str] = ()) -> Path:
    """Checked, or downloaded if need be. The user's own folder is only ever read. `files` picks from a collection."""
    from kinescribe.download import downloaded

    files = files or _FILES[name]
    return _in_folder(name, files, models) if models else downloaded(name, files)


def _in_folder(name: str, files: Sequence[str], models: Path) -> Path:
    folder = models / name.split("/")[1]
    for file in files:
        if not os.path.isfile(folder / file):
            raise ModelError(f"has no {file}; fill it with: {_command(name, files, folder)}", folder)
        with reading(folder / file):
            if is_intact(folder / file, noted_digest(folder, file)) is False:
                fix = _fetch_again(name, files, folder)
                raise ModelError(f"is damaged: {file} has changed since it was downloaded; {fix}", folder)
    return folder


def _fetch_again(name: str, files: Sequence[str], folder: Path) -> str:
    return f"fetch it again: {_command(name, files, folder)} --force-download"


def _command(name: str, files: Sequence[str], folder: Path) -> str:
    return shlex.join(["hf", "download", name, *files, "--local-dir", str(folder)])
