"""What changes in a body, by geometry alone. It is what can still be said of a movement that has no name."""

from collections import Counter
from dataclasses import replace

from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.measures.changes import arms, legs, trunk
from kinescribe.motion.measures.changes.change import Change

__all__ = ["Change", "largest_changes"]

NOTICEABLE, SLIGHT = 0.5, 0.14
_MOST, _SECONDS_EACH = 3, 3
_LEAST_SHARE = 0.36  # of the largest change


def largest_changes(positions: Array, body: Body, least: float = SLIGHT) -> list[Change]:
    """The two or three largest changes that the capture can show, in order. A long stretch may have five."""
    if len(positions) < 4:
        return []
    found = []
    if body.seen != "lower":
        found += [*arms.changes(positions), *trunk.changes(positions)]
    if body.seen != "upper":
        found += legs.changes(positions, body.path_is_known)
    if not body.depth_is_known:
        found, least = [change for change in found if not change.needs_depth], max(least, NOTICEABLE)
    spans = [(change.start, change.stop) for change in found if change.says_all]
    found = [
        one for one in found if one.says_all or not any(one.start < stop and start < one.stop for start, stop in spans)
    ]
    found = sorted(_repeats_joined(found), key=lambda change: -change.size)
    most = min(max(_MOST, len(positions) // (_SECONDS_EACH * FPS)), _MOST + 2)
    chosen: list[Change] = []
    for change in found:
        is_crowded = Counter(one.part for one in chosen)[change.part] >= most - 1
        if change.size >= max(least, _LEAST_SHARE * found[0].size) and len(chosen) < most and not is_crowded:
            chosen.append(change)
    return sorted(chosen, key=lambda change: change.start + change.stop)


def _repeats_joined(changes: list[Change]) -> list[Change]:
    """One change for each wording: its largest time, or all of them if they are alike in size."""
    by_words: dict[tuple[str, str], list[Change]] = {}
    for change in changes:
        by_words.setdefault((change.verb, change.rest), []).append(change)
    joined = []
    for same in by_words.values():
        largest = max(same, key=lambda change: change.size)
        alike = [change for change in same if change.size > 0.6 * largest.size]
        if len(alike) > 2:
            span = min(one.start for one in alike), max(one.stop for one in alike)
            largest = replace(largest, start=span[0], stop=span[1], rest=f"{largest.rest} repeatedly".strip())
        joined.append(largest)
    return joined
