"""`kinescribe describe`."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import kinescribe
from kinescribe.cli.failure import exit_on_error, report
from kinescribe.cli.options import Cast, End, Fps, Layout, Models, Skeleton, Start, Subtitles, check_order, refuse_given
from kinescribe.cli.outputs import check_writable
from kinescribe.cli.progress import progress_bar
from kinescribe.errors import InputError, KinescribeError, printable
from kinescribe.export import writer_for
from kinescribe.film.suffixes import is_film
from kinescribe.progress import silent


def describe(
    files: Annotated[list[Path], Argument(help="Films or motion files.", readable=False, show_default=False)],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a .json, .vtt, .srt, .csv or other file.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one description a line, as JSON.")] = False,
    start: Start = None,
    end: End = None,
    cast: Cast = None,
    subtitles: Subtitles = None,
    models: Models = None,
    clip: Annotated[str | None, Option(help="Motion: describe only this clip of a glTF or FBX file.")] = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
    model: Annotated[
        Path | None, Option(help="A model from `kinescribe train motion`, or for films alone, from `train film`.")
    ] = None,
) -> None:
    """Say what happens in each film or motion-capture file, in timed sentences."""
    check_order(start, end)
    films = [path for path in files if is_film(path)]
    if len(films) == len(files):
        refuse_given("is for motion files, not films", clip=clip, fps=fps, layout=layout, skeleton=skeleton)
    if not films:
        refuse_given("is for films, not motion files", cast=cast, subtitles=subtitles)
    if len(films) > 1:
        refuse_given("belongs to one film; describe the films one at a time", subtitles=subtitles)
    if output:
        if len(files) > 1:
            raise typer.BadParameter("holds one description; for several files use --json", param_hint="-o")
        with exit_on_error(2):
            writer_for(output)
    if not films:  # OpenBLAS's threads would only spin, on the cores that a long take's blocks need
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with exit_on_error():
        if output:
            check_writable(output, [*files, skeleton, model, cast, subtitles])
        from kinescribe.motion.model_archive import load_model
        from kinescribe.motion.rig.mapping import read_mapping

        if len(films) > 1 and cast:
            _check_fits_any_film(cast)
        loaded = load_model(model) if len(films) < len(files) else None
        mapping = read_mapping(skeleton)
    film: dict[str, Any] = {"cast": cast, "subtitles": subtitles, "models": models, "model": None if loaded else model}
    motion: dict[str, Any] = {"clip": clip, "fps": fps, "layout": layout, "skeleton": mapping, "model": loaded}
    failed = False
    for path in files:
        try:
            with progress_bar() if path in films else nullcontext(silent) as progress:
                options = {**(film if path in films else motion), "start": start, "end": end, "progress": progress}
                described = (
                    [kinescribe.describe(path, **options)] if output else kinescribe.describe_all(path, **options)
                )
            if output:
                kinescribe.save(described[0], output)
        except KinescribeError as error:
            report(error)
            failed = True
            continue
        for description in described:
            name = printable(f"{path} [{description.source.clip}]" if description.source.clip else str(path))
            typer.echo(f"{name}: {printable('; '.join(description.source.notes))}", err=True)
            if as_json:
                typer.echo(description.to_json())
            elif not output:
                _print_cues(description, heading=name if len(files) > 1 or description.source.clip else None)
    if failed:
        raise typer.Exit(1)


def _check_fits_any_film(cast: Path) -> None:
    from kinescribe.film.cast import read_cast

    if read_cast(cast).points_at_people:
        raise InputError("points at people such as p1, who differ from film to film; use photographs", cast)


def _print_cues(description: kinescribe.Description, heading: str | None) -> None:
    lines = [f"{cue.start:.1f}-{cue.end:.1f} s  {printable(cue.shown_text)}" for cue in description.cues]
    typer.echo("\n".join([heading, *lines, ""] if heading else lines))
