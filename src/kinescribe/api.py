"""The calls that turn a file or an array into descriptions. Each imports only the front end that it needs."""

from collections.abc import Mapping
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kinescribe.description import Description
from kinescribe.errors import InputError, reading
from kinescribe.extras import require
from kinescribe.film.media.suffixes import is_film, refuse_picture_or_sound
from kinescribe.progress import Progress, silent

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from kinescribe.motion.model.networks import AnyModel
    from kinescribe.motion.text.caption import Caption


def describe(
    source: "str | PathLike[str] | ArrayLike",
    *,
    fps: float | None = None,
    layout: str | None = None,
    skeleton: Mapping[str, str] | str | PathLike[str] | None = None,
    up: str | None = None,
    model: "str | PathLike[str] | AnyModel | None" = None,
    clip: str | None = None,
    show_joints: bool = False,
    start: float | None = None,
    end: float | None = None,
    cast: str | PathLike[str] | None = None,
    subtitles: str | PathLike[str] | None = None,
    models: str | PathLike[str] | None = None,
    faces: str | PathLike[str] | None = None,
    wording: str | None = None,
    wording_model: str | None = None,
    progress: Progress = silent,
) -> Description:
    """Describe a film, a motion file, or an array of joint positions shaped (frames, joints, 3).

    `start` and `end` limit the seconds described; times still count from the first frame.

    Motion: `fps` replaces a file's own frame rate; an array needs it. `layout` names the order of joints that
    have no names. `skeleton` maps canonical joints to the file's names, as a dict or a JSON file. `up` is the
    axis that points up, such as "z" or "-y". A file of several clips needs `clip`, or `describe_all`.
    `show_joints` adds to the notes which joint was taken for which, even where that is in no doubt.

    Film: `subtitles` says when people speak. `model` is a file from `train film`, which then writes the sentences.
    `wording` is the address of an OpenAI-compatible server, which is sent frames, and `wording_model` is its model.
    The other options are those of `track`.

    Raises KinescribeError on bad input.
    """
    motion = {"fps": fps, "layout": layout, "skeleton": skeleton, "up": up, "model": model, "clip": clip}
    film = {"cast": cast, "subtitles": subtitles, "models": models, "faces": faces}
    film |= {"wording": wording, "wording_model": wording_model}
    return _describe(source, True, start, end, progress, show_joints, **motion, **film)[0]


def describe_all(source: "str | PathLike[str] | ArrayLike", **options: Any) -> list[Description]:
    """One description for each clip, with the options of `describe`."""
    return _describe(source, False, **options)


def caption(source: "str | PathLike[str] | ArrayLike", *, beam: int = 1, **options: Any) -> "list[Caption]":
    """One sentence for a whole take, with the attention behind each word. Takes the motion options of `describe`.

    A `beam` of 1 is greedy decoding. A wider one gives up to that many captions, the likeliest first.
    """
    from kinescribe.motion.caption_take import caption_body
    from kinescribe.motion.clips import Request, sole_body

    request = Request.of(**options)
    with reading(source) if isinstance(source, str | PathLike) else nullcontext():
        return caption_body(sole_body(source, request), request.model, beam)


def track(
    film: str | PathLike[str],
    *,
    cast: str | PathLike[str] | None = None,
    models: str | PathLike[str] | None = None,
    faces: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Description:
    """A film's shots, head tracks and people, with no cues.

    `cast` is a folder of photographs or a CSV file, and names the people. `models` is a folder of pretrained
    models, in place of the hub. `faces` is an ONNX face recogniser, in place of SFace.
    `progress` is called with a stage's name, the amount done and the total.
    """
    with reading(film):
        refuse_picture_or_sound(Path(film))
        require("a film", "film")
        from kinescribe.film.track_film import track_film

        return track_film(Path(film), _path(cast), _path(models), _path(faces), progress)


def ground(
    film: str | PathLike[str],
    script: str | PathLike[str],
    *,
    cast: str | PathLike[str] | None = None,
    models: str | PathLike[str] | None = None,
    faces: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Description:
    """A WebVTT, SRT or ASS script of descriptions as cues, with each name and pronoun tied to a head track.

    A mention's `track` is None where the person is off screen, or the script doesn't settle who they are. `cast`
    may hold names and pronouns alone. The other options are those of `track`.
    """
    with reading(film):
        refuse_picture_or_sound(Path(film))
        require("grounding a script", "film", "ground")
        from kinescribe.film.grounding.ground import ground_film

        return ground_film(Path(film), Path(script), _path(cast), _path(models), _path(faces), progress)


def _describe(
    source: Any,
    only_one: bool,
    start: float | None = None,
    end: float | None = None,
    progress: Progress = silent,
    show_joints: bool = False,
    **options: Any,
) -> list[Description]:
    film = {
        name: options.pop(name, None) for name in ("cast", "subtitles", "models", "faces", "wording", "wording_model")
    }
    motion = {name: options.pop(name, None) for name in ("fps", "layout", "skeleton", "up", "model", "clip")}
    if options:
        raise TypeError(f"there is no option {next(iter(options))!r}")
    if isinstance(source, str | PathLike) and is_film(Path(source)):
        with reading(source):
            model = motion.pop("model")
            _refuse_options("a film", motion | {"show_joints": show_joints or None})
            if not isinstance(model, str | PathLike | None):
                raise InputError("was given a motion model; give the path of one that `kinescribe train film` wrote")
            require("a film", "film")
            if model:
                require("a film's own model", "film", "ground")
            from kinescribe.film.describe_film import default_perceivers, describe_film

            cast, subtitles, models, faces = (_path(film[name]) for name in ("cast", "subtitles", "models", "faces"))
            _refuse_options("a film with its own model", {"wording": film["wording"]} if model else {})
            perceivers = default_perceivers(models, film["wording"], film["wording_model"])
            return [
                describe_film(
                    Path(source), perceivers, cast, subtitles, models, _path(model), start, end, progress, faces
                )
            ]
    _refuse_options("motion", film)
    from kinescribe.motion.clips import Request, describe_array, describe_file

    request = Request.of(**motion, start=start, end=end, only_one=only_one, show_joints=show_joints)
    if not isinstance(source, str | PathLike):
        return [clip.description for clip in describe_array(source, request)]
    with reading(source):
        refuse_picture_or_sound(Path(source))
        return [clip.description for clip in describe_file(Path(source), request)]


def _path(given: str | PathLike[str] | None) -> Path | None:
    return None if given is None else Path(given)


def _refuse_options(kind: str, options: Mapping[str, object]) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name} doesn't apply to {kind}; leave it out")
