"""How well cues are timed: segment F1, and eq. 14-16 of Radouane et al. 2023 in their continuous form."""

from collections.abc import Sequence

from kinescribe.motion.text.timed import Timed

_GRAZE_SECONDS = 0.3


def overlap(first: Timed, second: Timed) -> float:
    return sum(max(min(a[1], b[1]) - max(a[0], b[0]), 0) for a in first.pieces for b in second.pieces)


def can_be_judged(predicted: Timed, references: Sequence[Timed]) -> bool:
    """Whether a prediction overlaps labelled time by enough to be called right or wrong."""
    return sum(overlap(predicted, one) for one in references) >= min(_GRAZE_SECONDS, predicted.seconds / 2)


def iou(predicted: Timed, reference: Timed) -> float:
    """Intersection over union (eq. 14)."""
    shared = overlap(predicted, reference)
    return shared / (predicted.seconds + reference.seconds - shared) if shared else 0


def iop(predicted: Timed, reference: Timed) -> float:
    """Intersection over prediction (eq. 15)."""
    shared = overlap(predicted, reference)
    return shared / predicted.seconds if shared else 0


def element_of(predicted: Timed, reference: Timed) -> float:
    """Eq. 16, as the share of the segment's words, so that a long sentence can't score above 1."""
    inside = sum(reference.start <= time <= reference.end for time in predicted.word_times)
    return inside / max(len(predicted.word_times), 1)


def matched(predictions: Sequence[Timed], references: Sequence[Timed]) -> list[tuple[Timed, Timed]]:
    """(prediction, reference) pairs of the same action, the best fits first chosen. Neither is used twice."""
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
    return [(predictions[column], references[row]) for row, column in sorted(chosen.items())]


def segment_f1(takes: Sequence[tuple[Sequence[Timed], Sequence[Timed]]]) -> float:
    """F1 at IoU 0.5, pooled over each take's (predictions, references)."""
    hits = sum(iou(*pair) >= 0.5 for take in takes for pair in matched(*take))
    return 2 * hits / sum(len(predictions) + len(references) for predictions, references in takes)
