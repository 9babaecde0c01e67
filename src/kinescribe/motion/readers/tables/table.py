"""Joint or marker positions in CSV, TSV or plain text: a row for each frame, or for each point in each frame."""

from dataclasses import replace
from pathlib import Path

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import MAX_PERFORMERS, check_count
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.markers.named_points import takes_of_named_points
from kinescribe.motion.readers.points.takes import Clock
from kinescribe.motion.readers.tables.bare_table import read_bare
from kinescribe.motion.readers.tables.cells.clock import clock_of, on_one_clock
from kinescribe.motion.readers.tables.cells.columns import find_header, with_one_place
from kinescribe.motion.readers.tables.cells.sheet import Sheet
from kinescribe.motion.readers.tables.numbered_points import (
    extra_channels,
    is_hand_or_face,
    is_unlike_its_layout,
    takes_of_numbered_points,
)
from kinescribe.motion.readers.tables.repeated_columns import with_repeats
from kinescribe.motion.readers.tables.tracks import Track, read_tracks
from kinescribe.motion.readers.tables.vendors import VENDORS


def read(path: Path, given: Given) -> list[Take]:
    sheet = Sheet.open(path)
    for vendor in VENDORS:
        if vendor.wrote(sheet.opening):
            return vendor.read(sheet, given)
    header = find_header(sheet.opening)
    if header is None:
        return [read_bare(sheet, given)]
    tracks, notes = read_tracks(sheet, with_repeats(sheet, with_one_place(header)))
    clips, faults = dict[str | None, list[tuple[Track, Clock]]](), []
    for track in [one for one in tracks if not is_hand_or_face(one.performer or "")] or tracks:
        points = track.points
        try:
            clock, kept = clock_of(len(points.values), points.frames, points.times, points.time_name, given.fps)
        except InputError as error:  # as for a tracker's id that lasts one frame
            faults.append(error)
            notes.append(f"left out {track.performer or f'clip {track.clip!r}'}, which {error.cause}")
        else:
            track = replace(track, points=replace(points, values=points.values[kept]))
            clips.setdefault(track.clip, []).append((track, clock))
    if not clips:
        raise faults[0]
    takes = [take for timed in clips.values() for take in _takes_of_clip(timed, header.units, given)]
    longest = max(takes, key=lambda take: (take.clip == takes[0].clip, len(take.times)))
    return [replace(take, notes=[*take.notes, *notes]) if take is longest else take for take in takes]


def _takes_of_clip(timed: list[tuple[Track, Clock]], units: str, given: Given) -> list[Take]:
    clocks = on_one_clock([track.points for track, _ in timed], [clock for _, clock in timed], given.fps)
    takes = []
    for (track, _), clock in zip(timed, clocks, strict=True):
        values, names = track.points.values, track.points.names
        for take in _takes_of_track(values, names, clock, units, given):
            performer = ":".join(filter(None, (track.performer, take.performer))) or None
            takes.append(replace(take, clip=track.clip, performer=performer, comes_and_goes=len(timed) > 1))
        check_count(len(takes), MAX_PERFORMERS, "performers")
    # MediaPipe can give one person twice: in the picture, and in metres from the hips.
    if len(takes) == 2 and {take.space for take in takes} == {"from the hips", "fractions of a picture"}:
        return [take for take in takes if take.space == "from the hips"]
    return takes


def _takes_of_track(values: Array, names: list[str], clock: Clock, units: str, given: Given) -> list[Take]:
    numbered = takes_of_numbered_points(values, names, clock, given)
    if numbered and (given.layout or not all(map(is_unlike_its_layout, numbered))):
        return numbered
    # Markers called M1, M2 and so on may happen to be as many as some layout's joints.
    has_depth, has_confidence = extra_channels(values)
    visibility = values[..., 3] if has_confidence else None
    named = takes_of_named_points(values[..., : 2 + has_depth], visibility, names, clock, units)
    return named if not numbered or named[0].roles else numbered
