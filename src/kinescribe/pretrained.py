"""Loading a pretrained network with `transformers`."""

from pathlib import Path
from typing import Any

from kinescribe.hub import NAMES, SENTENCE_MEANING, TOKEN_MEANING, damaged, model_folder

_CLASSES = {
    NAMES: "BertForTokenClassification",
    TOKEN_MEANING: "RobertaModel",
    SENTENCE_MEANING: "MPNetModel",
}


def load_pretrained(name: str, models: Path | None, exact: bool = False, **settings: Any) -> tuple[Any, Path]:
    """The network, ready to run, and its folder. Only safetensors are read, and no code from the folder runs.

    `exact` keeps single precision where a faster one exists. `settings` replace those of its configuration.
    """
    import torch
    import transformers

    from kinescribe.precision import HAS_BFLOAT16

    folder = model_folder(name, models)
    kind = getattr(transformers, _CLASSES[name])
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        network, report = kind.from_pretrained(
            folder,
            dtype=torch.bfloat16 if HAS_BFLOAT16 and not exact else torch.float32,
            use_safetensors=True,
            local_files_only=True,
            output_loading_info=True,
            **settings,
        )
    except Exception as error:  # a damaged file can fail in transformers with almost any error
        raise damaged(name, folder) from error
    if report["missing_keys"]:
        raise damaged(name, folder)
    return network.eval(), folder
