"""The paper's tables, in Markdown."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from statistics import fmean, median

from benchmarks.paper.runs import BEAMS, CHANGES, RESTING, TABLE_2, TABLE_3, TABLE_4, TABLE_9, Outcome, Run, Timing
from kinescribe.scoring.meaning import Similarity
from kinescribe.scoring.segmentation import MEASURES, Segmentation, in_common
from kinescribe.scoring.text import text_scores
from kinescribe.training.motion.datasets import Example

ENCODERS = {"mlp": "MLP", "deep mlp": "Deep MLP", "gru": "GRU", "bigru": "BiGRU"}
_CONTROL = "Control: the MLP's words, evenly spread"
_TEXT = ["BLEU-4", "Similarity", "Human: BLEU-4", "Human: similarity"]
_TIMING = ["IoU", "IoP", "Element of", "Its verb alone", "Verb's lag, s"]


class Tables:
    def __init__(
        self, outcomes: dict[Run, Outcome], examples: dict[bool, list[Example]], similarity: Similarity
    ) -> None:
        """`examples` are the scored takes, without rests and with them."""
        self.outcomes, self.examples, self.similarity = outcomes, examples, similarity
        self.bleu = cache(self._bleu)

    def __iter__(self) -> Iterator[str]:
        yield _table(
            "Table 2: soft attention",
            ["Encoder", "Inputs", *_TEXT],
            ([ENCODERS[run.encoder], run.inputs, *self._text(run)] for run in TABLE_2),
        )
        yield _table(
            "Table 3: local and recurrent attention",
            ["Encoder", "Mask", "Attention", *_TEXT],
            ([ENCODERS[run.encoder], _mask(run), run.attention, *self._text(run)] for run in TABLE_3),
        )
        yield _table(
            "Table 4: MLP encoders",
            ["Encoder", "Mask", "D", *_TEXT],
            ([ENCODERS[run.encoder], _mask(run), run.half_window, *self._text(run)] for run in TABLE_4),
        )
        yield _table(
            "Table 6: BLEU-4 by beam size",
            ["Encoder", "Mask", "D", *BEAMS],
            (
                [ENCODERS[run.encoder], _mask(run), run.half_window, *(f"{self.bleu(run, beam):.1f}" for beam in BEAMS)]
                for run in TABLE_4
            ),
        )
        yield _table(
            "Table 7: BLEU-4 of the three best", ["Seed", "Encoder", "1st", "2nd", "3rd", "Mean"], self._by_rank()
        )
        yield self._timing("Table 9: segmentation", TABLE_9)
        # So few takes are named by all of these models that each is scored on its own.
        yield self._timing("Table 9 with rests", RESTING, common=False)
        yield self._timing("One change at a time", CHANGES)

    def _pairs(self, run: Run, beam: int, rank: int, human: bool) -> tuple[list[str], list[list[str]]]:
        takes = zip(self.outcomes[run].said[beam], self.examples[run.rests], strict=True)
        chosen = [(said[min(rank, len(said) - 1)], one.sentences) for said, one in takes if one.by_people == human]
        return [said for said, _ in chosen], [wanted for _, wanted in chosen]

    def _bleu(self, run: Run, beam: int = 1, rank: int = 0, human: bool = False) -> float:
        return text_scores(*self._pairs(run, beam, rank, human))["bleu_4"]

    def _text(self, run: Run) -> Iterator[str]:
        for human in (False, True):
            yield f"{self.bleu(run, human=human):.1f}"
            yield f"{self.similarity(*self._pairs(run, 1, 0, human)):.1f}"

    def _by_rank(self) -> Iterator[list]:
        for pair in zip(TABLE_9["mlp"], TABLE_9["deep mlp"], strict=True):
            for run in pair:
                scores = [self.bleu(run, 3, rank) for rank in range(3)]
                yield [run.seed, ENCODERS[run.encoder], *(f"{score:.1f}" for score in [*scores, fmean(scores)])]

    def _timing(self, title: str, groups: dict[str, list[Run]], common: bool = True) -> str:
        timings = {name: [self.outcomes[run].timing for run in own] for name, own in groups.items()}
        timings[_CONTROL] = [self.outcomes[run].even_timing for run in next(iter(groups.values()))]
        shared = in_common([one.segmentation for own in timings.values() for one in own])[0].scored
        if common:
            title += f", on the {len(shared)} takes whose actions every model named"

        def scored(timing: Timing) -> Segmentation:
            return timing.segmentation.only(shared) if common else timing.segmentation

        rows = [
            [
                ENCODERS.get(name, name),
                len(own),
                _spread([self.bleu(run) for run in groups[name]], 1) if name in groups else "",
                _spread([_named(one.segmentation) for one in own], 2) if name in groups else "",
                *(_spread([scored(one).continuous(kind) or 0 for one in own], 2) for kind in MEASURES),
                _spread([_median_lag(one, scored(one)) for one in own], 2),
            ]
            for name, own in timings.items()
        ]
        return _table(title, ["Model", "Seeds", "BLEU-4", "Takes named", *_TIMING], rows)


def _median_lag(timing: Timing, scored: Segmentation) -> float:
    return median([lag for take in scored.scored for lag in timing.lags[take]] or [math.nan])


def _named(segmentation: Segmentation) -> float:
    return len(segmentation.scored) / len(segmentation.takes)


def _mask(run: Run) -> str:
    return "on" if run.mask else "off"


def _spread(values: Sequence[float], places: int) -> str:
    """The mean, and half the range."""
    half = f" ± {(max(values) - min(values)) / 2:.{places}f}" if len(values) > 1 else ""
    return f"{fmean(values):.{places}f}{half}"


def _table(title: str, header: Sequence[object], rows: Iterable[Iterable[object]]) -> str:
    head, *body = ("| " + " | ".join(map(str, row)) + " |" for row in (header, *rows))
    return "\n".join([f"### {title}", "", head, "|---" * len(header) + "|", *body, ""])
