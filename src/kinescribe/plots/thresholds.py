"""Fig. 4: the segmentation scores at each threshold, and their continuous values."""

import textwrap
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from kinescribe.errors import InputError, printable
from kinescribe.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PAGE_INCHES, PURPLE, SKY, VERMILION, styled
from kinescribe.scoring.segmentation import THRESHOLDS, Measure, Segmentation, in_common

_LOOKS = list(zip((BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK, GREY), "os^DvP<X", strict=True))
_TITLES: dict[Measure, str] = {"iop": "Intersection over prediction", "iou": "Intersection over union"}
_DASHED = (0, (4, 2.5))


@styled()
def threshold_figure(results: Mapping[str, Segmentation | Sequence[Segmentation]], common: bool = True) -> Figure:
    """A curve for each name. Several runs of one, such as seeds, give their mean and a band over their range.

    With `common`, only the takes that every result scored count, as in the paper.
    """
    runs = {name: [one] if isinstance(one, Segmentation) else list(one) for name, one in results.items()}
    if not 1 <= len(runs) <= len(_LOOKS):
        raise InputError(f"there are {len(runs)} results to draw; give 1 to {len(_LOOKS)}")
    for name, own in runs.items():
        if not own or not all(run.scored for run in own):
            raise InputError(f"{name} named all the actions of no take, so it has no curve; leave it out")
    if common:
        shared = in_common([run for own in runs.values() for run in own])[0].scored
        if not shared:
            raise InputError("no take was scored in all the results; use --all-takes (in Python, common=False)")
        runs = {name: [run.only(shared) for run in own] for name, own in runs.items()}
    figure = Figure((PAGE_INCHES, 2.9), layout="constrained")
    for axes, (measure, title) in zip(figure.subplots(1, 2, sharey=True), _TITLES.items(), strict=True):
        curves = []
        for own, (colour, marker) in zip(runs.values(), _LOOKS, strict=False):
            scores = np.array([run.by_threshold(measure) for run in own])
            curves += axes.plot(
                THRESHOLDS,
                scores.mean(axis=0),
                color=colour,
                linewidth=1.3,
                marker=marker,
                markersize=3,
                markevery=2,
                clip_on=False,
            )
            if len(own) > 1:
                axes.fill_between(
                    THRESHOLDS, scores.min(axis=0), scores.max(axis=0), color=colour, alpha=0.15, linewidth=0
                )
            axes.axhline(
                fmean(run.continuous(measure) or 0 for run in own), color=colour, linewidth=0.9, linestyle=_DASHED
            )
        axes.set(title=title, xlabel="Threshold", xlim=(0, 1), ylim=(0, 1.02))
        axes.grid(color="#EEEEEE", linewidth=0.5)
        axes.set_axisbelow(True)
    figure.axes[0].set_ylabel("Segmentation score")
    labels = [_label(name, None if common else own) for name, own in runs.items()]
    key = figure.legend(
        [*curves, Line2D([], [], color=GREY, linewidth=0.9, linestyle=_DASHED)],
        [*labels, "Continuous"],
        loc="outside right center",
        title=_takes(len(shared)) + " in common" * (len(runs) > 1) if common else None,
        title_fontsize=8,
        alignment="left",
    )
    for text in key.get_texts():
        text.set_parse_math(False)
    return figure


def _label(name: str, runs: Sequence[Segmentation] | None) -> str:
    counted = f" ({_takes(round(fmean(len(run.scored) for run in runs)))})" if runs else ""
    return textwrap.fill(printable(name) + counted, 24, max_lines=3, placeholder="…")


def _takes(count: int) -> str:
    return f"{count:,} take{'s' * (count != 1)}"
