"""`kinescribe train film`, which trains the joint model."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from kinescribe.cli.common.arguments import input_argument, output_option
from kinescribe.cli.common.options import Cast, Models
from kinescribe.cli.common.progress import progress_bar
from kinescribe.cli.common.training import check_output_file, training_console
from kinescribe.extras import require
from kinescribe.storage.files import check_output, path_as_text
from kinescribe.storage.outputs import write_output


class Part(StrEnum):
    attention = "attention"
    supervision = "supervision"
    statistics = "statistics"
    body = "body"
    scene = "scene"
    previous_grounding = "previous-grounding"


def film(
    data: Annotated[Path, input_argument("Films with scripts or corrected descriptions, or MPII-MD or LSMDC.")],
    output: Annotated[Path, output_option("The model to write.")] = Path("film.model"),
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
    require("training on film", "film", "ground")
    check_output_file(output, "model", ".model")
    check_output(output, [cast])

    from kinescribe.training.film.joint.data import NOT_SIMULATED, examples_in, simulated_examples
    from kinescribe.training.film.joint.recipe import train_joint

    console, checkpoint = training_console(), output.with_suffix(".checkpoint")
    parts: set[Any] = {part.value for part in without or []} | set(NOT_SIMULATED if simulate else ())
    with progress_bar() as progress:
        if simulate:
            examples = simulated_examples(data, parts, progress)
        else:
            examples = examples_in(data, cast, models, parts, console, progress)
    write_output(output, train_joint(examples, path_as_text(output.stem), parts, steps, checkpoint, console).to_bytes())
    checkpoint.unlink()
    console.print(f"wrote {output}")
