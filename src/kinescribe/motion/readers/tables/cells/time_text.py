"""A time written as text: an ISO date, or the reading of a clock."""

import re
from contextlib import suppress
from datetime import UTC, datetime

HOUR, DAY = 3600, 86400
# A date that isn't ISO's may have its day or its month first, so it is passed over.
_CLOCK = re.compile(
    r"(?:.*[\sT_])?(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>\d\d?)"
    r"(?:[.,](?P<fraction>\d*)|:(?P<parts>\d{3}|\d{6})|[:;]\d\d)?\s*(?P<half>[ap]m)?\s*(?:z|utc|[-+]\d\d:?\d\d)?",
    re.IGNORECASE,
)
# As in a file's name, which can hold no colon. With no date before it, only a fraction tells it from a date.
_WITHOUT_COLONS = re.compile(
    r"(?P<date>\d{4}-?\d\d-?\d\d[\sT_])?(?P<hours>\d\d)(?P<mark>[-.]?)(?P<minutes>\d\d)(?P=mark)(?P<seconds>\d\d)"
    r"(?:[-._](?P<fraction>\d+))?"
)


def reading_of(text: str) -> tuple[float, int] | None:
    """A time's seconds, and the period after which it wraps (0 if never). A timecode's frames are dropped."""
    if len(text := text.strip()) >= 60:
        return None
    found = _WITHOUT_COLONS.fullmatch(text)
    if found and (found["date"] or (found["mark"] and found["fraction"])):
        text = "{date}{hours}:{minutes}:{seconds}.{fraction}".format_map(found.groupdict("")).rstrip(".")
    if not (found := _CLOCK.fullmatch(text)):
        return None
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp(), 0
    hours = int(found["hours"] or 0)
    if found["half"]:
        hours = hours % 12 + 12 * (found["half"].lower() == "pm")
    seconds = float(f"{found['seconds']}.{found['fraction'] or found['parts'] or 0}")
    return HOUR * hours + 60 * int(found["minutes"]) + seconds, DAY if found["hours"] else HOUR
