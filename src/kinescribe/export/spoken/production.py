"""Making a spoken export from a description or a script. Bad input is refused before the long work."""

import tempfile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from kinescribe.description import Cue, Description, Source
from kinescribe.errors import InputError, OutputError, reading
from kinescribe.export.common.options import Options, inputs_of
from kinescribe.export.common.times import rate_of, said, seen
from kinescribe.export.formats import FILM_FORMATS, SPOKEN_SUFFIXES
from kinescribe.export.spoken.tracks import Tracks
from kinescribe.export.spoken.writing import write_film, write_mix
from kinescribe.film.dialogue.finding import find_dialogue
from kinescribe.film.grounding.script.lines import NO_GAP, read_script, timed_to
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.container import open_container
from kinescribe.film.media.frames import Film, check_length
from kinescribe.film.media.sound import Sound
from kinescribe.film.media.soundtrack import layout_of, soundtrack
from kinescribe.film.media.subtitles import read_lines
from kinescribe.film.media.suffixes import is_script, refuse_picture_or_sound
from kinescribe.progress import Progress
from kinescribe.speech.fitting import Schedule
from kinescribe.speech.loudness import Levels
from kinescribe.speech.mix import Mix
from kinescribe.speech.recordings import Recordings
from kinescribe.speech.report import Spoken
from kinescribe.speech.voice import Voice
from kinescribe.storage.descriptions import load
from kinescribe.storage.files import path_as_text, sha256_of, writing
from kinescribe.storage.outputs import check_writable
from kinescribe.storage.source_file import find_source

MAX_LETTERS = 2000


class Request(Struct, frozen=True):
    """The options of `speak`."""

    source: Path | None
    subtitles: Path | None
    extended: bool
    over_dialogue: bool
    voice: str | None
    models: Path | None
    saved: Path | None = None
    """The file from which the description was loaded, if the caller has loaded it."""


def produce(given: Description | Path, path: Path, request: Request, progress: Progress) -> Spoken:
    if path.suffix.lower() not in SPOKEN_SUFFIXES:
        raise OutputError(f"can't hold speech; end its name with {', '.join(SPOKEN_SUFFIXES)}", path)
    lines = read_lines(request.subtitles) if request.subtitles else None
    is_own = isinstance(given, Path) and is_script(given)
    description, found = _opened(given, path, request)
    duration, notes = description.source.duration, description.source.notes * is_own
    with reading(found):
        film = Film(found)
    with reading(found), open_container(found) as source:
        tracks = Tracks(source, path, request.extended) if path.suffix.lower() in FILM_FORMATS else None
        layout, speaker = layout_of(soundtrack(source)), Voice(request.voice, request.models)
        if request.over_dialogue:
            description = replace(description, dialogue=[])
        elif lines is not None or not description.dialogue:  # an empty list may only mean that nobody has listened
            chosen = [cue.spoken for cue in description.cues if is_own and isinstance(cue.spoken, tuple)]
            heard = find_dialogue(film, duration, lines, Cache(description.source.sha256), progress, chosen)
            description = replace(description, dialogue=[*description.dialogue, *heard.spans])
            notes += [heard.note] * bool(is_own or heard.spans or lines is not None)
        # Beside the output, since the system's temporary folder is often memory.
        with writing(path), tempfile.TemporaryFile(dir=path.resolve().parent) as spool:
            recordings, lengths = Recordings(speaker, spool), []
            for number, cue in enumerate(description.cues):
                progress("Speaking", number, len(description.cues))
                lengths.append(recordings.record(cue.text))
            levels = Levels(Sound(film, layout), duration, progress)
            schedule = Schedule(description, lengths, request.extended, levels.quietest, may_wait=is_own)
            mix = Mix(description, schedule, recordings, levels)
            if not tracks:
                write_mix(path, mix, Sound(film, layout), progress)
                return Spoken(schedule.said, schedule.left_out, notes)
            if mix.holds.total:
                tracks.encode_all_sound()
            write_film(path, film, tracks, mix, layout, progress)
    notes += ["the film's own sound is encoded again, as AAC"] * bool(tracks.encoded)
    return Spoken(schedule.said, schedule.left_out, notes + [f"not kept: the film's {what}" for what in tracks.lost])


def _opened(given: Description | Path, output: Path, request: Request) -> tuple[Description, Path]:
    """The description and its film, once it is known that `output` may be written."""
    if isinstance(given, Path) and is_script(given):
        if request.source is None:
            raise InputError("is a script, which doesn't say what film it is for; give the film with --source", given)
        check_writable(output, [given, request.source, request.subtitles])
        return from_script(given, request.source), request.source
    saved, description = (given, load(given)) if isinstance(given, Path) else (request.saved, given)
    with reading(saved or "the description"):
        _check(description)
    check_writable(output, [*inputs_of(description, Options(source=request.source, saved=saved)), request.subtitles])
    return description, find_source(description, saved, request.source)


def _check(description: Description) -> None:
    if description.source.kind != "film":
        raise InputError("is of motion capture, and only a film's description is spoken; write a .vtt")
    if not description.cues:
        raise InputError("has no sentences to say; make it with kinescribe describe, or add some in view")
    check_length(description.source.duration)
    rate_of(description)
    for cue in description.cues:
        seen(cue), said(cue)
        if len(cue.text) > MAX_LETTERS:
            raise InputError(f"cue {cue.id} is longer than the limit of {MAX_LETTERS} letters; split it")


def from_script(script: Path, source: Path) -> Description:
    """A describer's script as a description, with notes on the script's times. Its dialogue is not yet known."""
    lines = read_script(script)
    with reading(source):
        refuse_picture_or_sound(source)
        film = Film(source)
        duration = film.measured_length()
        check_length(duration)
        lines, notes = timed_to(film, duration, lines, script)
        described = Source(path_as_text(source), None, sha256_of(source), "film", duration, film.fps, notes)
    cues = []
    for number, (start, end, text) in enumerate(lines, 1):
        spoken = None if text.startswith(NO_GAP) else (start, end)
        cues.append(Cue(f"c{number}", start, end, text.removeprefix(NO_GAP), spoken=spoken))
    return Description(source=described, model="script", cues=cues)
