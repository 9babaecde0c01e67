"""Named moves to learn gists from: game clips under their publishers' names, and excerpts under their actions'."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from kinescribe.english.names import OPPOSITES, key_of, words_in
from kinescribe.motion.actions import ACTIONS, OTHER
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.measures.travel import travel_direction
from kinescribe.motion.recognise.gist import steps_of
from kinescribe.training.motion.examples import augment
from kinescribe.training.motion.examples.clips import Clip
from kinescribe.training.motion.examples.corpus import Corpus
from kinescribe.training.motion.labels.games import GameClip

_LONGEST = 180  # frames


@dataclass(frozen=True)
class Move:
    clip: Clip
    loops: bool
    actions: tuple[str, ...]
    words: tuple[str, ...]
    """The keys of its name's words, and of its direction."""

    def mirrored(self) -> "Move":
        words = tuple(OPPOSITES[word] if word in ("left", "right") else word for word in self.words)
        return replace(self, clip=self.clip.mirrored(), words=words)

    def steps(self) -> Array:
        return steps_of(self.clip.positions(), self.loops)

    def varied(self, random: Generator) -> "Move":
        """The same move by another animator, on another rig."""
        clip, spare = self.clip, 0 if self.loops else 0.12 * len(self.clip)
        clip = clip.cut(
            random.uniform(0, spare), len(clip) - random.uniform(0, spare), float(np.exp(random.normal(0, 0.22)))
        )
        clip = augment.on_another_rig(augment.restyled(clip, random, random.normal(0, 0.1)), random)
        if len(clip) > 8 and random.random() < 0.3:
            clip = augment.unevenly_timed(clip, random)
        if len(clip) > 8 and random.random() < 0.15:
            clip = augment.as_a_cartoon(clip, random)
        if random.random() < 0.35:
            clip = augment.without_root_motion(clip, random)
        return replace(self, clip=clip.cut(0, min(len(clip), _LONGEST)) if len(clip) > 3 else self.clip)


def game_moves(games: Sequence[GameClip]) -> Iterator[Move]:
    for game in (game for game in games if game.body.seen == "whole"):
        positions = game.body.positions[:_LONGEST]
        words = [key_of(word) for word in words_in(game.label.rpartition("Armature|")[2]) if word.isalpha()]
        words += [game.direction] * (game.direction in OPPOSITES)
        actions = tuple(name for name in game.actions if name != OTHER)
        move = Move(
            Clip.of(positions, np.zeros((len(positions), 2), int)),
            game.body.loops,
            actions,
            (*words, *(f"@{name}" for name in game.also)),
        )
        yield from (move, move.mirrored())


def excerpts(corpus: Corpus, each: int, random: Generator) -> Iterator[Move]:
    for key in (key for key in corpus.keys if key[1] != OTHER):
        for clip in (corpus.excerpt(key, random, 0.4) for _ in range(each)):
            way = travel_direction(clip.positions(), on_foot=True) if ACTIONS[key[1]].travels else None
            yield Move(clip, False, (key[1],), (way,) if way in OPPOSITES else ())
