"""`kinescribe train film`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from kinescribe.cli.failure import exit_on_error
from kinescribe.cli.options import Cast, Models
from kinescribe.cli.progress import progress_bar
from kinescribe.cli.training import check_output_file, training_console
from kinescribe.extras import require
from kinescribe.files import check_output, path_as_text, write_atomically


class Part(StrEnum):
    attention = "attention"
    supervision = "supervision"
    statistics = "statistics"
    body = "body"
    scene = "scene"
    previous_grounding = "previous-grounding"


def film(
    data: Annotated[
        Path,
        Argument(
            help="Films with scripts or corrected descriptions, or MPII-MD or LSMDC.",
            readable=False,
            show_default=False,
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The model to write.")] = Path("film.model"),
    steps: Annotated[int | None, Option(min=1, help="Batches. By default, enough for ten passes.")] = None,
    without: Annotated[list[Part] | None, Option(case_sensitive=False, help="Leave a part out. Repeatable.")] = None,
    simulate: Annotated[
        bool, Option("--simulate", help="Rebuild the bundled model: DATA is the folder of video sets.")
    ] = False,
    cast: Cast = None,
    models: Models = None,
) -> None:
    """Learn whom to mention, and in what words. Run it again to resume from OUTPUT.checkpoint."""
    if simulate and cast:
        raise typer.BadParameter("doesn't go with --simulate", param_hint="--cast")
    with exit_on_error():
        require("training on film", "film")
        check_output_file(output, "model", ".model")
        check_output(output, filter(None, [cast]))

        from kinescribe.training.film.joint_data import examples_in, simulated_examples
        from kinescribe.training.film.joint_recipe import train_joint
        from kinescribe.training.film.stand_in import NOT_SIMULATED

        console, checkpoint = training_console(), output.with_suffix(".checkpoint")
        parts: set[Any] = {part.value for part in without or []} | set(NOT_SIMULATED if simulate else ())
        with progress_bar() as progress:
            if simulate:
                examples = simulated_examples(data, parts, progress)
            else:
                examples = examples_in(data, cast, models, parts, console, progress)
        write_atomically(
            output, train_joint(examples, path_as_text(output.stem), parts, steps, checkpoint, console).to_bytes()
        )
        checkpoint.unlink()
        console.print(f"wrote {output}")
