"""`kinescribe plot`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from kinescribe.cli.failure import exit_on_error
from kinescribe.cli.options import Fps, Layout, Model, Skeleton, check_order
from kinescribe.cli.outputs import check_writable
from kinescribe.cli.progress import progress_bar
from kinescribe.errors import InputError, printable, reading
from kinescribe.extras import require
from kinescribe.files import path_as_text
from kinescribe.film.suffixes import is_film
from kinescribe.motion.limits import MAX_BEAM

if TYPE_CHECKING:
    from kinescribe.view.figures import Captioned

app = typer.Typer(help="Draw where a motion model looks, and how well it times its words.", no_args_is_help=True)

File = Annotated[Path, Argument(help="A motion file.", readable=False, show_default=False)]
Still = Annotated[Path, Option("--output", "-o", help="A .png, .svg or .pdf file.", show_default=False)]
Start = Annotated[float | None, Option("--from", min=0, help="Draw from this second on.")]
End = Annotated[float | None, Option("--to", min=0, help="Draw up to this second.")]
Beam = Annotated[int, Option(min=1, max=MAX_BEAM, help="The beam's width. The best caption is drawn.")]
Clip = Annotated[str | None, Option(help="The clip of a glTF or FBX file.")]
Sharpness = Annotated[float, Option(min=0, help="F of eq. 17. A lower one shows more poses.")]


@app.command()
def attention(
    file: File,
    output: Still,
    start: Start = None,
    end: End = None,
    model: Model = None,
    beam: Beam = 1,
    clip: Clip = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
) -> None:
    """Each word's attention over time, with its peak and its window."""
    with _drawing(file, output, start, end, model, skeleton, beam=beam, clip=clip, fps=fps, layout=layout) as take:
        from kinescribe.view.figures import attention_figure, save_figure

        save_figure(attention_figure(take), output)


@app.command()
def words(
    file: File,
    output: Still,
    word: Annotated[
        list[str] | None, Option(help="A word of the caption, in place of its action words. Repeatable.")
    ] = None,
    sharpness: Sharpness = 100,
    start: Start = None,
    end: End = None,
    model: Model = None,
    beam: Beam = 1,
    clip: Clip = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
) -> None:
    """Skeletons faded by each action word's attention."""
    with _drawing(file, output, start, end, model, skeleton, beam=beam, clip=clip, fps=fps, layout=layout) as take:
        from kinescribe.view.figures import save_figure, word_figure

        save_figure(word_figure(take, word or (), sharpness), output)


@app.command()
def phrases(
    file: File,
    output: Still,
    sharpness: Sharpness = 100,
    start: Start = None,
    end: End = None,
    model: Model = None,
    beam: Beam = 1,
    clip: Clip = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
) -> None:
    """Skeletons faded by each phrase's attention."""
    with _drawing(file, output, start, end, model, skeleton, beam=beam, clip=clip, fps=fps, layout=layout) as take:
        from kinescribe.view.figures import phrase_figure, save_figure

        save_figure(phrase_figure(take, sharpness), output)


@app.command()
def animation(
    file: File,
    output: Annotated[Path, Option("--output", "-o", help="A .gif file.", show_default=False)],
    start: Start = None,
    end: End = None,
    model: Model = None,
    beam: Beam = 1,
    clip: Clip = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
) -> None:
    """The take as a GIF, with the words appearing in time."""
    options = {"beam": beam, "clip": clip, "fps": fps, "layout": layout}
    with _drawing(file, output, start, end, model, skeleton, True, **options) as take, progress_bar() as progress:
        from kinescribe.view.figures import save_animation

        save_animation(take, output, progress)


@app.command()
def thresholds(
    results: Annotated[
        list[Path], Argument(help="Files that `evaluate motion -o` wrote.", readable=False, show_default=False)
    ],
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
    with exit_on_error():
        from kinescribe.scoring.evaluation import load_segmentation
        from kinescribe.view.figures import save_figure, threshold_figure

        apart = len({path.stem for path in results}) == len(results)
        runs: dict[str, list[Any]] = {}
        for name, path in zip(label or [path.stem if apart else str(path) for path in results], results, strict=True):
            runs.setdefault(path_as_text(name), []).append(load_segmentation(path))
        save_figure(threshold_figure(runs, common=not all_takes), output)


@contextmanager
def _drawing(
    file: Path,
    output: Path,
    start: float | None,
    end: float | None,
    model: Path | None,
    skeleton: Path | None,
    moving: bool = False,
    **options: Any,
) -> Iterator["Captioned"]:
    """The captioned take. Its caption is printed once the figure is saved."""
    check_order(start, end)
    _check_output(output, [file, model, skeleton], moving)
    with exit_on_error(), reading(file):
        if is_film(file):
            raise InputError("is a film, and these figures are of motion capture; choose a motion file")
        from kinescribe.view.figures import captioned

        take = captioned(file, start=start, end=end, model=model, skeleton=skeleton, **options)
        yield take
    typer.echo(printable(f"{file}: {'; '.join(take.body.notes)}"), err=True)
    typer.echo(printable(take.caption.text))


def _check_output(output: Path, inputs: Sequence[Path | None], moving: bool = False) -> None:
    with exit_on_error():
        require("plotting", "plot")
    from kinescribe.view.figures.style import MOVING, STILLS, check_format

    with exit_on_error(2):
        check_format(output, MOVING if moving else STILLS)
    with exit_on_error():
        check_writable(output, inputs)
