"""WebVTT and SubRip."""

import html
import re
from collections.abc import Callable

from kinescribe.description import Cue, Description
from kinescribe.export.common.options import Options
from kinescribe.export.common.text import one_line, worded_cues
from kinescribe.export.common.times import clock, said, timed_words

_VTT_TIME = re.compile(r"\d\d:\d\d\.\d\d")
_SRT_MARKUP = re.compile(r"(?<=[<\\])|(?=>)|(?<=\d)(?=:\d+[.,]\d)")
_WIDE_BRACES = str.maketrans("{}", "\uff5b\uff5d")


def to_vtt(description: Description, _: Options) -> str:
    return _vtt(description, _with_word_times)


def to_plain_vtt(description: Description, _: Options) -> str:
    return _vtt(description, _plain)


def to_srt(description: Description, _: Options) -> str:
    def inert(cue: Cue) -> str:
        # SubRip has no escapes, so an invisible word joiner keeps tags, arrows and times from being read as such.
        # Players hide whatever is between braces, joiner or not, so those become their full-width forms.
        text = _SRT_MARKUP.sub("\u2060", one_line(cue.shown_text).translate(_WIDE_BRACES))
        return f"\u2060{text}" if text.isdigit() else text

    return "\n".join(
        f"{number}\n{_timing(cue, ',')}\n{inert(cue)}\n" for number, cue in enumerate(_ordered(description), 1)
    )


def _vtt(description: Description, payload: Callable[[Cue], str]) -> str:
    blocks = [f"{_timing(cue, '.')}\n{_unlike_timing(payload(cue))}\n" for cue in _ordered(description)]
    return "\n".join(["WEBVTT\n", *blocks])


def _plain(cue: Cue) -> str:
    return _escaped(cue.shown_text)


def _with_word_times(cue: Cue) -> str:
    """A cue's text with a time stamp before each word. A stamp must be later than the last, and inside its cue."""
    words = [] if cue.spoken is None or isinstance(cue.spoken, tuple) else timed_words(cue)
    latest, end = said(cue)
    parts = []
    for text, (start, _) in words:
        is_later = latest < start < end
        parts.append(f"<{clock(start)}>{_escaped(text)}" if is_later else _escaped(text))
        latest = max(latest, start)
    return " ".join(parts) or _plain(cue)


def _unlike_timing(line: str) -> str:
    """pysubs2 starts a new cue at any line with exactly two times, so such a line gets a third, in an empty span."""
    return f"{line}<c.t00:00.00></c>" if len(_VTT_TIME.findall(line)) == 2 else line


def _escaped(text: str) -> str:
    return html.escape(one_line(text), quote=False)


def _ordered(description: Description) -> list[Cue]:
    return sorted(worded_cues(description), key=lambda cue: said(cue)[0])


def _timing(cue: Cue, decimal_mark: str) -> str:
    return " --> ".join(clock(time, decimal_mark) for time in said(cue))
