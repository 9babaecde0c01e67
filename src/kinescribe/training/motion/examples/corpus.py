"""Labelled examples of each action, drawn evenly by action and by source so that no studio predicts a class."""

from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from kinescribe.motion.actions import ACTIONS, NO_GESTURE, OTHER, POSTURE_NAMES, STAND, definition_of
from kinescribe.motion.kinematics.geometry import runs
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.kinematics.loops import LONGEST_CYCLE, played_round, rounds_of
from kinescribe.training.motion.examples import augment
from kinescribe.training.motion.examples.clips import FACING, Clip
from kinescribe.training.motion.examples.synthetic import MORE_VARIED_THAN_RECORDINGS, synthetic_clips
from kinescribe.training.motion.labels.frame_labels import frame_labels, labels_in_reverse
from kinescribe.training.motion.labels.games import GameClip, acting_frames, game_labels
from kinescribe.training.motion.labels.label_sets import ARMS, BODY, IDLE_ARMS, TRACKS, allowed, track_of
from kinescribe.training.motion.labels.sources import KINECT_SETS, Recording

Key = tuple[int, str]
"""A track and a class on it."""
Span = tuple[Clip, int, int]

_SYNTHETIC, _GAME, EVERYDAY = "synthetic", "game", "everyday"
LONGEST_PIECE = 5 * FPS
_OTHER_WEIGHT = 4.0
_LIVELY = [(track_of(name), name) for name, action in ACTIONS.items() if "sustained" in action.training]


def spans_of(clip: Clip, start: int, stop: int) -> list[Span]:
    """A stretch as examples. A long one counts as several."""
    return [(clip, start, stop)] * (1 + min((stop - start) // LONGEST_PIECE, 5))


def _game_spans(game: GameClip) -> list[Span]:
    """The clip as it was exported and, if it is a short loop, as it plays."""
    positions, labels = game.body.positions, game_labels(game)
    once = Clip.of(positions, labels), *acting_frames(game)
    if not game.body.loops or len(positions) > LONGEST_CYCLE:
        return [once]
    around = (LONGEST_PIECE * 4 // 5 - len(positions)) // 2
    played = Clip.of(played_round(positions, around), labels[rounds_of(positions, around)[1]])
    return [once, (played, 0, len(played))]


class Corpus:
    def __init__(self, recordings: Iterable[Recording], synthetic_rounds: int) -> None:
        self.spans: dict[Key, dict[str, list[Span]]] = {}
        """By class, and then by source."""
        for recording in recordings:
            self._add_recording(recording)
        lively = {id(clip): clip for key in _LIVELY for own in self.spans.get(key, {}).values() for clip, _, _ in own}
        self.detail = np.concatenate(
            [np.zeros((1, FACING + 1, 3), np.float32), *map(augment.detail_of, lively.values())]
        )
        """Quick movement from real capture, to add to other clips."""
        self.held_arms: list[Clip] = []
        for clip in synthetic_clips(synthetic_rounds, seed=1):
            self._add(clip, _SYNTHETIC)
            if (clip.labels == [allowed(BODY, STAND), IDLE_ARMS]).all():
                self.held_arms.append(clip)
        self._weigh()

    def with_games(self, games: Iterable[GameClip]) -> "Corpus":
        """A corpus that has game clips too. Each counts as an example of the first action that it may be."""
        more = self._copy()
        for game in games:
            if game.body.seen == "whole":
                sources = more.spans.setdefault((track_of(game.actions[0]), game.actions[0]), {})
                sources.setdefault(f"{_GAME} {game.source}", []).extend(_game_spans(game))
        more._weigh()
        return more

    def with_recordings(self, recordings: Iterable[Recording]) -> "Corpus":
        more = self._copy()
        for recording in recordings:
            more._add_recording(recording)
        more._weigh()
        return more

    def with_clips(self, clips: Iterable[Clip], source: str) -> "Corpus":
        more = self._copy()
        for clip in clips:
            more._add(clip, source)
        more._weigh()
        return more

    def favouring(self, factors: Mapping[str, float]) -> "Corpus":
        """A corpus that draws each action that many times as often. Adding to it undoes that."""
        other = copy(self)
        weights = self.weights * [factors.get(name, 1) for _, name in self.keys]
        other.weights = weights / weights.sum()
        return other

    def _copy(self) -> "Corpus":
        """A corpus that shares this one's clips, and can be added to."""
        twin = copy(self)
        twin.spans = {key: {source: [*spans] for source, spans in own.items()} for key, own in self.spans.items()}
        return twin

    def without(self, actions: Collection[str]) -> "Corpus":
        """A corpus that never draws those actions."""
        fewer = copy(self)
        fewer.spans = {key: sources for key, sources in self.spans.items() if key[1] not in actions}
        fewer._weigh()
        return fewer

    def _weigh(self) -> None:
        self.keys = sorted(self.spans)
        weights = np.array([self._weight(key) for key in self.keys])
        self.weights = weights / weights.sum()

    def include(self, classes: Mapping[Key, tuple[list[Span], float]]) -> None:
        """Add classes, each with its examples and its share of all that is drawn."""
        shares = np.array([share for _, share in classes.values()])
        self.spans |= {key: {"included": spans} for key, (spans, _) in classes.items()}
        self.keys += classes
        self.weights = np.concatenate([self.weights * (1 - shares.sum()), shares])

    def _add_recording(self, recording: Recording) -> None:
        labels, positions = frame_labels(recording), recording.body.positions
        clip = Clip.of(positions, labels)
        self._add(clip, recording.source)
        if recording.source in KINECT_SETS:
            self._add(Clip.of(augment.levelled(positions), labels), recording.source)
        if (rising := labels_in_reverse(labels)) is not None:
            self._add(replace(clip, labels=rising).backwards(), recording.source)

    def _add(self, clip: Clip, source: str) -> None:
        for track, names in enumerate(TRACKS):
            present = set(clip.labels[:, track])
            for name in names:
                if name == NO_GESTURE or allowed(track, name) not in present:
                    continue
                certain = clip.labels[:, track] == allowed(track, name)
                if name in POSTURE_NAMES:
                    certain &= clip.labels[:, ARMS] == IDLE_ARMS
                for start, stop in runs(certain):
                    if stop - start >= (FPS if name in POSTURE_NAMES else 8):
                        spans = self.spans.setdefault((track, name), {}).setdefault(source, [])
                        spans += spans_of(clip, start, stop)

    def _weight(self, key: Key) -> float:
        """How often to draw a class. One with few examples is soon learnt by heart, so it is drawn less."""
        examples = sum(map(len, self.spans[key].values()))
        weight = _OTHER_WEIGHT if key[1] == OTHER else definition_of(key[1]).weight
        # Real animation is what the performer only imitates, so a class is worth more for each author who has it.
        weight *= 1 + 0.08 * sum(source.startswith(_GAME) for source in self.spans[key])
        return weight * float(np.clip(np.sqrt(examples / 50), 0.3, 1))

    def draw_key(self, random: Generator) -> Key:
        return self.keys[random.choice(len(self.keys), p=self.weights)]

    def excerpt(self, key: Key, random: Generator, margin: float = 1.0) -> Clip:
        """An example of the class at a new tempo, with up to `margin` seconds of what surrounds it."""
        sources, variations = list(self.spans[key].values()), definition_of(key[1]).training
        shares = np.array([min(len(spans), 40) ** 0.5 for spans in sources])
        if key[1] in MORE_VARIED_THAN_RECORDINGS and _SYNTHETIC in self.spans[key]:
            shares[list(self.spans[key]).index(_SYNTHETIC)] *= 2
        if EVERYDAY in self.spans[key]:  # they are more varied than any one studio's
            shares[list(self.spans[key]).index(EVERYDAY)] *= 2.5
        spans = sources[random.choice(len(sources), p=shares / shares.sum())]
        clip, start, stop = spans[random.integers(len(spans))]
        any_stretch = "any stretch" in variations or definition_of(key[1]).held
        if stop - start > LONGEST_PIECE or (any_stretch and random.random() < 0.3):
            fewest = 3 * FPS if "sustained" in variations else FPS * 4 // 5
            frames = min(stop - start, int(random.integers(fewest, LONGEST_PIECE)))
            start = int(np.clip(random.integers(start - frames // 2, stop - frames // 2), start, stop - frames))
            stop = start + frames
        edges = random.uniform(-0.5, 1, 2)  # below zero cuts into the action, as editors often do
        before, after = edges * np.where(edges > 0, margin * FPS, 0.3 * min(stop - start, FPS))
        tempo = float(np.exp(random.normal(0, 0.1 if "fixed tempo" in variations else 0.17)))
        piece = clip.cut(max(start - before, 0), min(stop + after, len(clip)), tempo)
        return piece.mirrored() if random.random() < 0.5 else piece

    def held_pose(self, random: Generator) -> Clip:
        """Standing, with the arms kept in some pose."""
        return self.held_arms[random.integers(len(self.held_arms))]
