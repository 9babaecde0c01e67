"""Fig. 7 and 8: the poses that a word or a phrase attends to, each as faint as its attention."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from kinescribe.errors import InputError, printable
from kinescribe.motion.kinematics.features import step_centres
from kinescribe.motion.kinematics.geometry import middle
from kinescribe.motion.kinematics.joints import FACE, HIPS, Array
from kinescribe.motion.measures.floor import floor_of, has_floor
from kinescribe.motion.text.caption import Caption, Phrase
from kinescribe.plots.captioned import SHORTER, Captioned
from kinescribe.plots.skeleton import Camera, bones, floor_lines, sides_key
from kinescribe.plots.style import INK, PAGE_INCHES, PALE, styled
from kinescribe.scoring.segmentation import covered_steps

SHARPNESS = 100
MAX_PANELS = 12

_FAINTEST = 0.02
_MOST_BEHIND = 10
_FLOOR, _FLOOR_REACH = "#E3DCCB", 1.1
# In inches.
_LEG, _LEAST_WIDTH, _TALLEST, _KEY_WIDTH = 0.66, 1.7, 2.4, 2.6
_GAP, _TITLE_LINE, _LETTER, _STRIP, _UNDER_STRIP, _KEY = 0.3, 0.16, 0.075, 0.2, 0.45, 0.3


def opacity(weights: Array, sharpness: float = SHARPNESS) -> Array:
    """Eq. 17, where the softmax's sum cancels. `sharpness` is F."""
    return np.exp(sharpness * (weights.astype(float) - weights.max()))


def phrase_weights(caption: Caption, phrase: Phrase) -> Array:
    """A phrase's mean attention over the steps (eq. 18)."""
    return caption.attention[phrase.first : phrase.stop].mean(axis=0)


def word_figure(take: Captioned, words: Sequence[str] = (), sharpness: float = SHARPNESS) -> Figure:
    """A panel for each place where one of `words` is said; without them, for each action word."""
    caption = take.caption
    said, wanted = [word.casefold() for word in caption.words], [word.strip().casefold() for word in words]
    if absent := [word for word in wanted if word not in said]:
        raise InputError(f"has no {absent[0]!r} in its caption, {caption.text!r}; choose one of those words")
    rows = [row for row, word in enumerate(said) if word in wanted] or [phrase.first for phrase in caption.phrases]
    if not rows:
        raise InputError(f"has no action word in its caption, {caption.text!r}; choose a word with --word")
    # "sits" or "does" alone would not say which action it opens.
    longer = {phrase.first: f" ({printable(phrase.action)})" for phrase in caption.phrases if " " in phrase.action}
    return _figure(
        take, [(take.tokens[row] + longer.get(row, ""), Phrase("", row, row + 1)) for row in rows], sharpness
    )


def phrase_figure(take: Captioned, sharpness: float = SHARPNESS) -> Figure:
    """A panel for each phrase. A caption with no action word is one phrase."""
    phrases = take.caption.phrases or [Phrase("", 0, len(take.tokens))]
    return _figure(take, [(" ".join(take.tokens[:-1][one.first : one.stop]), one) for one in phrases], sharpness)


@dataclass(frozen=True)
class _Panel:
    title: str
    opacities: Array
    """The opacity at each step, and zero where nothing is drawn."""
    window: Array
    lines: list[LineCollection]
    corners: Array

    @property
    def inches(self) -> Array:
        size = np.ptp(self.corners, axis=0) * _LEG
        return np.maximum(size / max(1, size[0] / (PAGE_INCHES - _GAP), size[1] / _TALLEST), [_LEAST_WIDTH, 0])


@styled()
def _figure(take: Captioned, titled: Sequence[tuple[str, Phrase]], sharpness: float) -> Figure:
    if not 0 <= sharpness < np.inf:
        raise InputError(f"can't be drawn with a sharpness of {sharpness}; give 0 or more")
    if len(titled) > MAX_PANELS:
        raise InputError(f"has {len(titled)} panels to draw, and a figure holds {MAX_PANELS}; {SHORTER}")
    panels = [_panel(take, title, phrase, sharpness) for title, phrase in titled]
    # The narrowest layout that needs no more rows than the page's width does, so that rows come out even.
    rows = min((_rows(panels, limit) for limit in np.linspace(_KEY_WIDTH, PAGE_INCHES + 1e-6, 24)), key=len)
    width = max(_KEY_WIDTH, *map(_width, rows))
    figure, top = Figure((width, 1)), _KEY
    places: list[tuple[Axes, tuple[float, float, float, float]]] = []
    for row in rows:
        spare, left = (width - _width(row)) / len(row) * (row is not rows[-1] or len(row) >= len(rows[0])), _GAP / 2
        titles = [textwrap.fill(panel.title, int((panel.inches[0] + spare) / _LETTER)) for panel in row]
        top += _TITLE_LINE * max(title.count("\n") + 1 for title in titles) + 0.05
        tall = max(panel.inches[1] for panel in row)
        for panel, title in zip(row, titles, strict=True):
            scene, strip, wide = figure.add_subplot(), figure.add_subplot(), panel.inches[0] + spare
            _draw_scene(scene, panel, title, np.array([wide, tall]))
            _draw_strip(strip, panel, take)
            places += [(scene, (left, top, wide, tall)), (strip, (left, top + tall + 0.04, wide, _STRIP))]
            left += wide + _GAP
        top += tall + _STRIP + _UNDER_STRIP
    figure.set_figheight(top)
    for axes, (left, above, wide, tall) in places:
        axes.set_position((left / width, 1 - (above + tall) / top, wide / width, tall / top))
    marks, names = sides_key()
    window = Line2D([], [], color=PALE, linewidth=2)
    figure.legend(
        [*marks, window],
        [*names, "Window"],
        loc="upper right",
        ncols=3,
        borderaxespad=0.2,
        handlelength=1.4,
        columnspacing=1.2,
    )
    return figure


def _rows(panels: Sequence[_Panel], inches: float) -> list[list[_Panel]]:
    rows: list[list[_Panel]] = []
    for panel in panels:
        if not rows or _width([*rows[-1], panel]) > inches:
            rows.append([])
        rows[-1].append(panel)
    return rows


def _width(row: Sequence[_Panel]) -> float:
    return float(sum(panel.inches[0] + _GAP for panel in row))


def _panel(take: Captioned, title: str, phrase: Phrase, sharpness: float) -> _Panel:
    weights, window = phrase_weights(take.caption, phrase), covered_steps(take.caption, phrase)
    opacities = opacity(weights, sharpness)
    # Eq. 17 never reaches zero, but the paper draws only what is inside the mask.
    opacities[(opacities < _FAINTEST) | ((weights == 0) & weights.any())] = 0
    steps = np.argsort(opacities, kind="stable")[-np.count_nonzero(opacities) :]
    # F = 100 often leaves a single pose, so some of the rest of the window stands behind it in grey.
    inside = np.flatnonzero(window)
    behind = np.setdiff1d(inside[np.linspace(0, len(inside) - 1, min(len(inside), _MOST_BEHIND)).astype(int)], steps)
    poses = take.body.positions[step_centres(len(take.body.positions))[[*behind, *steps]], :FACE]
    camera = Camera.facing(poses, np.concatenate([np.full(len(behind), 0.5), opacities[steps]]))
    skeletons = [bones(pose, take.body, camera) for pose in poses]
    drawn = [(line, to_rgba(PALE), 0.7) for skeleton in skeletons[: len(behind)] for line, _ in skeleton]
    for step, skeleton in zip(steps, skeletons[len(behind) :], strict=True):
        drawn += [(line, to_rgba(colour, opacities[step]), 1.4) for line, colour in skeleton]
    lines, colours, widths = zip(*drawn, strict=True)
    collections = [LineCollection(lines, colors=colours, linewidths=widths, capstyle="round", joinstyle="round")]
    points = np.concatenate(lines)
    low, high = points.min(axis=0) - 0.1, points.max(axis=0) + 0.1
    if has_floor(take.body):
        tiles, strengths = floor_lines(middle(poses, HIPS), floor_of(take.body), _FLOOR_REACH, camera)
        greys = [to_rgba(_FLOOR, strength) for strength in strengths]
        collections.insert(0, LineCollection(list(tiles), colors=greys, linewidths=0.5))
        low[1] = min(low[1], tiles[..., 1].min())
    return _Panel(title, opacities, window, collections, np.array([low, high]))


def _draw_scene(axes: Axes, panel: _Panel, title: str, inches: Array) -> None:
    for lines in panel.lines:
        axes.add_collection(lines)
    wide, tall = inches / min(_LEG, *(inches / np.ptp(panel.corners, axis=0)))
    centre, bottom = panel.corners[:, 0].mean(), panel.corners[0, 1]
    axes.set(xlim=(centre - wide / 2, centre + wide / 2), ylim=(bottom, bottom + tall))
    axes.set_title(title, fontweight="bold", pad=3, parse_math=False)
    axes.set_axis_off()


def _draw_strip(axes: Axes, panel: _Panel, take: Captioned) -> None:
    """Draw the timeline that shows when the panel's poses happen."""
    edges = take.seconds(np.arange(take.steps + 1))
    axes.stairs(panel.window.astype(float), edges, fill=True, color=PALE)
    axes.stairs(panel.opacities, edges, fill=True, color=INK)
    axes.set(xlim=(edges[0], edges[-1]), ylim=(0, 1.02), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.tick_params(labelsize=7, length=2, pad=1.5)
    axes.set_xlabel("Time (s)", fontsize=7, labelpad=1)
    axes.spines["left"].set_visible(False)
