"""Describe one file for the index. This is what each worker runs."""

import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from kinescribe.api import describe
from kinescribe.description import Cue, Description
from kinescribe.errors import (
    InputError,
    KinescribeError,
    NoRateError,
    NotMotionError,
    SkeletonError,
    cause_of_fault,
    reading,
    some_of,
)
from kinescribe.film.media.suffixes import is_film
from kinescribe.library.index.traits import gists_in, traits_of
from kinescribe.library.overrides import with_corrections
from kinescribe.library.records import ClipRecord, Event, Hints, Record, Trace, Traits
from kinescribe.motion.clips import Clip, Request, describe_file
from kinescribe.motion.model.files import load_model
from kinescribe.motion.model.networks import AnyModel
from kinescribe.motion.readers import companions
from kinescribe.motion.recognise import likeness
from kinescribe.storage.descriptions import load

_Frames = Callable[[float, float], tuple[int, int]]
_SHOWN_WELL = 3.0  # seconds
_load_model = cache(load_model)


def record_of(path: Path, hints: Hints, model: Path | None, corrections: Sequence[Path] = ()) -> Record:
    try:
        with reading(path):
            corrected = [load(one) for one in corrections]
            if not is_film(path):
                return _of_motion(path, hints, _load_model(model), corrected)
            whole = next((one for one in corrected if not one.source.stretch), None)
            description = with_corrections(whole or describe(path), corrected)
            return Record(description.source.sha256, [_of_clip(description, _film_frames(description.source.fps), [])])
    except KinescribeError as error:
        # A missing package, a permission or a missing companion can be put right without touching the file.
        outside = isinstance(error.__cause__, OSError) or path.suffix.lower() in (".amc", ".gltf")
        cause = error.cause if error.path == path else str(error)
        return Record(
            failure=cause,
            is_motion=not isinstance(error, NotMotionError),
            retry=outside or not isinstance(error, InputError),
        )
    except Exception as error:  # one file must never stop a library
        return Record(failure=cause_of_fault(error), retry=True)


def _of_motion(path: Path, hints: Hints, model: AnyModel, corrected: list[Description]) -> Record:
    needed = Hints()
    while True:
        try:
            clips = describe_file(path, Request.of(fps=needed.fps, skeleton=needed.skeleton, model=model))
            break
        except (NoRateError, SkeletonError) as error:
            hint = "fps" if isinstance(error, NoRateError) else "skeleton"
            if getattr(needed, hint) == getattr(hints, hint):
                raise
            needed = replace(needed, **{hint: getattr(hints, hint)})
    records = []
    for clip in clips:
        record = _of_clip(
            with_corrections(clip.description, corrected), clip.frames_between, list(_traces(clip, model))
        )
        record.traits, (record.gists, record.windows) = traits_of(clip), gists_in(clip)
        records.append(record)
    digest, failure = clips[0].description.source.sha256, _on_left_out(clips.left_out)
    return Record(digest, records, [*map(os.fsencode, companions(path))], needed, failure)


def _on_left_out(faults: dict[str, InputError]) -> str | None:
    if not faults:
        return None
    (name, first), *others = faults.items()
    also = f". Nor are these: {some_of([repr(other) for other, _ in others])}" * bool(others)
    return f"is indexed, but not its clip {name!r}, which {first.cause}{also}"


def _film_frames(fps: float) -> _Frames:
    return lambda start, end: (round(start * fps), max(round(end * fps) - 1, round(start * fps)))


def _traces(clip: Clip, model: AnyModel) -> Iterator[Trace]:
    for body in clip.bodies:
        rows = likeness.trace(body.positions, model)
        step = 1 / likeness.ROWS_PER_SECOND
        frames = [clip.frames_between(row * step, (row + 1) * step) for row in range(len(rows))]
        yield Trace(likeness.signatures(rows).tobytes(), rows.tobytes(), frames)


def _of_clip(description: Description, frames: _Frames, traces: list[Trace]) -> ClipRecord:
    events = [event for cue in description.cues for event in _events(cue, frames, description.source.duration)]
    if description.source.kind == "film":  # a movement's sentence is found by the names in it too
        events += [replace(event, action=None, person="") for event in events if event.action]
    elif description.holds_work:
        # A person's words go beyond the actions, so the text of such a take is searched too.
        first_of = {(event.end, event.text): event for event in reversed(events)}
        events += [replace(event, action=None) for event in first_of.values()]
    traits = Traits(description.source.duration, frames(0, description.source.duration))
    return ClipRecord(description.source.clip, zlib.compress(description.to_json().encode()), events, traces, traits)


def _events(cue: Cue, frames: _Frames, duration: float) -> Iterator[Event]:
    if cue.action and not cue.mentions and not cue.holds_work:  # noise
        return
    words = {word.text.rstrip("."): word for word in cue.words}
    seconds, facts = cue.end - cue.start, cue.facts
    # Among equally sure cues, a longer one, and one that its take is about, is likelier right and more use.
    prominence = 0.9 + 0.05 * min(seconds / _SHOWN_WELL, 1) + 0.05 * min(seconds / duration, 1)
    event = Event(
        next((one.person for one in cue.mentions if one.person), "p1") if cue.action else "",
        cue.action,
        facts.get("side"),
        facts.get("count"),
        facts.get("direction"),
        facts.get("turn"),
        next((pace for pace in ("slowly", "quickly") if pace in words), None),
        cue.start,
        cue.end,
        *frames(cue.start, cue.end),
        round(max(cue.confidence, 0.3) * prominence, 4),
        cue.text,
    )
    yield event
    if meanwhile := facts.get("meanwhile"):
        yield replace(event, action=meanwhile, direction=None, turn=None, pace=None)
    turning = words.get("turns") or words.get("turning")
    if turning and cue.action != "turn" and "turn" in facts:
        start, weight = max(turning.start, cue.start + 0.01), event.weight * (0.8 if "slightly" in words else 1)
        yield replace(event, action="turn", weight=weight, start=start, first_frame=frames(start, cue.end)[0])
