"""A GIF of the take, in which each word appears when the decoder's attention stands there."""

import io
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from kinescribe.motion.kinematics.geometry import middle, sampled, smoothed
from kinescribe.motion.kinematics.joints import FACE, FPS, HIPS, Array
from kinescribe.motion.measures.floor import floor_of, has_floor
from kinescribe.plots.captioned import Captioned
from kinescribe.plots.skeleton import Camera, bones, floor_lines, sides_key
from kinescribe.plots.style import BLUE, GREY, INK, MOVING, PALE, VERMILION, check_format, styled
from kinescribe.progress import Progress, silent
from kinescribe.storage.outputs import write_output

_HOLD_MILLISECONDS = 1500
_FRESH_SECONDS = 0.5
_FLOOR_REACH = 2.2
_FRESH = "#FFE9A8"
# In pixels.
_WIDTH, _SCENE, _TIMELINE, _LINE, _MARGIN, _DPI = 640, 340, 62, 26, 24, 100


def word_times(take: Captioned) -> Array:
    """The middle of the step at which each word's attention stands."""
    return take.seconds(take.caption.positions[:-1].clip(0, take.steps - 1) + 0.5)


@styled()
def save_animation(take: Captioned, path: str | PathLike[str], progress: Progress = silent) -> None:
    """Save the GIF, at the take's own speed and with the last frame held."""
    check_format(Path(path), MOVING)
    # A GIF counts hundredths of a second, so it can't run at 30 frames a second. Pillow holds every frame.
    seconds = len(take.body.positions) / FPS
    rate = 20 if seconds <= 30 else 10
    moments, palette = np.arange(int(np.ceil(seconds * rate))) / rate, _palette()
    frames = (
        picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in _pictures(take, moments, progress)
    )
    durations = [*[1000 // rate] * (len(moments) - 1), _HOLD_MILLISECONDS]
    content = io.BytesIO()
    next(frames).save(content, "GIF", save_all=True, append_images=frames, duration=durations, loop=0, optimize=False)
    write_output(Path(path), content.getvalue())


def _pictures(take: Captioned, moments: Array, progress: Progress) -> Iterator[Image.Image]:
    body, appear = take.body, word_times(take)
    figure = Figure(dpi=_DPI)
    canvas = FigureCanvasAgg(figure)
    words, text_height = _laid_out(figure, take.tokens[:-1])
    height = _SCENE + text_height + _TIMELINE
    figure.set_size_inches(_WIDTH / _DPI, height / _DPI)
    scene = figure.add_axes((0, 1 - _SCENE / height, 1, _SCENE / height))
    timeline = figure.add_axes((_MARGIN / _WIDTH, 40 / height, 1 - 2 * _MARGIN / _WIDTH, 10 / height))
    _draw_timeline(timeline, take, appear)
    scene.set_axis_off()
    scene.legend(*sides_key(), loc="upper right", fontsize=9, handlelength=1.4)
    tiles = scene.add_collection(LineCollection([], linewidths=0.8, animated=True))
    limbs = scene.add_collection(LineCollection([], linewidths=2.6, capstyle="round", joinstyle="round", animated=True))
    lost = scene.text(0.5, 0.5, "capture lost", transform=scene.transAxes, ha="center", color=GREY, animated=True)
    (cursor,) = timeline.plot([0], [0.5], "o", color=INK, markersize=6, clip_on=False, animated=True)
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)

    poses = sampled(body.positions[:, :FACE], moments * FPS)
    followed = sampled(smoothed(middle(body.positions, HIPS), 0.3), moments * FPS)
    camera = Camera.facing(poses - followed[:, None], np.ones(len(poses)))
    followed[:, 1] = floor = floor_of(body)
    tall = max(float(camera.seen(poses - followed[:, None])[..., 1].max()) + 0.95, 2.9)
    for done, (moment, pose, centre) in enumerate(zip(moments, poses, followed, strict=True), 1):
        canvas.restore_region(background)
        x, y, _ = camera.seen(centre)
        scene.set(xlim=x + np.array([-0.5, 0.5]) * tall * _WIDTH / _SCENE, ylim=(y - 0.6, y - 0.6 + tall))
        sides, strengths = floor_lines(centre[None], floor, _FLOOR_REACH, camera)
        tiles.set(segments=list(sides), color=[to_rgba(PALE, one) for one in strengths], visible=has_floor(body))
        lines, colours = zip(*bones(pose, body, camera), strict=True)
        limbs.set(segments=lines, color=colours)
        cursor.set_xdata([take.start + moment])
        is_lost = any(since < moment < until for since, until in body.gaps)
        for artist in (tiles, lost if is_lost else limbs, cursor):
            figure.draw_artist(artist)
        for word, age in zip(words, take.start + moment - appear, strict=True):
            if age >= -1e-6 or done == len(moments):
                is_fresh = age < _FRESH_SECONDS and done < len(moments)
                word.set_bbox({"facecolor": _FRESH, "linewidth": 0, "pad": 2} if is_fresh else None)
                figure.draw_artist(word)
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        progress("drawing frames", done, len(moments))


def _laid_out(figure: Figure, tokens: list[str]) -> tuple[list[Text], int]:
    """Each word in its place in the finished sentence, and their height in pixels."""
    words = [figure.text(0, 0, token, fontsize=12, color=INK, transform=None, animated=True) for token in tokens]
    lines: list[list[tuple[Text, float]]] = [[]]
    for word in words:
        advance = word.get_window_extent().width + 6
        if lines[-1] and sum(width for _, width in lines[-1]) + advance > _WIDTH - 2 * _MARGIN:
            lines.append([])
        lines[-1].append((word, advance))
    for below, line in enumerate(reversed(lines)):
        left = (_WIDTH - sum(width for _, width in line)) / 2
        for word, width in line:
            word.set_position((round(left), _TIMELINE + 8 + below * _LINE))
            left += width
    return words, len(lines) * _LINE + 8


def _draw_timeline(axes: Axes, take: Captioned, appear: Array) -> None:
    axes.vlines(appear, 0, 1, color=GREY, linewidth=0.8)
    axes.set(xlim=(take.seconds(0), take.seconds(take.steps)), ylim=(0, 1), yticks=[])
    axes.set_xlabel("Time (s), with a mark for each word", labelpad=1)
    axes.spines["left"].set_visible(False)


def _palette() -> Image.Image:
    """One palette for all frames, so that colours don't flicker: each ink blended with its backgrounds."""
    blends = [(ink, "white") for ink in ("black", INK, BLUE, VERMILION)] + [(INK, _FRESH)]
    colours = np.concatenate([np.linspace(to_rgb(paper), to_rgb(ink), 16) for ink, paper in blends])
    palette = Image.new("P", (1, 1))
    palette.putpalette((colours * 255).round().astype(np.uint8).tobytes())
    return palette
