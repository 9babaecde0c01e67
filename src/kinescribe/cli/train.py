"""`kinescribe train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from kinescribe.cli.failure import exit_on_error
from kinescribe.errors import OutputError
from kinescribe.extras import require
from kinescribe.files import check_output

if TYPE_CHECKING:
    from rich.console import Console

app = typer.Typer(help="Make a model.", no_args_is_help=True)


@app.command()
def motion(
    data: Annotated[Path, Option(help="The folder of motion sets.")] = Path("../shared/data/motion"),
    output: Annotated[Path, Option("--output", "-o", help="The model to write.")] = Path("motion-1.model"),
    steps: Annotated[int, Option(min=1, help="Batches in the first stage; the other stages scale with it.")] = 20_000,
) -> None:
    """Rebuild the bundled motion model. Run it again to resume from OUTPUT.checkpoint."""
    with exit_on_error():
        require("training", "train")
        _check_output_file(output, "model", ".model")

        from kinescribe.training.motion.recipe import read_training_sets, train

        console = _console()
        recordings = read_training_sets(data, console)
        train(recordings, output, output.with_suffix(".checkpoint"), steps, console)
        console.print(f"wrote {output}")


@app.command()
def heads(
    data: Annotated[Path, Option(help="The folder of video sets.")] = Path("../shared/data/video"),
    output: Annotated[Path, Option("--output", "-o", help="The folder to write the weights in.")] = Path("film-1"),
    steps: Annotated[int, Option(min=1, help="Batches for the detector; the other stages scale with it.")] = 7500,
) -> None:
    """Rebuild the bundled head detector and the judge of looks. Run it again to resume from OUTPUT/checkpoints."""
    with exit_on_error():
        require("training on film", "film", "train")
        check_output(output)

        from kinescribe.training.film.recipe import train

        console = _console()
        train(data, output, steps, console)
        console.print(f"wrote {output}")


@app.command()
def depth(
    data: Annotated[Path, Option(help="The folder of motion sets.")] = Path("../shared/data/motion"),
    output: Annotated[Path, Option("--output", "-o", help="The network to write.")] = Path("depth-1.onnx"),
    steps: Annotated[int, Option(min=1, help="Batches.")] = 12_000,
) -> None:
    """Rebuild the bundled network that gives depth to points in a picture. Run it again to resume from OUTPUT.pt."""
    with exit_on_error():
        require("training", "train")
        _check_output_file(output, "network", ".onnx")

        from kinescribe.training.motion.depth_recipe import train
        from kinescribe.training.motion.recipe import read_training_sets

        console = _console()
        train(read_training_sets(data, console), output, steps, console)
        console.print(f"wrote {output}")


def _check_output_file(output: Path, kind: str, suffix: str) -> None:
    if output.suffix != suffix or output.is_dir():
        raise OutputError(f"is no name for a {kind}; choose a file that ends in {suffix}", output)
    check_output(output)


def _console() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
