"""A description said aloud over its film. Nothing here imports the `speech` extra until it is called."""

from os import PathLike
from pathlib import Path

from kinescribe.description import Description, load
from kinescribe.export.spoken.report import LeftOut, Spoken, Utterance
from kinescribe.extras import require
from kinescribe.progress import Progress, silent

__all__ = ["LeftOut", "Spoken", "Utterance", "speak"]


def speak(
    description: Description | str | PathLike[str],
    path: str | PathLike[str],
    *,
    extended: bool = False,
    voice: str | PathLike[str] | None = None,
    source: str | PathLike[str] | None = None,
    models: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Spoken:
    """Write the film with a track of audio description (.mp4, .mkv, .mov), or that track alone (.wav).

    `description` is of a film, or is the path of a saved one. A sentence that doesn't fit between the lines of dialogue
    is left out and listed in the result, unless `extended` holds the picture for it. `voice` is a Piper voice's name or
    its .onnx file. `source` is the film, if it has moved. `models` is a folder that holds the voices, in place of the
    hub.
    """
    require("speaking a description", "speech")
    from kinescribe.export.options import Options
    from kinescribe.export.spoken.production import produce

    saved = None
    if not isinstance(description, Description):
        saved, description = Path(description), load(description)
    files = Options(source=None if source is None else Path(source), saved=saved)
    folder = None if models is None else Path(models)
    return produce(description, Path(path), files, extended, None if voice is None else str(voice), folder, progress)
