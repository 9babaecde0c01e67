"""A JSON document that holds several videos' frames, as a script saves a data set."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

from kinescribe.motion.readers.keypoints.documents import opened, plain
from kinescribe.motion.readers.keypoints.frames import MOST_PEOPLE, frames_in
from kinescribe.motion.readers.keypoints.poses import NOT_BODY, PERSON_KEY

_NAME_KEY = re.compile(r"(?:video|file|clip|take|trial|sample|source)(?:name|id|path|file)?|label|class|action")
_OF_ONE_VIDEO = re.compile(r"landmarks|keypoints|joints|^(?:poses?|frames|people|persons)$|[23]d$|world|raw$|smooth")
_MEMBERS_TRIED = 4
_LARGEST_CROWD = 25


def videos_in(document: Any, may_be_wrapped: bool = True) -> dict[str, Any]:
    """Each video's part of the document, by name. Empty if the document holds only one video."""
    document = opened(document)
    if not isinstance(document, dict | list):
        return {}
    members = _keyed(document) if isinstance(document, dict) else _named(document)
    if any(map(_is_a_video, islice(members.values(), _MEMBERS_TRIED))):
        videos = {name: member for name, member in members.items() if _is_a_video(member)}
        if len(videos) > 1:
            return videos
    inside = islice(document.values(), 10) if isinstance(document, dict) and may_be_wrapped else ()
    return next(filter(None, (videos_in(member, False) for member in inside)), {})


def _keyed(document: Mapping[str, Any]) -> dict[str, Any]:
    """The members that may be videos: not those whose keys name a person, or a form of one video's points."""
    return {
        key: member
        for key, member in document.items()
        if "." in key
        or not (PERSON_KEY.fullmatch(word := plain(key)) or _OF_ONE_VIDEO.search(word) or NOT_BODY.search(word))
    }


def _named(records: list[Any]) -> dict[str, Any]:
    """The records by name: the first field that tells them all apart, or else a field and their place."""
    first = opened(records[0]) if records else None
    keys = [key for key in first if _NAME_KEY.fullmatch(plain(key))] if isinstance(first, dict) else []
    if not keys or not _is_a_video(first):
        return {}
    records = [record for record in map(opened, records) if isinstance(record, dict)]
    columns = [[str(opened(record.get(key))) for record in records] for key in keys]
    numbered = [f"{name} {number}" for number, name in enumerate(columns[0], 1)]
    return dict(
        zip(next((names for names in columns if len(set(names)) == len(names)), numbered), records, strict=True)
    )


def _is_a_video(value: Any) -> bool:
    """Whether the value is a run of frames, and not one frame of a crowd."""
    frames = frames_in(value, 1)
    return len(frames) > _LARGEST_CROWD or len({(frame.number, frame.time) for frame in frames}) > MOST_PEOPLE
