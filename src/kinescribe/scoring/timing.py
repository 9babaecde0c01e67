"""How well cues are timed: segment F1, and eq. 14-16 of Radouane et al. 2023 in their continuous form."""

from collections.abc import Sequence
from dataclasses import dataclass

_GRAZE_SECONDS = 0.3


@dataclass(frozen=True)
class Timed:
    action: str
    start: float
    end: float
    word_times: Sequence[float] = ()
    """Where attention stood for each word from the verb on: the paper's language segment."""
    holes: Sequence[tuple[float, float]] = ()
    """Stretches between `start` and `end` that aren't part of it, in order: windows of eq. 13 needn't touch."""

    @property
    def pieces(self) -> list[tuple[float, float]]:
        edges = [self.start, *(edge for hole in self.holes for edge in hole), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))

    @property
    def seconds(self) -> float:
        return sum(end - start for start, end in self.pieces)


def overlap(first: Timed, second: Timed) -> float:
    return sum(max(min(a[1], b[1]) - max(a[0], b[0]), 0) for a in first.pieces for b in second.pieces)


def can_be_judged(predicted: Timed, references: Sequence[Timed]) -> bool:
    """Not if it lies in time that nobody labelled, or only grazes the labels."""
    return sum(overlap(predicted, one) for one in references) >= min(_GRAZE_SECONDS, predicted.seconds / 2)


def iou(predicted: Timed, reference: Timed) -> float:
    """Eq. 14."""
    shared = overlap(predicted, reference)
    return shared / (predicted.seconds + reference.seconds - shared) if shared else 0


def iop(predicted: Timed, reference: Timed) -> float:
    """Eq. 15."""
    shared = overlap(predicted, reference)
    return shared / predicted.seconds if shared else 0


def element_of(predicted: Timed, reference: Timed) -> float:
    """Eq. 16, as the share of the segment's words, so that a long sentence can't score above 1."""
    inside = sum(reference.start <= time <= reference.end for time in predicted.word_times)
    return inside / max(len(predicted.word_times), 1)


def match(predictions: Sequence[Timed], references: Sequence[Timed]) -> list[Timed | None]:
    """For each reference, the prediction of the same action that fits it best. None is used twice."""
    pairs = [
        (iou(predicted, reference), row, column)
        for row, reference in enumerate(references)
        for column, predicted in enumerate(predictions)
        if predicted.action == reference.action and overlap(predicted, reference) > 0
    ]
    chosen: dict[int, int] = {}
    for _, row, column in sorted(pairs, reverse=True):
        if row not in chosen and column not in chosen.values():
            chosen[row] = column
    return [predictions[chosen[row]] if row in chosen else None for row in range(len(references))]


def timing_scores(takes: Sequence[tuple[Sequence[Timed], Sequence[Timed]]]) -> dict[str, float]:
    """F1 at IoU 0.5 over all the (predictions, references), and eq. 14-16 averaged per take, then over takes.

    A missed reference scores 0.
    """
    measures = {"iou": iou, "iop": iop, "element_of": element_of}
    scores = dict.fromkeys(measures, 0.0)
    hits = 0
    for predictions, references in takes:
        pairs = zip(match(predictions, references), references, strict=True)
        found = [(predicted, reference) for predicted, reference in pairs if predicted]
        hits += sum(iou(*pair) >= 0.5 for pair in found)
        for name, measure in measures.items():
            scores[name] += sum(measure(*pair) for pair in found) / len(references) / len(takes)
    return {
        "f1": 2 * hits / sum(len(predictions) + len(references) for predictions, references in takes),
        **scores,
    }
