"""`kinescribe evaluate`, which scores a motion model or a file of sentences."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from kinescribe.cli import evaluate_film
from kinescribe.cli.common.arguments import check_suffix, input_argument, output_option
from kinescribe.cli.common.failure import note
from kinescribe.cli.common.options import Fps, Layout, Model, Skeleton
from kinescribe.cli.common.progress import progress_bar
from kinescribe.cli.common.training import reading_options
from kinescribe.motion.kinematics.limits import MAX_BEAM
from kinescribe.storage.outputs import check_writable

if TYPE_CHECKING:
    from kinescribe.scoring.evaluation import Evaluation
    from kinescribe.scoring.meaning import Meaning

app = typer.Typer(help="Score a model, or a file of sentences.", no_args_is_help=True)
app.command()(evaluate_film.film)


class Part(StrEnum):
    train = "train"
    validation = "validation"
    test = "test"
    all = "all"


Split = Annotated[Part, Option(case_sensitive=False, help="Which takes of a data set.")]
Neural = Annotated[bool, Option(help="BERTScore and the similarity. They download 1.9 GB once, and take minutes.")]
Models = Annotated[
    Path | None,
    Option(envvar="KINESCRIBE_MODELS", help="A folder that holds the pretrained models, in place of the hub."),
]
AsJson = Annotated[bool, Option("--json", help="Print each system's scores as one line of JSON.")]
Output = Annotated[Path | None, output_option("Also write the scores to a .json file.")]


@app.command()
def motion(
    data: Annotated[Path, Option(help="A data set, as for `train motion`.", readable=False, show_default=False)],
    model: Model = None,
    split: Split = Part.test,
    beam: Annotated[int, Option(min=1, max=MAX_BEAM, help="The beam's width. Runners-up are scored too.")] = 1,
    neural: Neural = True,
    models: Models = None,
    as_json: AsJson = False,
    output: Output = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
) -> None:
    """Score a motion model's sentences, and their timing, on a data set."""
    _check_output(output, [data, model, skeleton])
    from kinescribe.scoring.motion import evaluate_motion

    options = {"split": split.value, "beam": beam, **reading_options(fps, layout, skeleton)}
    with progress_bar() as progress:
        evaluation = evaluate_motion(data, model, meaning=_meaning(neural, models), progress=progress, **options)
    _show([evaluation], as_json, output)


@app.command()
def text(
    file: Annotated[Path, input_argument("Sentences, as CSV, JSON, JSON lines or plain lines.")],
    references: Annotated[
        list[Path] | None,
        Option(help="A file like that, or a data set. Repeatable. Not needed if FILE holds them too.", readable=False),
    ] = None,
    system: Annotated[str | None, Option(help="Score only this one of FILE's model_outputs.")] = None,
    only_shared: Annotated[
        bool, Option("--only-shared", help="Leave out, and count, ids that one side lacks.")
    ] = False,
    split: Split = Part.test,
    neural: Neural = True,
    models: Models = None,
    as_json: AsJson = False,
    output: Output = None,
    seed: Annotated[int, Option(min=0, help="Draws the split of a data set that has none of its own.")] = 0,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
) -> None:
    """Score another system's sentences."""
    _check_output(output, [file, *(references or []), skeleton])
    from kinescribe.scoring.systems import evaluate_text

    options: dict[str, Any] = {"system": system, "split": split.value, "only_shared": only_shared}
    options |= {"meaning": _meaning(neural, models), "seed": seed, **reading_options(fps, layout, skeleton)}
    with progress_bar() as progress:
        evaluations = evaluate_text(file, *references or [], progress=progress, **options)
    _show(evaluations, as_json, output)


def _check_output(output: Path | None, inputs: Sequence[Path | None]) -> None:
    if output:
        check_suffix(output, (".json",), "must be a .json file")
        check_writable(output, inputs)


def _meaning(neural: bool, models: Path | None) -> "Meaning":
    from kinescribe.scoring.meaning import Meaning

    return Meaning.load(models) if neural else Meaning()


def _show(evaluations: Sequence["Evaluation"], as_json: bool, output: Path | None) -> None:
    from kinescribe.scoring.evaluation import save_evaluations
    from kinescribe.scoring.report import report

    for evaluation in evaluations:
        for line in evaluation.notes:
            note(f"{evaluation.system}: {line}")
    typer.echo("\n".join(one.to_json() for one in evaluations) if as_json else report(evaluations))
    if output:
        save_evaluations(evaluations, output)
