"""The scripts of simulated films: TV-AD's timed descriptions, one script for each episode."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kinescribe.errors import reading
from kinescribe.film.grounding.script.lines import tidied
from kinescribe.film.grounding.script.names import Recognise
from kinescribe.film.grounding.script.parse import parse_script
from kinescribe.film.grounding.script.recogniser import Chances
from kinescribe.film.grounding.script.records import Role, Script
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.subtitles import Line
from kinescribe.models.pins import NAMES
from kinescribe.progress import Progress
from kinescribe.storage.files import sha256_of
from kinescribe.training.film.data.pictures import read_rows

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
        return cache.computed(("entities", NAMES, texts), list[dict[int, Chances]], lambda: recognise(texts))

    for place, (name, own) in enumerate(numbers.items()):
        split = _SPLITS[place % len(_SPLITS)]
        if only not in (None, split):
            continue
        lines = [tidied(Line(float(rows[row]["start"]), float(rows[row]["end"]), rows[row]["text"])) for row in own]
        cast = [Role(part) for part in dict.fromkeys(part["role"] for part in cast_of[name]) if part and with_cast]
        script = parse_script(lines, cast, remembered)
        episodes.append(Episode(rows[own[0]]["imdbid"], split, own, script))
        progress("Finding names", place + 1, len(numbers))
    return episodes
