"""Scores as text for a terminal, with each one's protocol beside it."""

from collections.abc import Iterator, Sequence

from kinescribe.errors import printable
from kinescribe.scoring.evaluation import Evaluation, TextScores, TimingScores, Written

NAMES = {
    **{f"bleu_{size}": f"BLEU-{size}" for size in range(1, 5)},
    "rouge_l": "ROUGE-L",
    "cider": "CIDEr",
    "bertscore": "BERTScore",
    "similarity": "Similarity",
    "similarity_n_best": "Similarity, n best",
    "iou": "IoU",
    "iop": "IoP",
    "element_of": "Element of",
    "verb_element_of": "Element of, verb",
}
_HEADINGS: dict[Written, str] = {"human": "Against human sentences", "generated": "Against generated sentences"}
_TIMING_PROTOCOLS = {
    "iou": "eq. 14, continuous",
    "iop": "eq. 15, continuous",
    "element_of": "eq. 16, as a share of the phrase's words",
    "verb_element_of": "the action word alone, as in the paper's code",
}
_SHOWN_THRESHOLDS = (0.25, 0.5, 0.75)

_Row = tuple[str, list[str], str]


def report(evaluations: Sequence[Evaluation]) -> str:
    """The scores as tables, with a column for each system."""
    systems = [printable(evaluation.system) for evaluation in evaluations]
    tables = []
    for written, heading in _HEADINGS.items():
        groups = [evaluation.text.get(written) for evaluation in evaluations]
        if any(groups):
            tables.append([(heading, systems, ""), *_text_rows(groups)])
    for system, evaluation in zip(systems, evaluations, strict=True):
        if evaluation.timing:
            tables.append([("Against annotated times", [system], ""), *_timing_rows(evaluation.timing)])
    return "\n\n".join(map(_aligned, tables))


def _text_rows(groups: Sequence[TextScores | None]) -> Iterator[_Row]:
    present = list(filter(None, groups))
    yield "Takes", [f"{group.takes if group else 0:,}" for group in groups], ""
    for name, protocol in {name: text for group in present for name, text in group.protocols.items()}.items():
        yield NAMES[name], [_shown(group.scores.get(name) if group else None, 1) for group in groups], protocol
    for rank in range(1, max(len(group.bleu_4_by_rank) for group in present)):
        ranked = [group.bleu_4_by_rank[rank : rank + 1] if group else [] for group in groups]
        yield f"BLEU-4, rank {rank + 1}", [_shown(next(iter(one), None), 1) for one in ranked], "of those runners-up"


def _timing_rows(timing: TimingScores) -> Iterator[_Row]:
    yield "Takes", [f"{timing.annotated:,}"], ""
    yield "Segment F1", [_shown(timing.segment_f1, 3)], "describe's cues at IoU 0.5, where they touch annotated time"
    yield "Takes scored below", [f"{timing.scored:,}"], "those whose caption names every annotated action, in order"
    for measure, protocol in _TIMING_PROTOCOLS.items():
        curve = dict(zip(timing.thresholds, timing.by_threshold.get(measure, []), strict=False))
        points = ", ".join(f"{curve[threshold]:.2f} at {threshold}" for threshold in _SHOWN_THRESHOLDS if curve)
        yield (
            NAMES[measure],
            [_shown(timing.continuous[measure], 3)],
            protocol + f"; by threshold {points}" * bool(curve),
        )


def _shown(value: float | None, places: int) -> str:
    return "-" if value is None else f"{value:.{places}f}"


def _aligned(rows: Sequence[_Row]) -> str:
    widths = [max(map(len, column)) for column in zip(*(cells for _, cells, _ in rows), strict=True)]
    return "\n".join(
        f"{label:<27}  {'  '.join(map(str.rjust, cells, widths))}  {protocol}".rstrip()
        for label, cells, protocol in rows
    )
