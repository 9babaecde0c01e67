"""Loading a pretrained network with `transformers`."""

from pathlib import Path
from typing import Any

from kinescribe.models.hub import damaged, model_folder
from kinescribe.models.pins import Pin


def load_pretrained(pin: Pin, kind: str, models: Path | None, exact: bool = False, **settings: Any) -> tuple[Any, Path]:
    """The network, ready to run, and its folder. Only safetensors are read, and no code from the folder runs.

    `kind` is the class in `transformers`. `exact` keeps single precision where a faster one exists.
    `settings` replace those of its configuration.
    """
    import torch
    import transformers

    from kinescribe.models.precision import HAS_BFLOAT16

    folder = model_folder(pin, models)
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        network, report = getattr(transformers, kind).from_pretrained(
            folder,
            dtype=torch.bfloat16 if HAS_BFLOAT16 and not exact else torch.float32,
            use_safetensors=True,
            local_files_only=True,
            output_loading_info=True,
            **settings,
        )
    except Exception as error:  # a damaged file can fail in transformers with almost any error
        raise damaged(pin, folder) from error
    if report["missing_keys"]:
        raise damaged(pin, folder)
    return network.eval(), folder
