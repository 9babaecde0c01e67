"""Finding a pretrained model's files: in a folder of the user's, or downloaded once from Hugging Face."""

import os
import shlex
from pathlib import Path

from kinescribe.errors import ModelError, reading
from kinescribe.models.integrity import distrust, is_intact
from kinescribe.models.pins import Pin


def model_folder(pin: Pin, models: Path | None) -> Path:
    """The folder that holds the pinned files, checked. The user's own folder, `models`, is only ever read."""
    if not models:
        from kinescribe.models.download import downloaded

        return downloaded(pin)
    folder = models / pin.short_name
    for file, digest in pin.files.items():
        if not os.path.isfile(folder / file):
            raise ModelError(f"has no {file}; fill it with: {_command(pin, folder)}", folder)
        with reading(folder / file):
            if not is_intact(folder / file, digest):
                fix = _fetch_again(pin, folder)
                raise ModelError(f"has a {file} that is damaged or of another version; {fix}", folder)
    return folder


def damaged(pin: Pin, folder: Path) -> ModelError:
    """The error for a model that fails to load. The next run checks every byte of it."""
    from huggingface_hub.constants import HF_HUB_CACHE

    for file in pin.files:
        distrust(folder / file)
    cause = "is damaged, or too large for the memory that is free"
    is_cached = folder.is_relative_to(HF_HUB_CACHE)
    fix = "run this again, which replaces damaged files" if is_cached else _fetch_again(pin, folder)
    return ModelError(f"{cause}; {fix}", folder)


def _fetch_again(pin: Pin, folder: Path) -> str:
    return f"fetch it again: {_command(pin, folder)} --force-download"


def _command(pin: Pin, folder: Path) -> str:
    return shlex.join(["hf", "download", pin.name, *pin.files, "--revision", pin.revision, "--local-dir", str(folder)])
