"""The attention map of Fig. 5 and 6: where in time the decoder looked for each word."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from kinescribe.plots.captioned import Captioned
from kinescribe.plots.style import GREY, ORANGE, PAGE_INCHES, PALE, VERMILION, styled

_ROW_INCHES, _SQUEEZED_ROW_INCHES, _MARGIN_INCHES = 0.19, 0.135, 0.9
_LEAST_STEP_INCHES = 0.02


@styled()
def attention_figure(take: Captioned) -> Figure:
    caption, rows = take.caption, np.arange(len(take.tokens))
    height = len(rows) * (_ROW_INCHES if len(rows) < 40 else _SQUEEZED_ROW_INCHES)
    figure = Figure(
        (max(PAGE_INCHES, take.steps * _LEAST_STEP_INCHES), max(height, 1.3) + _MARGIN_INCHES), layout="constrained"
    )
    axes = figure.subplots()
    peaks = caption.attention.max(axis=1, keepdims=True)
    shares = caption.attention / np.where(peaks > 0, peaks, 1)
    extent = (float(take.seconds(0)), float(take.seconds(take.steps)), len(rows) - 0.5, -0.5)
    image = axes.imshow(np.ma.masked_equal(shares, 0), cmap="Blues", vmin=0, vmax=1, extent=extent, aspect="auto")
    image.set_interpolation("none")
    for row, (first, stop) in zip(rows, take.seconds(caption.windows), strict=True):
        axes.add_patch(Rectangle((first, row - 0.5), stop - first, 1, fill=False, edgecolor=ORANGE, linewidth=0.8))
    seen = peaks[:, 0] > 0
    (marks,) = axes.plot(
        take.seconds(shares.argmax(axis=1) + 0.5)[seen], rows[seen], "o", clip_on=False, zorder=3,
        markersize=4, color=VERMILION, markeredgecolor="white", markeredgewidth=0.6,
    )  # fmt: skip
    axes.set_yticks(rows, take.tokens, parse_math=False)
    axes.tick_params(axis="y", length=0)
    labels = axes.get_yticklabels()
    labels[-1].set_color(GREY)
    for phrase in caption.phrases:
        labels[phrase.first].set_fontweight("bold")
        axes.axhline(phrase.first - 0.5, color=PALE, linewidth=0.6, zorder=0.5)
    axes.set(xlabel="Time (s)", xlim=extent[:2], ylim=extent[2:])
    bar = figure.colorbar(image, ax=axes, ticks=[0, 0.5, 1], pad=0.02, shrink=min(2 / height, 1), aspect=22)
    bar.set_label("Attention / word's peak", fontsize=8)
    bar.outline.set_visible(False)
    window = Patch(fill=False, edgecolor=ORANGE, linewidth=0.8)
    axes.legend(
        [marks, window], ["Peak", "Window"], loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0.1
    )
    return figure
