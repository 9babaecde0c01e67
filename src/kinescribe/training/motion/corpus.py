"""Labelled examples of each action, drawn evenly by action and by source so that the studio gives nothing away."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from kinescribe.motion.actions import NO_GESTURE, OTHER, POSTURE_NAMES
from kinescribe.motion.geometry import runs
from kinescribe.motion.joints import FPS
from kinescribe.training.motion import augment
from kinescribe.training.motion.clips import Clip
from kinescribe.training.motion.label_sets import ARMS, BODY, IDLE_ARMS, TRACKS, allowed
from kinescribe.training.motion.labels import frame_labels
from kinescribe.training.motion.sources import KINECT_SETS, Recording
from kinescribe.training.motion.synthetic import synthetic_clips

Key = tuple[int, str]
"""A track and a class on it."""
Span = tuple[Clip, int, int]

_SYNTHETIC = "synthetic"
LONGEST_PIECE = 5 * FPS
# What users record most, or do in most ways, is drawn more; a rare action that resembles a common one, less.
_EXTRA_WEIGHT = {
    "walk": 5.0,
    OTHER: 4.0,
    **dict.fromkeys(("dance", "wave", "run", "raise hand"), 2.7),
    **dict.fromkeys(("throw", "punch"), 2.0),
    **dict.fromkeys(("draw", "stand", "stand up", "jump", "kick", "pick up", "push", "pull", "clap"), 1.4),
    **dict.fromkeys(("hammer", "catch", "knock"), 0.75),
    **dict.fromkeys(("skip", "crawl", "kneel", "kneel down", "crouch", "cartwheel", "climb"), 0.55),
}
_STYLED_BY_PERFORMER = ("walk", "wave", OTHER)
"""The recordings of these vary little, so the procedural ones count double."""
GAITS = ("walk", "run", "sneak")


def spans_of(clip: Clip, start: int, stop: int) -> list[Span]:
    """A long stretch counts as several examples."""
    return [(clip, start, stop)] * (1 + min((stop - start) // LONGEST_PIECE, 5))


class Corpus:
    def __init__(self, recordings: Iterable[Recording], synthetic_rounds: int) -> None:
        self.spans: dict[Key, dict[str, list[Span]]] = {}
        for recording in recordings:
            self._add_recording(recording)
        self.held_arms: list[Clip] = []
        for clip in synthetic_clips(synthetic_rounds, seed=1):
            self._add(clip, _SYNTHETIC)
            if (clip.labels == [allowed(BODY, "stand"), IDLE_ARMS]).all():
                self.held_arms.append(clip)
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
        lying_down = labels[:, BODY] & allowed(BODY, "lie down") > 0
        if lying_down.any():  # nobody here gets up from the floor, but lying down in reverse looks much the same
            rising = labels.copy()
            rising[lying_down, BODY] ^= allowed(BODY, "lie down", "stand up")
            self._add(replace(clip, labels=rising).backwards(), recording.source)

    def _add(self, clip: Clip, source: str) -> None:
        for track, names in enumerate(TRACKS):
            present = set(np.unique(clip.labels[:, track]).tolist())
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
        """An action with few examples is soon learnt by heart, and more of it would only crowd out the rest."""
        examples = sum(map(len, self.spans[key].values()))
        return _EXTRA_WEIGHT.get(key[1], 1.0) * float(np.clip(np.sqrt(examples / 50), 0.3, 1))

    def draw_key(self, random: Generator) -> Key:
        return self.keys[random.choice(len(self.keys), p=self.weights)]

    def excerpt(self, key: Key, random: Generator, margin: float = 1.0) -> Clip:
        """An example of the class at a new tempo, with up to `margin` seconds of what surrounds it."""
        sources = list(self.spans[key].values())
        shares = np.array([min(len(spans), 40) ** 0.5 for spans in sources])
        if key[1] in _STYLED_BY_PERFORMER:
            shares[list(self.spans[key]).index(_SYNTHETIC)] *= 2
        spans = sources[random.choice(len(sources), p=shares / shares.sum())]
        clip, start, stop = spans[random.integers(len(spans))]
        if stop - start > LONGEST_PIECE or (key[1] in (*GAITS, "dance", "wave") and random.random() < 0.3):
            frames = min(stop - start, int(random.integers(FPS * 4 // 5, LONGEST_PIECE)))
            start = int(np.clip(random.integers(start - frames // 2, stop - frames // 2), start, stop - frames))
            stop = start + frames
        edges = random.uniform(-0.5, 1, 2)  # below zero cuts into the action, as editors often do
        before, after = edges * np.where(edges > 0, margin * FPS, 0.3 * min(stop - start, FPS))
        tempo = float(np.exp(random.normal(0, 0.1 if key[1] in ("run", "jump") else 0.17)))
        piece = clip.cut(max(start - before, 0), min(stop + after, len(clip)), tempo)
        return piece.mirrored() if random.random() < 0.5 else piece

    def held_pose(self, random: Generator) -> Clip:
        """Standing, with the arms kept in some pose."""
        return self.held_arms[random.integers(len(self.held_arms))]
