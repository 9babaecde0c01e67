"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.limits import MAX_FPS, MIN_FPS
from kinescribe.motion.readers import up_axis


def _checked_axis(typed: str | None) -> str | None:
    try:
        return up_axis(typed)
    except InputError as error:
        raise BadParameter(error.cause) from error


Fps = Annotated[float | None, Option(min=MIN_FPS, max=MAX_FPS, help="Motion: frames a second, in place of the file's.")]
Layout = Annotated[
    str | None, Option(help="Motion: the order of unnamed joints, such as coco or kinect. Usually worked out.")
]
Skeleton = Annotated[Path | None, Option(help='Motion: JSON that names joints: {"left_wrist": "joint7"}.')]
Up = Annotated[
    str | None,
    Option(
        metavar="AXIS",
        callback=_checked_axis,
        help="Motion: the axis that points up: x, y, z, -x, -y or -z. Usually worked out.",
    ),
]
Model = Annotated[Path | None, Option(help="Motion: a model that `kinescribe train motion` wrote.")]
Db = Annotated[Path, Option(envvar="KINESCRIBE_DB", help="The index.", readable=False)]
Start = Annotated[float | None, Option("--from", min=0, help="Describe from this second on.")]
End = Annotated[float | None, Option("--to", min=0, help="Describe up to this second.")]
Subtitles = Annotated[Path | None, Option(help="Film: SRT, WebVTT or ASS, for when people speak.", readable=False)]
Cast = Annotated[
    Path | None,
    Option(
        help="Film: a folder of named photographs, a CSV of names, or the JSON that `ground` wrote.", readable=False
    ),
]
Models = Annotated[
    Path | None,
    Option(envvar="KINESCRIBE_MODELS", help="Film: a folder that holds the pretrained models, in place of the hub."),
]
Faces = Annotated[
    Path | None,
    Option(envvar="KINESCRIBE_FACES", help="Film: an ONNX face recogniser, in place of SFace.", readable=False),
]
