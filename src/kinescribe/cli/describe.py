"""`kinescribe describe`, which prints or saves descriptions of films and motion files."""

import os
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec import UNSET
from typer import Option

import kinescribe
from kinescribe.cli.common.arguments import check_order, input_argument, output_option, refuse_given
from kinescribe.cli.common.failure import exit_on_error, note, report
from kinescribe.cli.common.options import Cast, End, Faces, Fps, Layout, Models, Skeleton, Start, Subtitles, Up
from kinescribe.cli.common.progress import progress_bar
from kinescribe.errors import InputError, KinescribeError, cause_of_fault, printable, reading
from kinescribe.export import Options, write, writer_for
from kinescribe.film.media.suffixes import is_film
from kinescribe.progress import silent
from kinescribe.storage.corrections import SavedDescriptions
from kinescribe.storage.files import check_output
from kinescribe.storage.folders import with_its_name
from kinescribe.storage.outputs import check_writable, write_output

_LONGEST_CLIP = 6  # seconds
_FOR_SEVERAL_CLIPS = (".csv", ".json", ".py")
_MOMENTS = ("impact", "release")


def describe(
    files: Annotated[list[Path], input_argument("Films, motion files or OpenPose folders.")],
    output: Annotated[Path | None, output_option("Write a .json, .vtt, .srt, .csv or other file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one description a line, as JSON.")] = False,
    start: Start = None,
    end: End = None,
    cast: Cast = None,
    subtitles: Subtitles = None,
    models: Models = None,
    faces: Faces = None,
    wording: Annotated[
        str | None, Option(metavar="URL", help="Film: send frames to this OpenAI-compatible server, for its sentences.")
    ] = None,
    wording_model: Annotated[str | None, Option(metavar="NAME", help="Film: the model that --wording asks.")] = None,
    clip: Annotated[str | None, Option(help="Motion: describe only this clip of a file of several.")] = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
    show_joints: Annotated[bool, Option("--show-joints", help="Motion: say which joint was taken for which.")] = False,
    up: Up = None,
    model: Annotated[
        Path | None, Option(help="A model from `kinescribe train motion`, or for films alone, from `train film`.")
    ] = None,
) -> None:
    """Say what happens in each film or motion-capture file, in timed sentences."""
    check_order(start, end)
    films = [path for path in files if is_film(path)]
    motion: dict[str, Any] = {"clip": clip, "fps": fps, "layout": layout, "skeleton": skeleton, "up": up}
    if len(films) == len(files):
        refuse_given("is for motion files, not films", **motion | {"show-joints": show_joints or None})
    if not films:
        refuse_given("is for films, not motion files", cast=cast, subtitles=subtitles, wording=wording)
    if (wording is None) != (wording_model is None):
        raise typer.BadParameter("and --wording-model go together", param_hint="--wording")
    if len(films) > 1:
        refuse_given("belongs to one film; describe the films one at a time", subtitles=subtitles)
    if output:
        if len(files) > 1:
            raise typer.BadParameter("holds one description; for several files use --json", param_hint="-o")
        with exit_on_error(2):
            writer_for(output)
    if not films:  # OpenBLAS's threads would only spin, on the cores that a long take's blocks need
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if output:
        # A take is quick to describe, and a file that holds the very same result may then stay.
        (check_writable if films else check_output)(output, [*files, skeleton, model, cast, subtitles, faces])
    from kinescribe.motion.body.rig.mapping import read_mapping
    from kinescribe.motion.model.files import load_model

    if len(films) > 1 and cast:
        _check_fits_any_film(cast)
    loaded = load_model(model) if len(films) < len(files) else None

    film: dict[str, Any] = {"cast": cast, "subtitles": subtitles, "models": models, "model": None if loaded else model}
    film |= {"faces": faces, "wording": wording, "wording_model": wording_model}
    motion |= {"skeleton": read_mapping(skeleton), "show_joints": show_joints, "model": loaded}
    failed, saved_in = False, cache(SavedDescriptions.in_folder)
    for path in files:
        try:
            with progress_bar() if path in films else nullcontext(silent) as progress:
                options = {**(film if path in films else motion), "start": start, "end": end, "progress": progress}
                is_one = output and output.suffix.lower() not in _FOR_SEVERAL_CLIPS
                described = (
                    [kinescribe.describe(path, **options)] if is_one else kinescribe.describe_all(path, **options)
                )
            if output and len(described) > 1:
                _write_clips(described, output)
            elif output:
                with reading(path):
                    chosen = writer_for(output, described[0].source.kind)
                    write(described[0], output, chosen, Options(output=output, reading=motion))
        except Exception as error:
            report(error if isinstance(error, KinescribeError) else KinescribeError(cause_of_fault(error), path))
            failed = True
            continue
        for description in described:
            name = printable(f"{path} [{description.source.clip}]" if description.source.clip else str(path))
            note(f"{name}: {'; '.join(description.source.notes)}")
            for line in [] if as_json or output else _animation_notes(description):
                note(f"{name}: {line}")
            for line in _corrections_passed_over(with_its_name(path), description, saved_in):
                note(line)
            if as_json:
                typer.echo(description.to_json())
            elif not output:
                _print_cues(description, heading=name if len(files) > 1 or description.source.clip else None)
    if failed:
        raise typer.Exit(1)


def _write_clips(described: list[kinescribe.Description], output: Path) -> None:
    from kinescribe.export.collection import Listed, written

    write_output(
        output, written([Listed(one.source.path or "", one.source.clip, [], one) for one in described], output)
    )


def _animation_notes(description: kinescribe.Description) -> Iterator[str]:
    """What an animator asks of a short clip with one performer. A longer take's would fill the screen."""
    if description.source.duration > _LONGEST_CLIP or len(description.people) != 1:
        return
    if not (animation := description.people[0].animation):
        return
    facts = ["loops" if animation.loops else "doesn't loop"]
    facts += {True: ["root motion"], False: ["in place"], UNSET: []}[animation.root_motion]
    for cue in description.cues:
        facts += [
            f"{kind} at frame {cue.facts.get(f'{kind}_frame')}" for kind in _MOMENTS if f"{kind}_frame" in cue.facts
        ]
    if contacts := animation.contacts:
        for side, times in (("left", contacts.left), ("right", contacts.right)):
            frames = ", ".join(f"{first}-{last}" for first, last in times)
            facts.append(f"{side} foot down at frames {frames}" if times else f"{side} foot never down")
    yield "; ".join(facts)


def _corrections_passed_over(
    path: Path, draft: kinescribe.Description, saved_in: Callable[[Path], SavedDescriptions]
) -> list[str]:
    """Notes on saved corrections of this source, which the new draft doesn't hold."""
    found = saved_in(path.parent).corrections_of(path, draft.source.sha256).of_clip(draft.source.clip)
    fix = "to use them, give that file to `kinescribe export`"
    return [*(f"{one.path} holds corrections that this draft lacks; {fix}" for one in found.current), *found.notes()]


def _check_fits_any_film(cast: Path) -> None:
    from kinescribe.film.identity.cast import read_cast

    if read_cast(cast).points_at_people:
        raise InputError("points at people such as p1, who differ from film to film; use photographs", cast)


def _print_cues(description: kinescribe.Description, heading: str | None) -> None:
    lines = [f"{cue.start:.1f}-{cue.end:.1f} s  {printable(cue.shown_text)}" for cue in description.cues]
    typer.echo("\n".join([heading, *lines, ""] if heading else lines))
