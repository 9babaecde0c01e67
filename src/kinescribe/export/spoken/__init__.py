"""A description said aloud over its film. Nothing here imports the `speech` extra until it is called."""

from os import PathLike
from pathlib import Path

from kinescribe.description import Description
from kinescribe.extras import require
from kinescribe.progress import Progress, silent
from kinescribe.speech.report import LeftOut, Spoken, Utterance

__all__ = ["LeftOut", "Spoken", "Utterance", "speak"]


def speak(
    description: Description | str | PathLike[str],
    path: str | PathLike[str],
    *,
    extended: bool = False,
    voice: str | PathLike[str] | None = None,
    source: str | PathLike[str] | None = None,
    subtitles: str | PathLike[str] | None = None,
    over_dialogue: bool = False,
    models: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Spoken:
    """Write the film with a track of audio description (.mp4, .mkv, .mov), or that track alone (.wav).

    `description` is of a film, or is the path of a saved one, or of a WebVTT, SRT or ASS script. A sentence that
    doesn't fit between the lines of dialogue is left out and listed in the result, unless `extended` holds the picture
    for it, or `over_dialogue` ignores them. `subtitles` says when people speak. `voice` is a Piper voice's name or its
    .onnx file. `source` is the film, for a script or if it has moved. `models` is a folder that holds the voices, in
    place of the hub.
    """
    require("speaking a description", "speech")
    from kinescribe.export.spoken.production import Request, produce

    film, lines, folder = (None if given is None else Path(given) for given in (source, subtitles, models))
    request = Request(film, lines, extended, over_dialogue, None if voice is None else str(voice), folder)
    return produce(
        description if isinstance(description, Description) else Path(description), Path(path), request, progress
    )
