"""`kinescribe train`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from kinescribe.cli.failure import exit_on_error
from kinescribe.errors import KinescribeError, OutputError
from kinescribe.files import check_output

app = typer.Typer(help="Make a model.", no_args_is_help=True)


@app.command()
def motion(
    data: Annotated[Path, Option(help="The folder of motion sets.")] = Path("../shared/data/motion"),
    output: Annotated[Path, Option("--output", "-o", help="The model to write.")] = Path("motion-1.model"),
    steps: Annotated[int, Option(min=1, help="Batches in the first stage; the other stages scale with it.")] = 20_000,
) -> None:
    """Rebuild the bundled motion model. Run it again to resume from OUTPUT.checkpoint."""
    with exit_on_error():
        if not (find_spec("torch") and find_spec("onnx")):
            raise KinescribeError('training needs PyTorch and ONNX; in the checkout, run: pip install ".[train]"')
        if output.suffix != ".model" or output.is_dir():
            raise OutputError("is no name for a model; choose a file that ends in .model", output)
        check_output(output)

        from rich.console import Console

        from kinescribe.training.motion.recipe import read_training_sets, train

        console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        recordings = read_training_sets(data, console)
        train(recordings, output, output.with_suffix(".checkpoint"), steps, console)
        console.print(f"wrote {output}")
