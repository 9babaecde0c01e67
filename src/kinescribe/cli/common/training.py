"""What the commands that train share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from kinescribe.cli.common.progress import progress_bar
from kinescribe.errors import OutputError, printable
from kinescribe.storage.outputs import check_writable

if TYPE_CHECKING:
    from rich.console import Console

    from kinescribe.training.motion.datasets import Example


def check_output_file(output: Path, kind: str, suffix: str) -> None:
    if output.suffix != suffix or output.is_dir():
        raise OutputError(f"is no name for a {kind}; choose a file that ends in {suffix}", output)
    check_writable(output)


def training_console() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def reading_options(fps: float | None, layout: str | None, skeleton: Path | None) -> dict[str, Any]:
    """The keyword arguments that tell a data set's reader about its takes."""
    from kinescribe.motion.body.rig.mapping import read_mapping
    from kinescribe.motion.readers import Given

    return {"given": Given(fps, layout), "mapping": read_mapping(skeleton)}


def read_data(data: Path, seed: int, options: dict[str, Any], console: "Console") -> "list[Example]":
    """Read the training and validation takes, with `reading_options`. The test takes are never read."""
    from kinescribe.training.motion.datasets import read_examples

    with progress_bar() as progress:
        examples, notes = read_examples(data, splits=("train", "validation"), seed=seed, progress=progress, **options)
    for note in notes:
        console.print(printable(f"{data}: {note}"))
    return examples
