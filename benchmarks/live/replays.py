"""Takes replayed from their files, frame by frame, beside what `describe` says of them."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kinescribe import Cue
from kinescribe.motion.clips import Request
from kinescribe.motion.describe import describe_body
from kinescribe.motion.live import Ended, Event, Said
from kinescribe.motion.live.inputs.sources import opened
from kinescribe.motion.live.scene import Scene
from kinescribe.motion.model.networks import Model
from kinescribe.motion.readers import Given
from kinescribe.training.motion.labels.sources import GIVEN, Recording, unpacked


@dataclass(frozen=True)
class Replayed:
    recording: Recording
    described: list[Cue]
    events: list[Event]

    @property
    def cues(self) -> list[Cue]:
        return [event.cue for event in self.events if isinstance(event, Ended)]

    def words_of(self, cue: Cue) -> list[Said]:
        return [event for event in self.events if isinstance(event, Said) and event.id == cue.id]


def replay(recording: Recording, path: Path, model: Model) -> Replayed:
    request = Request(model, GIVEN.get(recording.source, Given()), {})
    with opened(path, request) as feed:
        scene = Scene(feed, request)
        events = [event for frame in feed for event in scene.push(*frame)] + scene.finish()
    return Replayed(recording, describe_body(recording.body, model), events)


def files_of(folder: Path, is_wanted: Callable[[str], bool]) -> Iterator[Path]:
    """Each lasts until the next is asked for."""
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        archives = {row["file"]: row["archive"] for row in csv.DictReader(file) if is_wanted(Path(row["file"]).stem)}
    for archive in sorted(set(archives.values())):
        yield from unpacked(folder / archive, set(archives))


def replay_all(folder: Path, recordings: list[Recording], model: Model) -> list[Replayed]:
    by_name = {recording.name: recording for recording in recordings}
    return [replay(by_name[path.stem], path, model) for path in files_of(folder, by_name.__contains__)]
