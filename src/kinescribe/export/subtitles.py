"""WebVTT and SubRip."""

import html

from kinescribe.description import Cue, Description


def to_vtt(description: Description) -> str:
    blocks = [f"{_timing(cue, '.')}\n{html.escape(_one_line(cue), quote=False)}\n" for cue in description.cues]
    return "\n".join(["WEBVTT\n", *blocks])


def to_srt(description: Description) -> str:
    # SubRip has no escapes, so an invisible word joiner keeps tags and arrows from being read as such.
    inert = str.maketrans({"<": "<\u2060", ">": "\u2060>", "{": "{\u2060", "\\": "\\\u2060"})
    return "\n".join(
        f"{number}\n{_timing(cue, ',')}\n{_one_line(cue).translate(inert)}\n"
        for number, cue in enumerate(description.cues, 1)
    )


def _one_line(cue: Cue) -> str:
    return " ".join(cue.text.split())


def _timing(cue: Cue, decimal_mark: str) -> str:
    def stamp(time: float) -> str:
        seconds, milliseconds = divmod(round(time * 1000), 1000)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{milliseconds:03}"

    return f"{stamp(cue.start)} --> {stamp(cue.end)}"
