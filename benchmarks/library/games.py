"""Searching `games_test` as an animator would, with its clips' names shown, hidden or half hidden.

`queries.csv` was written from the names before the search was built. Each query has a pattern for the names that
answer it. `--split validation` leaves those alone: its queries are the names of the clips' own actions, and only the
repositories that are for tuning are searched.

For `--like`, a family is that of the list of actions, and an author is a repository.
"""

import csv
import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import kinescribe
from benchmarks.common import Result
from benchmarks.film.tally import Tally
from benchmarks.games import TEST_TABLE, tuning_repositories
from kinescribe.library import store
from kinescribe.motion.actions import OTHER, definition_of
from kinescribe.training.motion.labels.sources import unpacked


@dataclass(frozen=True)
class Named:
    file: str
    archive: str
    repository: str
    label: str
    actions: tuple[str, ...]
    direction: str

    @property
    def hidden(self) -> str:
        return f"take_{int(hashlib.sha256(self.file.encode()).hexdigest(), 16) % 10**6:06}"

    @property
    def families(self) -> set[str]:
        return {definition_of(name).family for name in self.actions if name != OTHER}


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def clips_in(folder: Path, split: str) -> list[Named]:
    meanings = {row["label"]: row for row in _rows(TEST_TABLE)}
    clips = [
        Named(
            row["file"], row["archive"], row["repo"], row["label"], tuple(own["actions"].split("|")), own["direction"]
        )
        for row in _rows(folder / "labels.csv")
        if (own := meanings.get(row["label"]))
    ]
    for_tuning = tuning_repositories(clips)
    return [clip for clip in clips if split == "test" or clip.repository in for_tuning]


def queries_for(clips: list[Named], split: str) -> dict[str, set[Named]]:
    if split == "test":
        rows = _rows(Path(__file__).with_name("queries.csv"))
        return {row["query"]: {clip for clip in clips if re.search(row["names"], clip.label)} for row in rows}
    asked = {(clip.actions[0], way) for clip in clips for way in ("", clip.direction) if clip.actions[0] != OTHER}
    return {
        f"{action} {way}".strip(): {clip for clip in clips if action in clip.actions and way in ("", clip.direction)}
        for action, way in sorted(asked)
    }


class Library:
    """One index of the clips. Renaming a file changes its words, and doesn't describe it again."""

    def __init__(self, data: Path, clips: list[Named], scratch: Path) -> None:
        self._folder, self.db, self.paths = scratch / "clips", scratch / "games.db", {}
        self._folder.mkdir(exist_ok=True)
        by_file = {clip.file: clip for clip in clips}
        for archive in sorted({clip.archive for clip in clips}):
            for path in unpacked(data / archive, set(by_file)):
                clip = by_file[path.name]
                self.paths[clip] = self._folder / f"{clip.hidden}{path.suffix}"
                self.paths[clip].write_bytes(path.read_bytes())

    def show(self, is_shown: Callable[[Named], bool]) -> None:
        """Name the files. A hidden clip's own name inside its file is blanked in the index too."""
        for clip, path in self.paths.items():
            self.paths[clip] = path.rename(
                path.with_stem(f"{clip.label} {clip.hidden[5:]}" if is_shown(clip) else clip.hidden)
            )
        kinescribe.index(self._folder, self.db)
        with store.opened(self.db, writing=True) as db, store.transaction(db):
            for path in (path for clip, path in self.paths.items() if not is_shown(clip)):
                own = "SELECT clips.id FROM clips JOIN files ON files.id = file WHERE path = ?"
                db.execute(f"DELETE FROM words WHERE clip IN ({own})", (bytes(path.resolve()),))

    def found(self, query: str | None = None, **options) -> list[Named]:
        """In order, as the command prints them."""
        found, by_name = (
            kinescribe.find(query, self.db, limit=200, **options),
            {path.name: clip for clip, path in self.paths.items()},
        )
        return list(dict.fromkeys(by_name[Path(match.path).name] for match in found or found.nearest))


def score(data: Path, split: str, scratch: Path) -> Iterator[Result]:
    clips = clips_in(data / "games_test", split)
    library, queries = Library(data / "games_test", clips, scratch), queries_for(clips, split)
    cases = [("names shown", lambda clip: True, 0.95), ("names hidden", lambda clip: False, 0.7)]
    for title, is_shown, target in [
        *cases,
        ("half hidden, counting only those", lambda clip: int(clip.hidden[5:]) % 2, 0.8),
    ]:
        library.show(is_shown)
        counted = {clip for clip in clips if not is_shown(clip)} or set(clips)
        hits = {
            query: bool(right.intersection([clip for clip in library.found(query) if clip in counted][:3]))
            for query, right in queries.items()
            if right & counted
        }
        print(f"Missed with {title}: {', '.join(query for query, hit in hits.items() if not hit)}")
        yield Tally(f"A right clip in the first three, {title}", list(hits.values()), target).result()
    alike = []
    for clip in (
        clip
        for clip in clips
        if any(clip.families & one.families for one in clips if one.repository != clip.repository)
    ):
        others = [one for one in library.found(like=library.paths[clip]) if one.repository != clip.repository]
        alike.append(bool(others and others[0].families & clip.families))
    yield Tally("`--like`: the best by another author is of the same family", alike, 0.7).result()
