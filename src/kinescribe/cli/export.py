"""`kinescribe export`, which writes a saved description in another format or speaks it."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from kinescribe.cli.common.arguments import input_argument, output_option, refuse_given
from kinescribe.cli.common.failure import exit_on_error, note
from kinescribe.cli.common.options import Models
from kinescribe.cli.common.progress import progress_bar
from kinescribe.description import Description
from kinescribe.errors import InputError, OutputError, reading
from kinescribe.export import FORMATS, Format, Options, write, writer_for
from kinescribe.export.formats import SPOKEN_SUFFIXES, TRACK_TITLE
from kinescribe.export.spoken import Spoken
from kinescribe.extras import require
from kinescribe.film.media.suffixes import is_film, is_script
from kinescribe.motion.readers.keypoints.series import is_keypoints
from kinescribe.storage.descriptions import load
from kinescribe.storage.files import check_output
from kinescribe.storage.outputs import write_output

_NAMES = ", ".join(one.name for one in FORMATS)
_EXTENSIONS = " ".join(dict.fromkeys(suffix for one in FORMATS for suffix in one.extensions.split()))
_SPOKEN = " ".join(SPOKEN_SUFFIXES)
_INPUTS = "A .json file that kinescribe saved, an index, or a script to speak: WebVTT, SRT or ASS."
_OUTPUTS = f"Its extension picks the format: {_EXTENSIONS}. Spoken: {_SPOKEN}."


def export(
    saved: Annotated[Path, input_argument(_INPUTS, metavar="DESCRIPTION")],
    output: Annotated[Path, output_option(_OUTPUTS, readable=False, show_default=False)],
    name: Annotated[
        str | None, Option("--format", metavar="NAME", help=f"In place of the extension's: {_NAMES}.")
    ] = None,
    start_timecode: Annotated[
        str | None, Option(metavar="HH:MM:SS:FF", help="Script, DAPT: the start offset, as the first frame's timecode.")
    ] = None,
    timecode_rate: Annotated[
        float | None, Option(metavar="FPS", help="Script, DAPT: the timecode's rate, in place of the source's.")
    ] = None,
    non_drop: Annotated[
        bool, Option("--non-drop", help="Script: at 29.97 or 59.94, skip no frame numbers. Drop-frame is the default.")
    ] = False,
    source: Annotated[
        Path | None, Option(help="The film or take, for a script or if it has moved.", readable=False)
    ] = None,
    person: Annotated[str | None, Option(metavar="WHO", help="TRC: whose pose to write, by id or name.")] = None,
    extended: Annotated[
        bool, Option("--extended", help="Spoken: hold the picture for each sentence that doesn't fit its gap.")
    ] = False,
    voice: Annotated[
        str | None, Option(metavar="NAME", help="Spoken: a Piper voice, such as en_US-john-medium, or its .onnx file.")
    ] = None,
    subtitles: Annotated[
        Path | None, Option(help="Spoken: when people speak, as SRT, WebVTT or ASS.", readable=False)
    ] = None,
    over_dialogue: Annotated[
        bool, Option("--over-dialogue", help="Spoken: say each sentence at its time, even while people speak.")
    ] = False,
    models: Models = None,
) -> None:
    """Write a saved description in another format, or say it or your own script aloud over its film."""
    if _is_index(saved):
        unfit = {"format": name, "start-timecode": start_timecode, "timecode-rate": timecode_rate, "source": source}
        refuse_given("is for one description, not an index", **unfit, person=person, voice=voice, subtitles=subtitles)
        return _export_library(saved, output)
    options = Options(start_timecode, timecode_rate, non_drop, source, saved, output, person)
    is_spoken = name is None and output.suffix.lower() in SPOKEN_SUFFIXES
    with exit_on_error(2):
        if not is_spoken:
            writer_for(output, name=name)
        if is_spoken and options.sets_timecode:
            raise OutputError("has no use for a timecode; leave that option out, or write a .csv or .ttml", output)
        if is_spoken and person is not None:
            raise OutputError("holds everybody; leave --person out", output)
        speech = {"--extended": extended, "--voice": voice, "--subtitles": subtitles, "--over-dialogue": over_dialogue}
        if not is_spoken and (given := [option for option, value in speech.items() if value]):
            raise OutputError(f"isn't spoken; leave out {' and '.join(given)}, or end it with one of {_SPOKEN}", output)
    if is_spoken:
        to_say = saved if is_script(saved) else _load(saved)
        require("speaking a description", "speech")
        from kinescribe.export.spoken.production import Request, produce

        request = Request(source, subtitles, extended, over_dialogue, voice, models, saved)
        with progress_bar() as progress:
            spoken = produce(to_say, output, request, progress)
        return _report(spoken, output, extended)
    description = _load(saved)
    with exit_on_error(2), reading(saved):
        kind = description.source.kind
        chosen = writer_for(output, kind, name, wants_timecode=kind == "film" or options.sets_timecode)
        chosen.check(options)
        notes = _notes(description, chosen, options)
    with reading(saved):
        write(description, output, chosen, options)
    note(f"{output}: {'; '.join(notes)}")


def _is_index(saved: Path) -> bool:
    with suppress(OSError):
        if saved.is_file():
            with saved.open("rb") as file:
                return file.read(15) == b"SQLite format 3"
    return False


def _export_library(db: Path, output: Path) -> None:
    from kinescribe.library.exporting import whole_library
    from kinescribe.library.tags import Tags

    check_output(output, [db, Tags.beside(db).path])
    write_output(output, whole_library(db, output))


def _load(saved: Path) -> Description:
    """Load a description. A script, a film or a motion file is refused with the command to run first."""
    if is_script(saved) and saved.is_file():
        fix = f"end the output with one of {_SPOKEN}, or first run kinescribe ground on it with -o NAME.json"
        raise InputError(f"is a script, which can only be spoken; {fix}", saved)
    if not is_film(saved):
        try:
            return load(saved)
        except InputError:
            with reading(saved):
                if not is_keypoints(saved) and (saved.suffix.lower() == ".json" or not saved.is_file()):
                    raise
    raise InputError("is not a description; first run kinescribe describe on it with -o NAME.json", saved)


def _notes(description: Description, chosen: Format, options: Options) -> list[str]:
    notes = [chosen.title]
    if chosen.has_timecode:
        from kinescribe.export.common.timecode import Timecode

        timecode = Timecode.of(description, options)
        notes.append(f"timecode at {timecode} from {timecode.at(0)}")
    if not description.cues:
        notes.append("the description has no cues")
    elif chosen.name == "repetitions" and not any(cue.repetitions for cue in description.cues):
        notes.append("no repetition or step was measured")
    if chosen.name == "trc" and description.source.kind == "film":
        notes.append("depth and size are estimated from one camera")
    return notes


def _report(spoken: Spoken, output: Path, extended: bool) -> None:
    from kinescribe.export.common.times import clock, seen

    lines = [
        f"left out {one.cue.id} at {clock(seen(one.cue)[0])}, which {one.reason}: {one.cue.text}"
        for one in spoken.left_out
    ]
    lines += [
        f"said {one.cue.id} at {clock(round(one.start * 1000))}, {one.late:.1f} s late: {one.cue.text}"
        for one in spoken.said
        if one.late
    ]
    told = f"{len(spoken.said)} of {len(spoken.said) + len(spoken.left_out)} sentences said"
    notes = [told if output.suffix.lower() == ".wav" else f'{told} in the track "{TRACK_TITLE}"']
    if holds := [one.held for one in spoken.said if one.held]:
        notes.append(f"the picture is held for {len(holds)} of them, {sum(holds):.1f} s in all")
    notes += spoken.notes
    if spoken.left_out and not extended:
        notes.append("shorten or move the others, or hold the picture for them with --extended")
    for line in [*lines, f"{output}: {'; '.join(notes)}"]:
        note(line)
