"""Draw training takes, balanced by action and then by source, so that the network can't win by knowing the studio."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from kinescribe.motion.actions import NO_GESTURE, OTHER, POSTURE_NAMES
from kinescribe.motion.features import FOREARMS
from kinescribe.motion.geometry import runs, smoothed
from kinescribe.motion.joints import FPS, Array
from kinescribe.training.motion import augment
from kinescribe.training.motion.clips import ARMS, BODY, IDLE_ARMS, TRACKS, Clip, allowed, joined
from kinescribe.training.motion.labels import frame_labels
from kinescribe.training.motion.sources import KINECT_SETS, Recording
from kinescribe.training.motion.synthetic import synthetic_clips

Key = tuple[int, str]
"""A track and a class on it."""
Span = tuple[Clip, int, int]

_SYNTHETIC = "synthetic"
_LONGEST_PIECE = 5 * FPS
_EXTRA_WEIGHT = {
    "walk": 5.0,
    "run": 2.5,
    "dance": 3.0,
    "wave": 3.0,
    "raise hand": 2.5,
    "draw": 1.6,
    OTHER: 2.5,
}
_EXTRA_WEIGHT |= {"punch": 1.6, "throw": 1.6, "stand": 1.5, "jump": 1.3, "kick": 1.3, "stand up": 1.5}
_EXTRA_WEIGHT |= dict.fromkeys(("skip", "crawl", "kneel", "kneel down", "crouch", "cartwheel", "climb"), 0.55)
_CARRIES_GESTURES = ("walk", "walk", "sit", "stand", "stand", "stand", "run")
_STYLED_BY_PERFORMER = ("walk", "wave")
"""The recordings of these are all in one plain style, so the procedural ones count double."""
_GAITS = ("walk", "run", "sneak")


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

    def _add_recording(self, recording: Recording) -> None:
        labels, positions = frame_labels(recording), recording.body.positions
        clip = Clip.of(positions, labels)
        self._add(clip, recording.source)
        if recording.source in KINECT_SETS:
            self._add(Clip.of(augment.levelled(positions), labels), recording.source)
        lying_down = labels[:, BODY] & allowed(BODY, "lie down") > 0
        if (
            lying_down.any()
        ):  # nobody here gets up from the floor, but lying down in reverse looks much the same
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
                        spans += [(clip, start, stop)] * (1 + min((stop - start) // _LONGEST_PIECE, 5))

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
        if stop - start > _LONGEST_PIECE or (key[1] in (*_GAITS, "dance", "wave") and random.random() < 0.3):
            frames = min(stop - start, int(random.integers(FPS * 0.8, _LONGEST_PIECE)))
            start = int(
                np.clip(random.integers(start - frames // 2, stop - frames // 2), start, stop - frames)
            )
            stop = start + frames
        before, after = random.uniform(-0.5, 1, 2) * FPS
        # Editors often cut into an action's first or last moments.
        before, after = (
            edge * margin if edge > 0 else edge / FPS * 0.3 * min(stop - start, FPS)
            for edge in (before, after)
        )
        tempo = float(np.exp(random.normal(0, 0.1 if key[1] in ("run", "jump") else 0.17)))
        piece = clip.cut(max(start - before, 0), min(stop + after, len(clip)), tempo)
        return piece.mirrored() if random.random() < 0.5 else piece

    def piece(self, key: Key, random: Generator) -> Clip:
        """An excerpt, perhaps repeated, restyled, or mixed with another take's limbs."""
        track, name = key
        if name not in (*_GAITS, "sit down", "stand up", "lie down", "kneel down") and random.random() < 0.15:
            once = piece = self.excerpt(key, random, margin=0.3)
            while len(piece) < _LONGEST_PIECE:
                piece = joined(piece, once, int(random.integers(2, 8)))
        else:
            piece = self.excerpt(key, random)
        if track == ARMS:
            piece = self._on_other_legs(self._with_idle_arm_moved(piece, random), name, random)
        elif (
            name in ("walk", "run", "turn", "squat", "jump", "kick", *POSTURE_NAMES[:4])
            and random.random() < 0.35
        ):
            piece = self._with_other_arms(piece, name, random)
        elif name == "dance" and random.random() < 0.4:
            donor = self.excerpt(key if random.random() < 0.7 else (BODY, "run"), random, margin=0)
            piece = augment.with_arms_of(piece, donor, [0, 1], relabel=False)
        if name == "walk" and random.random() < 0.12 and (piece.labels[:, BODY] == allowed(BODY, name)).all():
            piece = piece.backwards()
        if name in POSTURE_NAMES and random.random() < 0.3:
            frame = len(piece) // 2
            piece = Clip(
                *(values[[frame] * len(piece)] for values in (piece.bones, 0 * piece.travel, piece.labels))
            )
        stoop = random.uniform(-0.15, 0.45) * (
            name in ("walk", "run", "stand", "wave") and random.random() < 0.3
        )
        return augment.restyled(piece, random, stoop, freedom=1.7 if name in ("walk", "run", "dance") else 1)

    def _held(self, random: Generator) -> Clip:
        return self.held_arms[random.integers(len(self.held_arms))]

    def _with_idle_arm_moved(self, piece: Clip, random: Generator) -> Clip:
        lifts = piece.bones[:, FOREARMS, 1].max(axis=0)
        if lifts.min() < -0.15 and lifts.max() > 0 and random.random() < 0.25:
            return augment.with_arms_of(piece, self._held(random), [int(lifts.argmin())], relabel=False)
        return piece

    def _on_other_legs(self, piece: Clip, name: str, random: Generator) -> Clip:
        if name in ("swing club", "mop", "dribble") or random.random() < 0.6:
            return piece
        stance = "walk" if name == "carry" else _CARRIES_GESTURES[random.integers(len(_CARRIES_GESTURES))]
        legs = self.excerpt((BODY, stance), random, margin=0)
        while len(legs) < len(piece):
            legs = joined(legs, legs, 6)
        moving = np.ptp(smoothed(piece.bones[:, FOREARMS], 0.1), axis=0).max(axis=1)
        one_handed = moving.min() < 0.35 * moving.max() and name != "carry"
        return augment.with_arms_of(
            legs.cut(0, len(piece)), piece, [int(moving.argmax())] if one_handed else [0, 1]
        )

    def _with_other_arms(self, piece: Clip, name: str, random: Generator) -> Clip:
        if name in _GAITS and random.random() < 0.4:
            donor = self.excerpt((BODY, "run" if random.random() < 0.5 else "walk"), random, margin=0)
            donor = donor.cut(0, len(donor), 0.7 if name == "walk" else 1)
        else:
            donor = self._held(random)
        return augment.with_arms_of(piece, donor, [0, 1])

    def take(self, random: Generator) -> tuple[Array, Array]:
        """Joint positions and frame labels of one to three actions in a row."""
        keys = [self.draw_key(random) for _ in range(random.choice([1, 1, 2, 3]))]
        clip = self.piece(keys[0], random)
        for key in keys[1:]:
            clip = joined(clip, self.piece(key, random), int(random.integers(4, 13)))
        if random.random() < 0.25:
            clip = augment.without_root_motion(clip, random)
        clip = augment.on_another_rig(clip, random)
        return augment.through_another_sensor(clip.positions(), random), clip.labels
