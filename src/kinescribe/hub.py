"""Pretrained models: from a folder of the user's, or downloaded once from Hugging Face."""

import os
import shlex
from pathlib import Path

from kinescribe.errors import ModelError, reading
from kinescribe.integrity import distrust, is_intact, noted_digest

APPEARANCE = "facebook/dinov2-small"
WORDING = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
NAMES = "dslim/bert-base-NER"
TOKEN_MEANING = "FacebookAI/roberta-large"
SENTENCE_MEANING = "sentence-transformers/paraphrase-mpnet-base-v2"
VOICES = "rhasspy/piper-voices"
VOICE_FILE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
"""Trained from scratch on public-domain recordings, so what it says may be sold."""

_FILES = {
    APPEARANCE: ("config.json", "model.safetensors"),
    WORDING: ("config.json", "tokenizer.json", "model.safetensors"),
    NAMES: ("config.json", "vocab.txt", "model.safetensors"),
    TOKEN_MEANING: ("config.json", "tokenizer.json", "model.safetensors"),
    SENTENCE_MEANING: ("config.json", "tokenizer.json", "model.safetensors"),
    VOICES: (f"{VOICE_FILE}.json", VOICE_FILE),
}


def damaged(name: str, folder: Path) -> ModelError:
    """For a model that fails to load. The next run checks every byte of it."""
    from huggingface_hub.constants import HF_HUB_CACHE

    for file in _FILES[name]:
        distrust(folder / file)
    if folder.is_relative_to(HF_HUB_CACHE):
        cause = "is damaged, or too large for the memory that is free; run this again, which replaces damaged files"
        return ModelError(cause, folder)
    return ModelError(f"is damaged or isn't {name}; fetch it again: {_command(name, folder)} --force-download", folder)


def model_folder(name: str, models: Path | None) -> Path:
    """Checked, or downloaded if need be. The user's own folder is only ever read."""
    from kinescribe.download import downloaded

    return _in_folder(name, models) if models else downloaded(name, _FILES[name])


def _in_folder(name: str, models: Path) -> Path:
    folder = models / name.split("/")[1]
    for file in _FILES[name]:
        if not os.path.isfile(folder / file):
            raise ModelError(f"has no {file}; fill it with: {_command(name, folder)}", folder)
        with reading(folder / file):
            if is_intact(folder / file, noted_digest(folder, file)) is False:
                fix = f"fetch it again: {_command(name, folder)} --force-download"
                raise ModelError(f"is damaged: {file} has changed since it was downloaded; {fix}", folder)
    return folder


def _command(name: str, folder: Path) -> str:
    return shlex.join(["hf", "download", name, *_FILES[name], "--local-dir", str(folder)])
