"""`kinescribe plot`, which draws a motion model's attention and scores."""

from collections.abc import Callable, Sequence
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from kinescribe.cli.common.arguments import check_order, input_argument, output_option
from kinescribe.cli.common.failure import exit_on_error, note
from kinescribe.cli.common.options import Fps, Layout, Model, Skeleton, Up
from kinescribe.cli.common.progress import progress_bar
from kinescribe.errors import InputError, printable, reading
from kinescribe.extras import require
from kinescribe.film.media.suffixes import is_film
from kinescribe.motion.kinematics.limits import MAX_BEAM
from kinescribe.storage.files import path_as_text
from kinescribe.storage.outputs import check_writable

if TYPE_CHECKING:
    from kinescribe.plots import Captioned

app = typer.Typer(help="Draw where a motion model looks, and how well it times its words.", no_args_is_help=True)

File = Annotated[Path, input_argument("A motion file.")]
Still = Annotated[Path, output_option("A .png, .svg or .pdf file.", show_default=False)]
Start = Annotated[float | None, Option("--from", min=0, help="Draw from this second on.")]
End = Annotated[float | None, Option("--to", min=0, help="Draw up to this second.")]
Beam = Annotated[int, Option(min=1, max=MAX_BEAM, help="The beam's width. The best caption is drawn.")]
Clip = Annotated[str | None, Option(help="The clip, in a file of several.")]
Words = Annotated[list[str] | None, Option(help="A word of the caption, in place of its action words. Repeatable.")]
Sharpness = Annotated[float, Option(min=0, help="F of eq. 17. A lower one shows more poses.")]


def _plot_of_take(draw: Callable[..., None]) -> Callable[..., None]:
    """Make `draw(take, output, ...)` a command, with the options that choose and caption the take added to its own."""

    def command(
        file: File,
        start: Start = None,
        end: End = None,
        model: Model = None,
        beam: Beam = 1,
        clip: Clip = None,
        fps: Fps = None,
        layout: Layout = None,
        skeleton: Skeleton = None,
        up: Up = None,
        **own: Any,
    ) -> None:
        check_order(start, end)
        _check_output(own["output"], [file, model, skeleton], moving=draw is animation)
        with reading(file):
            if is_film(file):
                raise InputError("is a film, and these figures are of motion capture; choose a motion file")
            from kinescribe.plots import captioned

            motion: dict[str, Any] = {"clip": clip, "fps": fps, "layout": layout, "skeleton": skeleton, "up": up}
            take = captioned(file, start=start, end=end, model=model, beam=beam, **motion)
            draw(take, **own)
        note(f"{file}: {'; '.join(take.body.notes)}")
        typer.echo(printable(take.caption.text))

    file, *shared, _ = signature(command).parameters.values()
    _, *own = signature(draw).parameters.values()
    vars(command)["__signature__"] = Signature([file, *own, *shared])  # Typer reads the options from it
    app.command(draw.__name__, help=draw.__doc__)(command)
    return draw


@_plot_of_take
def attention(take: "Captioned", output: Still) -> None:
    """Each word's attention over time, with its peak and its window."""
    from kinescribe.plots import attention_figure, save_figure

    save_figure(attention_figure(take), output)


@_plot_of_take
def words(take: "Captioned", output: Still, word: Words = None, sharpness: Sharpness = 100) -> None:
    """Skeletons faded by each action word's attention."""
    from kinescribe.plots import save_figure, word_figure

    save_figure(word_figure(take, word or (), sharpness), output)


@_plot_of_take
def phrases(take: "Captioned", output: Still, sharpness: Sharpness = 100) -> None:
    """Skeletons faded by each phrase's attention."""
    from kinescribe.plots import phrase_figure, save_figure

    save_figure(phrase_figure(take, sharpness), output)


@_plot_of_take
def animation(take: "Captioned", output: Annotated[Path, output_option("A .gif file.", show_default=False)]) -> None:
    """The take as a GIF, with the words appearing in time."""
    from kinescribe.plots import save_animation

    with progress_bar() as progress:
        save_animation(take, output, progress)


@app.command()
def thresholds(
    results: Annotated[list[Path], input_argument("Files that `evaluate motion -o` wrote.")],
    output: Still,
    label: Annotated[
        list[str] | None, Option(help="A name for each file, in order. Files of one name are averaged, as seeds.")
    ] = None,
    all_takes: Annotated[
        bool, Option("--all-takes", help="Score each on all the takes that it got right, not on those that all did.")
    ] = False,
) -> None:
    """The segmentation scores at each threshold, with their continuous values."""
    if label and len(label) != len(results):
        raise typer.BadParameter(f"names {len(label)} of the {len(results)} files; name each", param_hint="--label")
    _check_output(output, results)
    from kinescribe.plots import save_figure, threshold_figure
    from kinescribe.scoring.evaluation import load_segmentation

    apart = len({path.stem for path in results}) == len(results)
    runs: dict[str, list[Any]] = {}
    for name, path in zip(label or [path.stem if apart else str(path) for path in results], results, strict=True):
        runs.setdefault(path_as_text(name), []).append(load_segmentation(path))
    save_figure(threshold_figure(runs, common=not all_takes), output)


def _check_output(output: Path, inputs: Sequence[Path | None], moving: bool = False) -> None:
    require("plotting", "plot")
    from kinescribe.plots.style import MOVING, STILLS, check_format

    with exit_on_error(2):
        check_format(output, MOVING if moving else STILLS)
    check_writable(output, inputs)
