"""Suggesting the clips that should have a tag, from those that have it and those that were turned down."""

import numpy as np

from kinescribe.library.records import Found
from kinescribe.library.search.gists import Examples, bundled_examples
from kinescribe.library.search.scope import Scope

_OWN_VOTES, _MOST_WINDOWS = 30.0, 6
"""A verdict of the user's outweighs the bundled examples, which only stand for other kinds of move."""


def suggested(scope: Scope, tag: str, limit: int) -> Found:
    answers, allowed = np.zeros(len(scope.allowed)), scope.allowed.copy()
    judged = np.array([clip for clip, one in scope.tags.items() if tag in (*one.tags, *one.rejected)], int)
    answers[[clip for clip in judged if tag in scope.tags[clip].tags]], allowed[judged] = 1, False
    others, _ = bundled_examples()
    background = Examples(others, np.zeros(len(others)), np.full(len(others), 0.1), np.zeros(len(others), int))
    learnt = scope.gists.learn(scope.gists.examples(judged, answers, _OWN_VOTES, _MOST_WINDOWS) | background, allowed)
    best = sorted(learnt.items(), key=lambda one: -one[1].score)[:limit]
    return Found(
        [
            scope.match(clip, scope.windows_of(clip)[one.window], one.score, f"moves like {scope.called(one.teacher)}")
            for clip, one in best
            if one.score > 0.01
        ],
        [],
    )
