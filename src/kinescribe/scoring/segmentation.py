"""How well a caption's attention finds each action's time: eq. 13-16 of Radouane et al. 2023."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal

import msgspec
import numpy as np

from kinescribe.motion.kinematics.features import STEPS_PER_SECOND
from kinescribe.motion.kinematics.geometry import runs
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.text.caption import Caption, Phrase
from kinescribe.motion.text.captioning.phrases import phrases_of
from kinescribe.motion.text.timed import Timed
from kinescribe.scoring.timing import element_of, iop, iou

Measure = Literal["iou", "iop", "element_of", "verb_element_of"]
MEASURES: tuple[Measure, ...] = ("iou", "iop", "element_of", "verb_element_of")
THRESHOLDS = tuple(step / 20 for step in range(21))


class Fit(msgspec.Struct, frozen=True):
    """A phrase's time P_k against its action's annotated time G_k."""

    action: str
    iou: float
    iop: float
    element_of: float
    """The share of the phrase's words whose position is in G_k."""
    verb_element_of: float
    """Element-of for the action word alone, which is what the paper's released code counts."""


class Segmentation(msgspec.Struct, frozen=True):
    takes: dict[str, list[Fit] | None]
    """Every annotated take. None where the caption lacks an action word, which the paper leaves unscored (§5.6)."""

    @property
    def scored(self) -> dict[str, list[Fit]]:
        return {name: fits for name, fits in self.takes.items() if fits}

    def continuous(self, measure: Measure) -> float | None:
        """The mean over a take's actions, then over takes (§5.7.3). None if no take is scored."""
        values = self._values(measure)
        return fmean(map(fmean, values)) if values else None

    def by_threshold(self, measure: Measure, thresholds: Sequence[float] = THRESHOLDS) -> list[float]:
        """Eq. 14 or 15 at each threshold. Empty if no take is scored."""
        values = self._values(measure)
        if not values:
            return []
        return [fmean(fmean(value >= least for value in take) for take in values) for least in thresholds]

    def only(self, names: Collection[str]) -> "Segmentation":
        return Segmentation({name: fits for name, fits in self.takes.items() if name in names})

    def _values(self, measure: Measure) -> list[list[float]]:
        return [[getattr(fit, measure) for fit in fits] for fits in self.scored.values()]


def score_segmentation(takes: Iterable[tuple[str, Caption | None, Sequence[Timed]]]) -> Segmentation:
    """Score each take's (name, caption, annotated segments). A take with no segments is passed over."""
    scored = {}
    for name, caption, segments in takes:
        if name in scored:
            raise ValueError(f"two takes are named {name!r}")
        if segments:
            scored[name] = fit_caption(caption, segments) if caption else None
    return Segmentation(scored)


def in_common(results: Sequence[Segmentation]) -> list[Segmentation]:
    """Each result on just the takes that all of them scored, as in Table 9."""
    shared = set.intersection(*(set(result.scored) for result in results))
    return [result.only(shared) for result in results]


def fit_caption(caption: Caption, segments: Sequence[Timed]) -> list[Fit] | None:
    """A fit for each segment in order of time. None unless the caption names all their actions in order."""
    ordered = sorted(segments, key=lambda segment: segment.start)
    phrases = phrases_of(caption.words, [segment.action for segment in ordered])
    if len(phrases) != len(ordered):
        return None
    return [_fit(motion_segment(caption, phrase), segment) for phrase, segment in zip(phrases, ordered, strict=True)]


def covered_steps(caption: Caption, phrase: Phrase) -> Array:
    """Eq. 13: whether each step is in the union of the phrase's windows."""
    covered = np.zeros(caption.attention.shape[1], dtype=bool)
    for first, stop in caption.windows[phrase.first : phrase.stop].astype(int):
        covered[first:stop] = True
    return covered


def motion_segment(caption: Caption, phrase: Phrase) -> Timed:
    """P_m in seconds. A position stands for the middle of its step."""
    covered = covered_steps(caption, phrase)
    times = [(float(step) + 0.5) / STEPS_PER_SECOND for step in caption.positions[phrase.first : phrase.stop]]
    edges = [float(edge) / STEPS_PER_SECOND for run in runs(covered) for edge in run] or [times[0]] * 2
    return Timed(phrase.action, edges[0], edges[-1], times, list(zip(edges[1:-1:2], edges[2:-1:2], strict=True)))


def _fit(predicted: Timed, reference: Timed) -> Fit:
    verb = replace(predicted, word_times=predicted.word_times[:1])
    values = [measure(predicted, reference) for measure in (iou, iop, element_of)] + [element_of(verb, reference)]
    # Rounded, or 0.3 s of 0.6 s could fall just short of a threshold of 0.5.
    return Fit(reference.action, *(round(float(value), 9) for value in values))
