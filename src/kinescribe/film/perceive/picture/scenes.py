"""Grouping a film's stretches into scenes, and proposing where each one is."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from kinescribe.film.networks.matcher import unit
from kinescribe.film.perceive.picture.claims import Claim
from kinescribe.film.perceive.picture.phrases.ranking import ranking
from kinescribe.film.perceive.picture.sights import Sight

_BACK = 5
"""A scene's cuts return to a set-up, or to a person, within this many shots."""
_SAME_SETTING, _SAME_SETTING_AND_PERSON = 0.84, 0.76  # cosines
_LEAST_SHARE = 0.2


def scenes_among(sights: Sequence[Sight], person_of: Mapping[int, int]) -> list[list[Sight]]:
    """A new scene starts at a cut that nothing before it and nothing after it have in common."""
    people = [{person_of[track] for track in sight.bodies} for sight in sights]
    is_joined = np.zeros(len(sights), bool)
    for later, sight in enumerate(sights):
        for earlier in range(later - 1, -1, -1):
            cuts = sight.stretch.shot - sights[earlier].stretch.shot
            if cuts > _BACK:
                break
            least = _SAME_SETTING_AND_PERSON if people[earlier] & people[later] else _SAME_SETTING
            if not cuts or sight.whole @ sights[earlier].whole > least:
                is_joined[earlier + 1 : later + 1] = True
                break
    starts = np.flatnonzero(~is_joined).tolist()
    return [list(sights[first:stop]) for first, stop in zip(starts, [*starts[1:], len(sights)], strict=False)]


def place_of(scene: Sequence[Sight]) -> Iterator[tuple[Claim, Sight]]:
    """At most one place, with the sight that shows it best. Close-ups show little of it, so they count for less."""
    places = ranking("places")
    weights = [(1.01 - places.share_unsaid(sight.whole)) ** 2 * len(sight.times) for sight in scene]
    for phrase, share in places.best(unit(np.average([sight.whole for sight in scene], 0, weights)), _LEAST_SHARE):
        clearest = max(scene, key=lambda sight: places.share_of_line(sight.whole, phrase.line))
        yield Claim("place", "", "", phrase.rest, share), clearest
        return
