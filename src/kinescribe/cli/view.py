"""`kinescribe view`."""

import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, BadParameter, Option

from kinescribe.cli.failure import exit_on_error
from kinescribe.cli.options import Cast, End, Fps, Layout, Models, Skeleton, Start, Subtitles, check_order, refuse_given
from kinescribe.cli.outputs import check_writable
from kinescribe.cli.progress import progress_bar
from kinescribe.errors import OutputError, printable
from kinescribe.files import check_output, check_room
from kinescribe.film.suffixes import is_film
from kinescribe.view.opening import Opened, open_file
from kinescribe.view.server import serve
from kinescribe.view.sharing import write_page


def view(
    file: Annotated[
        Path,
        Argument(help="A motion file, a film, or a description saved as .json.", readable=False, show_default=False),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a .html page to share, instead of serving one.")
    ] = None,
    save: Annotated[Path | None, Option(help="The .json file for corrections. Usually beside the source.")] = None,
    source: Annotated[Path | None, Option(help="The file that was described, if it has moved.", readable=False)] = None,
    port: Annotated[int, Option(min=0, max=65535, help="On 127.0.0.1.", show_default="any free one")] = 0,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
    start: Start = None,
    end: End = None,
    cast: Cast = None,
    subtitles: Subtitles = None,
    models: Models = None,
    clip: Annotated[str | None, Option(help="Motion: this clip of a glTF or FBX file.")] = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
    model: Annotated[Path | None, Option(help="A model from `kinescribe train motion` or `train film`.")] = None,
) -> None:
    """Watch a take or a film beside its description, and correct it."""
    check_order(start, end)
    for path, suffixes, flag in ((output, (".html", ".htm"), "-o"), (save, (".json",), "--save")):
        if path and path.suffix.lower() not in suffixes:
            raise BadParameter(f"must end in {suffixes[0]}", param_hint=flag)
    film = {"cast": cast, "subtitles": subtitles}
    motion = {"clip": clip, "fps": fps, "layout": layout, "skeleton": skeleton}
    if is_film(file):
        refuse_given("is for motion files", **motion)
    elif file.suffix.lower() != ".json":
        refuse_given("is for films", **film)
    options = film | motion | {"start": start, "end": end, "models": models, "model": model}
    inputs = [path for path in (source, cast, subtitles, skeleton, model) if path]
    with exit_on_error():
        if output:
            check_writable(output, [file, *inputs])
        if save:
            check_output(save, inputs)
        with progress_bar() as progress:
            given = {name: value for name, value in options.items() if value is not None}
            opened = open_file(file, source, save, progress, **given)
            if output:
                check_output(output, filter(None, [opened.source, opened.kept_in]))
                write_page(opened, output, progress)
        for note in opened.notes:
            typer.echo(printable(note), err=True)
        if not output:
            _review(opened, port, browser)


def _review(opened: Opened, port: int, browser: bool) -> None:
    def on_ready(address: str) -> None:
        typer.echo(address)
        typer.echo(printable(f"{_where_saved(opened.kept_in)} Ctrl-C stops."), err=True)
        if browser:  # one that runs in the terminal would wait for a server that hasn't started
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    draft = opened.draft()
    serve(opened, draft, port, on_ready)
    draft.close()


def _where_saved(path: Path) -> str:
    try:
        check_room(path)
    except OutputError as error:
        return f"Corrections can't be saved: {path} {error.cause.partition(';')[0]}. To keep them, give --save."
    return f"Corrections are saved to {path} as you make them."
