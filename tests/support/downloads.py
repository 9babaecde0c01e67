"""The pretrained models that tests need."""

import os

import pytest

from kinescribe import ModelError
from kinescribe.models.hub import model_folder
from kinescribe.storage.files import sha256_of


def pretrained(pin):
    """The model's folder. If it can't be downloaded the test is skipped, except in CI, where it fails."""
    try:
        return model_folder(pin, None)
    except ModelError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def repin(patch, pin, folder):
    """Pin a model to the stand-in files in `folder`."""
    for file in pin.files:
        patch.setitem(pin.files, file, sha256_of(folder / file))
