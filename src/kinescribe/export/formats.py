"""The export formats, and which one a file name asks for."""

from pathlib import Path
from pkgutil import resolve_name

from msgspec import Struct

from kinescribe.description import Description
from kinescribe.errors import OutputError
from kinescribe.export.common.options import Options, people_with_poses

_KINDS = {"motion": "motion capture", "film": "a film"}


FILM_FORMATS = {".mp4": "mp4", ".m4v": "mp4", ".mkv": "matroska", ".mov": "mov"}
"""FFmpeg's name for each extension's container."""
SPOKEN_SUFFIXES = (*FILM_FORMATS, ".wav")
TRACK_TITLE = "Audio description"


class Format(Struct, frozen=True):
    name: str
    title: str
    extensions: str
    """Its extensions, with spaces between them and the usual one first."""
    writer: str
    """`module:function` in `writers`, imported on first use. It takes a description and options, and gives text."""
    only: str | None = None
    """The one kind of source that it can hold."""
    has_timecode: bool = False

    @property
    def suffix(self) -> str:
        return self.extensions.split()[0]

    def holds(self, kind: str | None) -> bool:
        return kind is None or self.only in (None, kind)

    def check(self, options: Options) -> None:
        if options.sets_timecode and not self.has_timecode:
            cause = f"the {self.name} format has no timecode; leave that option out, or write a script or DAPT"
            raise OutputError(cause, options.output)
        if options.person is not None and self.name != "trc":
            raise OutputError(f"the {self.name} format holds everybody; leave --person out", options.output)

    def write(self, description: Description, options: Options | None = None) -> str:
        return resolve_name(f"{__package__}.writers.{self.writer}")(description, options or Options())


# Where two share an extension, it means the first that can hold the description, unless timecode is wanted.
FORMATS = (
    Format("json", "Description (JSON)", ".json", "description_json:to_json"),
    Format("vtt", "WebVTT", ".vtt .webvtt", "subtitles:to_vtt"),
    Format("plain-vtt", "WebVTT without word times", ".vtt", "subtitles:to_plain_vtt", "motion"),
    Format("srt", "SubRip", ".srt", "subtitles:to_srt"),
    Format("dapt", "W3C DAPT script", ".ttml .dapt .xml", "dapt:to_dapt", has_timecode=True),
    Format("table", "Table of cues (CSV)", ".csv", "table:to_table"),
    Format("script", "Describer's script (CSV)", ".csv", "table:to_script", has_timecode=True),
    Format("cast", "Cast table (CSV)", ".csv", "table:to_cast", "film"),
    Format("repetitions", "Table of repetitions (CSV)", ".csv", "repetitions:to_repetitions"),
    Format("trc", "Pose (TRC)", ".trc", "trc:to_trc"),
    Format("elan", "ELAN annotations", ".eaf", "elan:to_elan"),
    Format("humanml3d", "HumanML3D text", ".txt", "humanml3d:to_humanml3d", "motion"),
    Format("mot", "MOT tracks, an id for each track", ".txt .mot", "mot:to_mot", "film"),
    Format("mot-people", "MOT tracks, an id for each person", ".txt .mot", "mot:to_mot_people", "film"),
    Format("blender", "Blender markers", ".py", "blender:to_blender"),
)


def formats_for(description: Description) -> list[Format]:
    """The formats that have something to hold, with no further choice."""
    unfit = {"trc": len(people_with_poses(description)) != 1}
    unfit["repetitions"] = not any(cue.repetitions for cue in description.cues)
    return [one for one in FORMATS if one.holds(description.source.kind) and not unfit.get(one.name)]


def writer_for(path: Path, kind: str | None = None, name: str | None = None, wants_timecode: bool = False) -> Format:
    """The format called `name`, or else the one that the extension means for this kind of source."""
    if name is not None:
        meant = [one for one in FORMATS if one.name == name.lower()]
        if not meant:
            raise OutputError(f"there is no format called {name}; choose from {', '.join(f.name for f in FORMATS)}")
    else:
        meant = [one for one in FORMATS if path.suffix.lower() in one.extensions.split()]
        if path.suffix.lower() in SPOKEN_SUFFIXES:
            raise OutputError("is for speech; save a .json, and give that to kinescribe export or to speak()", path)
        if not meant:
            raise OutputError(f"is not a format that kinescribe writes; end its name with {_suffixes(kind)}", path)
        if wants_timecode:
            meant.sort(key=lambda one: not one.has_timecode)
    for one in meant:
        if one.holds(kind):
            return one
    only, actual = _KINDS[str(meant[0].only)], _KINDS[str(kind)]
    raise OutputError(f"the {meant[0].name} format is for {only}, and this is {actual}; use {_suffixes(kind)}", path)


def _suffixes(kind: str | None) -> str:
    return ", ".join(dict.fromkeys(one.suffix for one in FORMATS if one.holds(kind)))
