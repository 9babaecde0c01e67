"""From a description to its spoken export. All that can be refused is refused before the long work."""

import tempfile
from pathlib import Path

from kinescribe.description import Description
from kinescribe.errors import InputError, OutputError, reading
from kinescribe.export import inputs_of
from kinescribe.export.options import Options
from kinescribe.export.spoken.loudness import Levels
from kinescribe.export.spoken.mix import Mix, layout_for
from kinescribe.export.spoken.recordings import Recordings
from kinescribe.export.spoken.report import FILM_FORMATS, SUFFIXES, Spoken
from kinescribe.export.spoken.schedule import Schedule
from kinescribe.export.spoken.tracks import Tracks
from kinescribe.export.spoken.voice import Voice
from kinescribe.export.spoken.writing import write_film, write_mix
from kinescribe.export.times import rate_of, said, seen
from kinescribe.files import check_output, check_room, writing
from kinescribe.film.container import open_container
from kinescribe.film.frames import Film, check_length
from kinescribe.film.sound import Sound, main_sound
from kinescribe.progress import Progress
from kinescribe.source_file import find_source

MAX_LETTERS = 2000


def produce(
    description: Description,
    path: Path,
    files: Options,
    extended: bool,
    voice: str | None,
    models: Path | None,
    progress: Progress,
) -> Spoken:
    if path.suffix.lower() not in SUFFIXES:
        raise OutputError(f"can't hold speech; end its name with {', '.join(SUFFIXES)}", path)
    with reading(files.saved or "the description"):
        _check(description)
    check_output(path, inputs_of(description, files))
    check_room(path)
    found, duration = find_source(description, files.saved, files.source), description.source.duration
    with reading(found):
        film = Film(found)
    with reading(found), open_container(found) as source:
        tracks = Tracks(source, path, extended) if path.suffix.lower() in FILM_FORMATS else None
        layout = layout_for(sound.channels if (sound := main_sound(source)) else 2)
        speaker = Voice(voice, models)
        # Beside the output, since the system's temporary folder is often memory.
        with writing(path), tempfile.TemporaryFile(dir=path.resolve().parent) as spool:
            recordings, lengths = Recordings(speaker, spool), []
            for number, cue in enumerate(description.cues):
                progress("Speaking", number, len(description.cues))
                lengths.append(recordings.record(cue.text))
            levels = Levels(Sound(film, layout), duration, progress)
            schedule = Schedule(description, lengths, extended, levels.quietest)
            mix, holds = Mix(description, schedule, recordings, levels), schedule.holds
            if not tracks:
                write_mix(path, mix, Sound(film, layout), duration + holds.total, progress)
                return Spoken(schedule.said, schedule.left_out, [])
            if holds.total:
                tracks.encode_all_sound()
            write_film(path, film, tracks, mix, layout, holds, duration, progress)
    notes = ["the film's own sound is encoded again, as AAC"] * bool(tracks.encoded)
    return Spoken(schedule.said, schedule.left_out, notes + [f"not kept: the film's {what}" for what in tracks.lost])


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
