"""Finding a film's dialogue: every subtitled line, and any other speech that can be heard."""

from collections.abc import Sequence
from typing import NamedTuple

from kinescribe.film.dialogue.captions import of_speech
from kinescribe.film.dialogue.clock import from_first_frame
from kinescribe.film.dialogue.embedded import SubtitleTrack, subtitle_tracks
from kinescribe.film.dialogue.vad import CACHE_KEY, PADDING, Speech, find_speech, has_sound
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film
from kinescribe.film.media.subtitles import Line
from kinescribe.progress import Progress
from kinescribe.speech.scheduler import BREATH
from kinescribe.speech.spans import Span, length_of, merged, overlapping, uncovered

_MOST_MISSED = 0.1
"""The share of the clear speech that subtitles can miss and still fit the film."""
_FADE = 0.1
"""Seconds for which a voice is faint before and after it is clear."""


class Dialogue(NamedTuple):
    spans: list[Span]
    lines: list[Line]
    """The subtitles of speech that were used, timed from the first frame."""
    note: str
    """How the dialogue was found, for the user."""


def find_dialogue(
    film: Film,
    duration: float,
    given: list[Line] | None,
    cache: Cache,
    progress: Progress,
    chosen: Sequence[Span] = (),
) -> Dialogue:
    """`given` is a subtitle file's lines. If they are absent or unusable, a track inside the film is tried.

    `chosen` is when a describer means to speak. They have listened, so a doubtful voice there is taken for none.
    """
    is_silent = not has_sound(film)
    voices = [] if is_silent else cache.computed(CACHE_KEY, list[Speech], lambda: find_speech(film, progress))
    clear = merged((one[:2] for one in voices if one.is_clear), duration)
    heard = _not_overruled(merged((one[:2] for one in voices), duration), clear, merged(chosen, duration))
    lines, origin, faults = list[Line](), "", []
    if given is not None:
        captions, timecode = from_first_frame(given, film, duration, clear)
        lines, origin = _within(of_speech(captions), duration), "the subtitles"
        if timecode:
            origin += f", timed from {timecode}"
        if not _within(captions, duration):
            faults.append("no line of the subtitles falls within the film")
        elif not lines:
            faults.append("the subtitles only name sounds")
    if not lines and (track := _best_track(film, duration, clear, cache)):
        lines, origin = _within(track.lines, duration), f"the subtitles in track {track.number}"
    if not lines:
        silence = "no sound" + " and no subtitles" * (given is None) + ", so no dialogue is known"
        return Dialogue(heard, [], "; ".join([*faults, silence if is_silent else "dialogue from voice detection"]))
    missed, misfit = _beside_subtitles(lines, heard, clear, duration)
    note = f"dialogue from {origin}" + f", and {length_of(missed):.1f} s more from voice detection" * bool(missed)
    spans = merged([*(line[:2] for line in lines), *missed], duration)
    return Dialogue(spans, lines, "; ".join([*faults, note, *misfit]))


def _beside_subtitles(
    lines: list[Line], heard: list[Span], clear: list[Span], duration: float
) -> tuple[list[Span], list[str]]:
    """The speech that the subtitles miss, and a warning if that is much. If they fit, only clear speech counts."""
    missed, clearly_missed = _missed(heard, lines, duration), _missed(clear, lines, duration)
    if length_of(clearly_missed) <= _MOST_MISSED * length_of(clear):
        return [span for span in missed if overlapping(span, clearly_missed)], []
    share = length_of(clearly_missed) / length_of(clear)
    return missed, [
        f"the subtitles miss {share:.0%} of the speech, so check that they are whole and timed to this file"
    ]


def _not_overruled(heard: list[Span], clear: list[Span], chosen: list[Span]) -> list[Span]:
    """The detected speech, less the doubtful parts that fall where a describer chose to speak."""
    doubtful = uncovered(heard, [(first - _FADE, last + _FADE) for first, last in clear])
    return uncovered(heard, [span for span in doubtful if overlapping(span, chosen)])


def _best_track(film: Film, duration: float, heard: list[Span], cache: Cache) -> SubtitleTrack | None:
    """The subtitle track that fits the detected speech. Flags often fail to mark a track of signs or descriptions."""
    tracks = cache.computed(("subtitles",), list[SubtitleTrack], lambda: subtitle_tracks(film))
    missed = [(length_of(_missed(heard, one.lines, duration)), one) for one in tracks if _within(one.lines, duration)]
    enough = min((seconds for seconds, _ in missed), default=0) + _MOST_MISSED * length_of(heard)
    fitting = (one for seconds, one in missed if seconds <= enough)
    return max(fitting, key=lambda one: (one.is_in_spoken_language, len(one.lines)), default=None)


def _within(lines: list[Line], duration: float) -> list[Line]:
    return [line for line in lines if max(line.start, 0) < min(line.end, duration)]


def _missed(heard: list[Span], lines: list[Line], duration: float) -> list[Span]:
    """The speech outside the subtitles, less pieces so short that no sentence could be placed on them."""
    outside = uncovered(heard, merged((line[:2] for line in lines), duration))
    return [(first, last) for first, last in outside if last - first > BREATH + PADDING]
