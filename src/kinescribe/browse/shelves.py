"""What the page can ask for: a search, the likes of a clip, a tag's clips or suggestions, copies, or everything."""

from collections import Counter
from typing import Annotated

import msgspec

from kinescribe.browse.cards import Card, card_of
from kinescribe.library.copies import copies_in
from kinescribe.library.overrides import without_outdated
from kinescribe.library.records import Found
from kinescribe.library.search.ranking import Ranking
from kinescribe.library.search.scope import Filter, Scope
from kinescribe.library.search.similar import like_clip
from kinescribe.library.search.suggesting import suggested

PAGE = 24
Seconds = Annotated[float, msgspec.Meta(ge=0, le=1e6)]
Number = Annotated[int, msgspec.Meta(ge=0, le=2**31)]


class Asked(msgspec.Struct, forbid_unknown_fields=True):
    query: str = ""
    movement: bool = False
    like: tuple[Number, Seconds, Seconds] | None = None
    """A clip, and a start and an end in it."""
    tagged: str | None = None
    suggest: str | None = None
    copies: bool = False
    filter: Filter = Filter()
    skip: Number = 0


class Shelf(msgspec.Struct):
    cards: list[Card]
    has_more: bool
    fits: bool
    notes: list[str]


class Overview(msgspec.Struct):
    clips: int
    rigs: list[tuple[str, int]]
    tags: list[tuple[str, int]]
    failures: list[tuple[str, str]]


def shelf_of(scope: Scope, asked: Asked, folder: str) -> Shelf:
    stop = asked.skip + PAGE
    if asked.like:
        found = like_clip(scope, *asked.like, stop + 1)
    elif asked.suggest:
        found = suggested(scope, asked.suggest, stop + 1)
    elif asked.query.strip():
        found = without_outdated(scope.db, Ranking(scope, asked.query, asked.movement).best(stop + 1))
    else:
        listed = _listed(scope, asked)
        cards = [card_of(scope, scope.match(clip, None, 1, why), folder) for clip, why in listed[asked.skip : stop]]
        return Shelf(cards, len(listed) > stop, True, [])
    return _shelf(scope, found, asked.skip, folder)


def _shelf(scope: Scope, found: Found, skip: int, folder: str) -> Shelf:
    cards = [card_of(scope, match, folder) for match in (found or found.nearest)[skip : skip + PAGE]]
    return Shelf(cards, len(found) > skip + PAGE, bool(found), found.notes)


def _listed(scope: Scope, asked: Asked) -> list[tuple[int, str]]:
    if asked.copies:
        sets = dict[int, list[tuple[int, str]]]()
        for clip, original, is_mirrored in copies_in(scope.db):
            kind = "mirror image" if is_mirrored else "duplicate"
            sets.setdefault(original, [(original, "has copies")]).append((clip, f"{kind} of {scope.called(original)}"))
        return [one for own in sets.values() if any(scope.allowed[clip] for clip, _ in own) for one in own]
    every = scope.db.execute("SELECT clips.id FROM files JOIN clips ON files.id = file ORDER BY path, clips.id")
    tagged = {clip for clip, one in scope.tags.items() if asked.tagged in one.tags}
    return [(clip, "") for (clip,) in every if scope.allowed[clip] and (asked.tagged is None or clip in tagged)]


def overview_of(scope: Scope, failed: dict[str, str]) -> Overview:
    condition, values = scope.filter.as_sql()
    rigs = scope.db.execute(
        f"SELECT rig, count(*) FROM traits WHERE {condition} GROUP BY rig ORDER BY 2 DESC", values
    ).fetchall()
    tags = Counter(tag for clip, one in scope.tags.items() if scope.allowed[clip] for tag in one.tags)
    return Overview(
        sum(count for _, count in rigs), [rig for rig in rigs if rig[0]], sorted(tags.items()), sorted(failed.items())
    )
