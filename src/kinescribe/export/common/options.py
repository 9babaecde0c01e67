"""What a writer may need besides the description."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from kinescribe.description import Description, Person
from kinescribe.storage.source_file import places_of


class Options(Struct, frozen=True):
    start_timecode: str | None = None
    """The timecode of the source's first frame, such as 10:00:00:00."""
    timecode_rate: float | None = None
    """Frames a second, in place of the source's."""
    non_drop: bool = False
    source: Path | None = None
    """The described file, if it isn't where the description says."""
    saved: Path | None = None
    """The description's own file, beside which the source may lie."""
    output: Path | None = None
    person: str | None = None
    """The id or name of the person whose pose is wanted."""
    reading: dict[str, Any] = {}
    """The options of `describe` that the take was read with, where they are known."""

    @property
    def sets_timecode(self) -> bool:
        return self.start_timecode is not None or self.timecode_rate is not None or self.non_drop


def inputs_of(description: Description, options: Options) -> list[Path | None]:
    """The files that an export must not replace: the description's own, and every place where its source may be."""
    return [options.saved, options.source, *places_of(description, options.saved)]


def people_with_poses(description: Description) -> list[Person]:
    posed = {track.person for track in description.tracks if track.poses}
    return [one for one in description.people if description.source.kind == "motion" or one.id in posed]
