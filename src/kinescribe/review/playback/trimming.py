"""Cutting a description down to its stretch, for sharing. Times still count from the source's first frame."""

from collections.abc import Container, Iterable
from itertools import pairwise

from msgspec import UNSET
from msgspec.structs import replace

from kinescribe.description import Cue, Description, Track, Word
from kinescribe.speech.spans import Span

ROUNDING = 0.001
"""Seconds by which a stored time may be out."""
_LONGEST_BRIDGE = 1.5
"""Seconds between two boxes of a track beyond which the head was hidden, as in page/film.js."""


def trimmed(description: Description) -> Description:
    source, stretch = description.source, description.source.described
    if not source.stretch:
        return description
    cut = (_track_within(track, stretch, 1 / source.fps) for track in description.tracks)
    tracks = {track.id: track for track in cut if track.boxes}
    cues = [_cue_within(cue, stretch, tracks) for cue in description.cues if within([(cue.start, cue.end)], stretch)]
    present = {one.person for one in tracks.values()} | {one.person for cue in cues for one in cue.mentions}
    return replace(
        description,
        source=replace(source, notes=[]),  # they are about the whole, and may name people
        cues=cues,
        people=[person for person in description.people if person.id in present],
        tracks=list(tracks.values()),
        shots=within(description.shots, stretch),
        dialogue=within(description.dialogue, stretch),
    )


def within(spans: Iterable[Span], stretch: Span) -> list[Span]:
    """The parts of the spans that lie within the stretch."""
    cut = (_clamped(span, stretch) for span in spans)
    return [(start, end) for start, end in cut if end - start > ROUNDING]


def _clamped(span: Span, stretch: Span) -> Span:
    start, end = (min(max(time, stretch[0]), stretch[1]) for time in span)
    return start, end


def _cue_within(cue: Cue, stretch: Span, tracks: Container[str | None]) -> Cue:
    def kept(track: str | None) -> str | None:
        return track if track in tracks else None

    start, end = _clamped((cue.start, cue.end), stretch)
    return replace(
        cue,
        start=start,
        end=end,
        words=[Word(word.text, *_clamped((word.start, word.end), stretch)) for word in cue.words],
        mentions=[replace(one, track=kept(one.track), previous_track=kept(one.previous_track)) for one in cue.mentions],
        repetitions=[one for one in cue.repetitions or () if start <= one.start and one.end <= end] or UNSET,
        # None would say that it has no gap.
        spoken=next(iter(within([cue.spoken], stretch)), UNSET) if cue.spoken else cue.spoken,
    )


def _track_within(track: Track, stretch: Span, frame: float) -> Track:
    """Cut a track to the stretch. A head that is seen on both sides of an edge gets an interpolated box there."""
    start, end = stretch
    boxes = [box for box in track.boxes if start - ROUNDING <= box[0] < end - ROUNDING]
    for edge in {start, round(end - frame, 3)} if end - frame >= start else ():
        for before, after in pairwise(track.boxes):
            if before[0] + ROUNDING < edge < after[0] - ROUNDING and after[0] - before[0] <= _LONGEST_BRIDGE:
                share = (edge - before[0]) / (after[0] - before[0])
                x, y, width, height = (
                    round(a + (b - a) * share, 4) for a, b in zip(before[1:], after[1:], strict=True)
                )
                boxes.append((edge, x, y, width, height))
    poses = [pose for pose in track.poses or () if start - ROUNDING <= pose[0] < end - ROUNDING]
    return replace(track, boxes=sorted(boxes), poses=poses or UNSET)
