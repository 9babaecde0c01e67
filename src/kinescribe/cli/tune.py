"""`kinescribe tune`, which searches for a sentence model's best settings."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from kinescribe.cli.common.arguments import output_option
from kinescribe.cli.common.options import Fps, Layout, Skeleton
from kinescribe.cli.common.training import check_output_file, read_data, reading_options, training_console
from kinescribe.errors import KinescribeError, printable, reading
from kinescribe.extras import require
from kinescribe.storage.files import path_as_text
from kinescribe.storage.outputs import write_output

if TYPE_CHECKING:
    from kinescribe.training.motion.paper.tuning import Trial


def tune(
    data: Annotated[Path, Option(help="A data set, as for `train motion`.", readable=False, show_default=False)],
    output: Annotated[Path, output_option("Where to write the best model.")] = Path("best.model"),
    config: Annotated[
        str | None, Option(help="A preset, or a TOML file whose lists are the grid.", show_default="the paper's grid")
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="Batches a trial, in place of the config's epochs.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="Trials at once.", show_default="one a GPU, or a core")] = None,
    ray: Annotated[str, Option(metavar="ADDRESS", help="A Ray cluster: HOST:PORT, or auto.")] = "local",
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
) -> None:
    """Search a grid of sentence models with Ray Tune. Run it again to resume from OUTPUT.checkpoint."""
    require("tuning", "train", "tune")
    check_output_file(output, "model", ".model")
    from kinescribe.training.motion.datasets import kind_of
    from kinescribe.training.motion.paper.config import read_grid, usual_preset
    from kinescribe.training.motion.paper.tuning import Search, run_search

    grid, console = read_grid(config or usual_preset(kind_of(data)), steps), training_console()
    examples = read_data(data, grid.configs[0].split_seed, reading_options(fps, layout, skeleton), console)
    search = Search(grid.configs, path_as_text(output.stem), output.with_suffix(".checkpoint").absolute())
    console.print(f"{len(grid.configs)} trials")
    with reading(data):
        trials = run_search(search, examples, ray, jobs, partial(_report, grid.axes))
        if trials[0].failure:
            raise KinescribeError(f"every trial failed, the first with: {trials[0].failure}")
    typer.echo("\n".join(["BLEU-4  on the validation takes", *(_row(trial, grid.axes) for trial in trials)]))
    with reading(trials[0].model):
        write_output(output, trials[0].model.read_bytes())
    console.print(f"wrote {output}")
    if trials[-1].failure:
        raise typer.Exit(1)


def _report(axes: list[str], trial: "Trial") -> None:
    typer.echo(_row(trial, axes), err=True)


def _row(trial: "Trial", axes: list[str]) -> str:
    settings = ", ".join(f"{name} = {json.dumps(getattr(trial.config, name))}" for name in axes)
    return printable(f"failed  {settings}: {trial.failure}" if trial.failure else f"{trial.bleu:6.1f}  {settings}")
