"""`kinescribe view`, which serves the review page or writes it to a file."""

import threading
import webbrowser
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from kinescribe.cli.common.arguments import check_order, check_suffix, input_argument, output_option, refuse_given
from kinescribe.cli.common.failure import note
from kinescribe.cli.common.options import Cast, Db, End, Fps, Layout, Models, Skeleton, Start, Subtitles, Up
from kinescribe.cli.common.progress import progress_bar
from kinescribe.errors import OutputError, reading
from kinescribe.film.media.suffixes import is_film
from kinescribe.library import DEFAULT_DB
from kinescribe.motion.readers.keypoints.series import frame_series
from kinescribe.review.opening.opened import is_saved_description, open_file
from kinescribe.review.page.sharing import write_page
from kinescribe.review.server.editor import OpenClips
from kinescribe.review.server.routes import application
from kinescribe.review.server.serving import serve
from kinescribe.storage.files import check_output, check_room
from kinescribe.storage.outputs import check_writable


def view(
    file: Annotated[Path, input_argument("A motion file, a film, a description saved as .json, or a folder of clips.")],
    output: Annotated[Path | None, output_option("Write a .html page to share, instead of serving one.")] = None,
    save: Annotated[Path | None, Option(help="The .json file for corrections. Usually beside the source.")] = None,
    source: Annotated[Path | None, Option(help="The file that was described, if it has moved.", readable=False)] = None,
    carry_over: Annotated[
        bool, Option("--carry-over", help="Take over the corrections of an earlier version of the take or film.")
    ] = False,
    port: Annotated[int, Option(min=0, max=65535, help="On 127.0.0.1.", show_default="any free one")] = 0,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
    start: Start = None,
    end: End = None,
    cast: Cast = None,
    subtitles: Subtitles = None,
    models: Models = None,
    clip: Annotated[str | None, Option(help="Motion: this clip of a file of several.")] = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
    up: Up = None,
    model: Annotated[Path | None, Option(help="A model from `kinescribe train motion` or `train film`.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Watch a take or a film beside its description, and correct it; or search a folder, and tag its clips."""
    if _is_library(file):
        unfit = {
            "output": output,
            "save": save,
            "source": source,
            "carry-over": carry_over or None,
            "from": start,
            "to": end,
        }
        refuse_given(
            "is for one file, not a folder", **unfit, cast=cast, subtitles=subtitles, clip=clip, layout=layout, up=up
        )
        return _browse(file, db, port, browser, fps=fps, skeleton=skeleton, model=model)
    check_order(start, end)
    check_suffix(output, (".html", ".htm"), "must end in .html")
    check_suffix(save, (".json",), "must end in .json", "--save")
    film = {"cast": cast, "subtitles": subtitles}
    motion = {"clip": clip, "fps": fps, "layout": layout, "skeleton": skeleton, "up": up}
    is_saved = is_saved_description(file)
    if is_film(file):
        refuse_given("is for motion files", **motion)
    elif not is_saved:
        refuse_given("is for films", **film)
    options = film | motion | {"start": start, "end": end, "models": models, "model": model}
    inputs = [path for path in (source, cast, subtitles, skeleton, model) if path]
    if output:
        check_writable(output, [file, *inputs])
    if save:
        check_output(save, inputs)
    with progress_bar() as progress:
        given = {name: value for name, value in options.items() if value is not None}
        opened = open_file(file, source, save, progress, carry_over, **given)
        if output:
            check_output(output, [opened.source, opened.kept_in])
            write_page(replace(opened, description=opened.as_asked()), output, progress)
    if opened.clips and not clip:
        note(f"Clip {opened.description.source.clip}, of {len(opened.clips)}.")
    if is_film(file) and not opened.stamp:
        note(f"{file}: {'; '.join(opened.description.source.notes)}")
    for line in opened.notes:
        note(line)
    if not output:
        clips = OpenClips(opened)
        serve(partial(application, clips), clips.close, port, partial(_announce, _where_saved(opened.kept_in), browser))


def _is_library(path: Path) -> bool:
    """A folder with a JSON file for each frame is one take."""
    with reading(path):
        return path.is_dir() and not frame_series(path)


def _browse(folder: Path, db: Path, port: int, browser: bool, **options: Any) -> None:
    from kinescribe.browse import routes
    from kinescribe.browse.library import Library

    with progress_bar() as progress:
        library = Library(folder, db, progress, **options)
    saving = f"The index is {db}. Tags are saved to {library.tags.path} as you give them."
    serve(partial(routes.application, library), library.close, port, partial(_announce, saving, browser))


def _announce(saving: str, browser: bool, address: str) -> None:
    typer.echo(address)
    note(f"{saving} Ctrl-C stops.")
    if browser:  # one that runs in the terminal would wait for a server that hasn't started
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _where_saved(path: Path) -> str:
    try:
        check_room(path)
    except OutputError as error:
        return f"Corrections can't be saved: {path} {error.cause.partition(';')[0]}. To keep them, give --save."
    return f"Corrections are saved to {path} as you make them."
