"""TV-AD's timed descriptions, as a script an episode."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kinescribe.errors import reading
from kinescribe.files import sha256_of
from kinescribe.film.cache import Cache
from kinescribe.film.script.names import Recognise
from kinescribe.film.script.reading import tidied, understand
from kinescribe.film.script.recogniser import Chances
from kinescribe.film.script.records import Role, Script
from kinescribe.film.subtitles import Line
from kinescribe.progress import Progress
from kinescribe.training.film.pictures import read_rows

_SPLITS = ("test", "train", "train", "validation", "train")


@dataclass
class Episode:
    series: str
    split: str
    rows: list[int]
    """Each sentence's row in the table, from 0."""
    script: Script


def read_episodes(
    data: Path, recognise: Recognise, progress: Progress, with_cast: bool = True, only: str | None = None
) -> list[Episode]:
    table, casts = data / "text/tvad_eval.csv", data / "text/tvad_cast.json"
    rows = read_rows(table)
    with reading(casts):
        cast_of = json.loads(casts.read_text(encoding="utf-8"))
    numbers: dict[str, list[int]] = {}
    for number, row in enumerate(rows):
        numbers.setdefault(row["imdbid_pe"], []).append(number)
    cache, episodes = Cache(sha256_of(table)), []

    def remembered(texts: Sequence[str]) -> list[dict[int, Chances]]:
        stored = cache.get(("entities", texts), list[dict[int, Chances]])
        return cache.put(("entities", texts), recognise(texts)) if stored is None else stored

    for place, (name, own) in enumerate(numbers.items()):
        split = _SPLITS[place % len(_SPLITS)]
        if only not in (None, split):
            continue
        lines = [tidied(Line(float(rows[row]["start"]), float(rows[row]["end"]), rows[row]["text"])) for row in own]
        cast = [Role(part) for part in dict.fromkeys(part["role"] for part in cast_of[name]) if part and with_cast]
        script = understand(lines, cast, remembered)
        episodes.append(Episode(rows[own[0]]["imdbid"], split, own, script))
        progress("Finding names", place + 1, len(numbers))
    return episodes
