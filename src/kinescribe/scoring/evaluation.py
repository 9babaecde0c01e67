"""One system's scores on one set of takes, and their JSON form."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec

from kinescribe.errors import InputError, reading
from kinescribe.progress import Progress, silent
from kinescribe.scoring.meaning import Meaning
from kinescribe.scoring.segmentation import MEASURES, THRESHOLDS, Fit, Segmentation
from kinescribe.scoring.text import PROTOCOLS, text_scores
from kinescribe.storage.outputs import write_output

FORMAT = 1
MAX_MEGABYTES = 200

Written = Literal["human", "generated"]


@dataclass(frozen=True)
class References:
    """One take's reference sentences. Those by people are never pooled with generated ones."""

    name: str
    sentences: list[str]
    by_people: bool = True


class TextScores(msgspec.Struct, kw_only=True):
    takes: int
    scores: dict[str, float]
    """The scores of each take's best sentence, in points."""
    protocols: dict[str, str]
    bleu_4_by_rank: list[float] = []
    """BLEU-4 of the best sentences, the second best and so on (Table 7). Empty without runners-up."""


class TimingScores(msgspec.Struct, kw_only=True):
    """Scores of timing, each from 0 to 1."""

    annotated: int
    scored: int
    continuous: dict[str, float | None]
    thresholds: list[float]
    by_threshold: dict[str, list[float]]
    segment_f1: float | None
    """The F1 of `describe`'s cues, on all the annotated takes."""
    takes: dict[str, list[Fit] | None]

    @classmethod
    def of(cls, segmentation: Segmentation, segment_f1: float | None = None) -> "TimingScores":
        return cls(
            annotated=len(segmentation.takes),
            scored=len(segmentation.scored),
            continuous={measure: segmentation.continuous(measure) for measure in MEASURES},
            thresholds=list(THRESHOLDS),
            by_threshold={measure: segmentation.by_threshold(measure) for measure in MEASURES[:2]},
            segment_f1=segment_f1,
            takes=segmentation.takes,
        )

    @property
    def segmentation(self) -> Segmentation:
        return Segmentation(self.takes)


class Evaluation(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    system: str
    data: str = ""
    split: str | None = None
    beam: int | None = None
    text: dict[Written, TextScores]
    timing: TimingScores | None = None
    notes: list[str] = []
    predictions: dict[str, list[str]] = {}
    """Each take's sentences, the best first."""

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()


def score_sentences(
    predictions: Sequence[Sequence[str]],
    references: Sequence[References],
    meaning: Meaning,
    progress: Progress = silent,
) -> dict[Written, TextScores]:
    """Score each take's sentences, given best first. A take with none is scored as an empty sentence."""
    groups: dict[Written, list[tuple[Sequence[str], list[str]]]] = {"human": [], "generated": []}
    for said, wanted in zip(predictions, references, strict=True):
        if wanted.sentences:
            groups["human" if wanted.by_people else "generated"].append((said or [""], wanted.sentences))
    return {written: _scores(takes, meaning, progress) for written, takes in groups.items() if takes}


def _scores(takes: Sequence[tuple[Sequence[str], list[str]]], meaning: Meaning, progress: Progress) -> TextScores:
    ranked, wanted = [said for said, _ in takes], [sentences for _, sentences in takes]
    # A take with fewer runners-up than another repeats its last.
    best, *others = ([said[min(rank, len(said) - 1)] for said in ranked] for rank in range(max(map(len, ranked))))
    scores, protocols = text_scores(best, wanted), dict(PROTOCOLS)
    if meaning.bertscore:
        scores["bertscore"] = meaning.bertscore(best, wanted, progress)
        protocols["bertscore"] = meaning.bertscore.protocol
    if meaning.similarity:
        scores["similarity"] = meaning.similarity(best, wanted, progress)
        protocols["similarity"] = meaning.similarity.protocol
        if others:
            scores["similarity_n_best"] = meaning.similarity(ranked, wanted, progress)
            protocols["similarity_n_best"] = f"{meaning.similarity.protocol}; the runners-up too"
    by_rank = [scores["bleu_4"], *(text_scores(said, wanted)["bleu_4"] for said in others)] if others else []
    return TextScores(takes=len(takes), scores=scores, protocols=protocols, bleu_4_by_rank=by_rank)


def save_evaluations(evaluations: Sequence[Evaluation], path: str | PathLike[str]) -> None:
    """Write one evaluation as a JSON object, or several as a list."""
    content = msgspec.json.encode(evaluations[0] if len(evaluations) == 1 else evaluations)
    write_output(Path(path), msgspec.json.format(content) + b"\n")


def load_evaluations(path: str | PathLike[str]) -> list[Evaluation]:
    with reading(path):
        if Path(path).stat().st_size > MAX_MEGABYTES * 10**6:
            raise InputError(f"is larger than the limit of {MAX_MEGABYTES} MB; choose a file that `evaluate -o` wrote")
        try:
            stored = msgspec.json.decode(Path(path).read_text(encoding="utf-8-sig"), type=Evaluation | list[Evaluation])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError("holds no scores; choose a file that `kinescribe evaluate motion -o` wrote") from error
        evaluations = stored if isinstance(stored, list) else [stored]
        if any(evaluation.format != FORMAT for evaluation in evaluations):
            raise InputError("holds scores in a newer format; upgrade kinescribe")
        return evaluations


def load_segmentation(path: str | PathLike[str]) -> Segmentation:
    timings = [evaluation.timing for evaluation in load_evaluations(path)]
    if len(timings) != 1 or timings[0] is None:
        raise InputError("has no timing scores; run `kinescribe evaluate motion` on takes with annotated times", path)
    return timings[0].segmentation
