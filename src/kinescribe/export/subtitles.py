"""WebVTT and SubRip."""

import html

from kinescribe.description import Cue, Description


def to_vtt(description: Description) -> str:
    blocks = [f"{_timing(cue, '.')}\n{html.escape(_one_line(cue), quote=False)}\n" for cue in _ordered(description)]
    return "\n".join(["WEBVTT\n", *blocks])


def to_srt(description: Description) -> str:
    # SubRip has no escapes, so an invisible word joiner keeps tags and arrows from being read as such.
    inert = str.maketrans({"<": "<\u2060", ">": "\u2060>", "{": "{\u2060", "\\": "\\\u2060"})
    return "\n".join(
        f"{number}\n{_timing(cue, ',')}\n{_one_line(cue).translate(inert)}\n"
        for number, cue in enumerate(_ordered(description), 1)
    )


def _shown(cue: Cue) -> tuple[float, float]:
    return cue.spoken if isinstance(cue.spoken, tuple) else (cue.start, cue.end)


def _ordered(description: Description) -> list[Cue]:
    return sorted(description.cues, key=lambda cue: _shown(cue)[0])


def _one_line(cue: Cue) -> str:
    return " ".join(cue.shown_text.split())


def _timing(cue: Cue, decimal_mark: str) -> str:
    def stamp(time: float) -> str:
        seconds, milliseconds = divmod(round(time * 1000), 1000)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{milliseconds:03}"

    start, end = _shown(cue)
    return f"{stamp(start)} --> {stamp(end)}"
