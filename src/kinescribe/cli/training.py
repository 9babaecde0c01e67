"""What the commands that train share."""

from pathlib import Path
from typing import TYPE_CHECKING

from kinescribe.cli.outputs import check_writable
from kinescribe.cli.progress import progress_bar
from kinescribe.errors import OutputError, printable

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


def read_data(
    data: Path, seed: int, fps: float | None, layout: str | None, skeleton: Path | None, console: "Console"
) -> "list[Example]":
    """The training and validation takes. The test takes are never read."""
    from kinescribe.motion.readers import Given
    from kinescribe.motion.rig.mapping import read_mapping
    from kinescribe.training.motion.datasets import read_examples

    given, mapping = Given(fps, layout), read_mapping(skeleton)
    with progress_bar() as progress:
        examples, notes = read_examples(
            data, splits=("train", "validation"), seed=seed, given=given, mapping=mapping, progress=progress
        )
    for note in notes:
        console.print(printable(f"{data}: {note}"))
    return examples
