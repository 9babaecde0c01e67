"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Cast = Annotated[
    Path | None,
    Option(help="Film: a folder of photographs named after the characters, or a CSV of names.", readable=False),
]
Models = Annotated[
    Path | None,
    Option(envvar="KINESCRIBE_MODELS", help="Film: a folder that holds the pretrained models, in place of the hub."),
]
