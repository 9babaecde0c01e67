import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from takes import run

from kinescribe.errors import InputError
from kinescribe.motion.clips import Request, sole_body
from kinescribe.motion.text.caption import Caption, Phrase
from kinescribe.performer import to_bvh
from kinescribe.scoring.evaluation import Evaluation, TimingScores, save_evaluations
from kinescribe.scoring.segmentation import Fit, Segmentation

pytest.importorskip("matplotlib")

from matplotlib.colors import to_hex
from PIL import Image, ImageSequence

from kinescribe import plots as figures
from kinescribe.plots.faded import opacity, phrase_weights
from kinescribe.plots.skeleton import Camera, bones
from kinescribe.plots.style import BLUE, VERMILION

AWKWARD = r"$\frac{a$ <b>&"


def plot(*arguments):
    return run("plot", *arguments)


def texts_in(svg):
    return [element.text for element in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture(scope="module")
def take(routine, tmp_path_factory):
    """Two seconds of a left wave, taken to begin at second 60. Each token attends to three steps."""
    path = tmp_path_factory.mktemp("take") / "take.bvh"
    path.write_text(to_bvh(routine))
    positions = np.array([2, 10, 15, 18])
    attention = np.zeros((4, 20))
    for row, step in zip(attention, positions, strict=True):
        row[step - 1 : step + 2] = 0.32, 0.33, 0.35
    windows = np.add.outer(positions, [-2, 2])
    caption = Caption(["he", "waves", AWKWARD], 0, attention, positions, windows, [Phrase("wave", 1, 4)])
    return figures.Captioned(sole_body(path, Request.of(start=1, end=3)), caption, 60)


def test_equations_17_and_18_match_a_case_worked_by_hand():
    attention = np.array([[9, 9, 9], [0.02, 0.04, 0], [0, 0.02, 0.04]])
    weights = phrase_weights(Caption(["he", "waves"], 0, attention, None, None, []), Phrase("wave", 1, 3))
    assert weights == pytest.approx([0.01, 0.03, 0.02])
    softmax = np.exp([1, 3, 2]) / np.exp([1, 3, 2]).sum()
    assert opacity(weights) == pytest.approx(softmax / softmax.max())


def test_the_map_marks_peaks_and_windows_in_the_files_own_seconds(take):
    axes = figures.attention_figure(take).axes[0]
    assert axes.lines[0].get_xdata() == pytest.approx([60.35, 61.15, 61.65, 61.95])
    assert (axes.patches[1].get_x(), axes.patches[1].get_width()) == pytest.approx((60.8, 0.4))
    assert axes.get_xlim() == (60, 62)


def test_poses_are_as_faint_as_equation_17_says(take):
    scene, _ = figures.word_figure(take).axes
    alphas = [alpha for *colour, alpha in scene.collections[-1].get_colors() if to_hex(colour) == BLUE.lower()]
    assert scene.get_title() == "waves"
    assert np.unique(alphas) == pytest.approx(np.exp([-3, -2, 0]))


@pytest.mark.parametrize("turn", [0, 2, 4])
def test_the_waving_left_arm_is_blue_and_on_the_viewers_right(take, turn):
    sine, cosine = np.sin(turn), np.cos(turn)
    pose = take.body.positions[40] @ np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])
    lines = bones(pose, take.body, Camera.facing(pose[None], np.ones(1)))
    left, right = (
        max((line[-1] for line, own in lines if own == colour), key=lambda end: end[1]) for colour in (BLUE, VERMILION)
    )
    assert left[0] > right[0] and left[1] > right[1] + 0.4


def test_legs_that_were_not_tracked_are_not_drawn(take):
    lines = bones(take.body.positions[0], replace(take.body, seen="upper"), Camera(0))
    assert [colour for _, colour in lines].count(BLUE) == 1


def test_words_and_names_stay_text(take, tmp_path):
    curves = figures.threshold_figure({"_" + AWKWARD: Segmentation({"a": [Fit("walk", 1, 1, 1, 1)]})})
    for figure in (figures.attention_figure(take), figures.word_figure(take, [AWKWARD]), curves):
        figures.save_figure(figure, tmp_path / "figure.svg")
        assert any(text.endswith(AWKWARD) for text in texts_in(tmp_path / "figure.svg"))


def test_the_animation_runs_at_real_speed_and_each_word_comes_at_its_time(take, tmp_path):
    figures.save_animation(take, tmp_path / "take.gif")
    clock, inked, arrivals = 0, 0, []
    with Image.open(tmp_path / "take.gif") as gif:
        for frame in ImageSequence.Iterator(gif):
            dark = np.flatnonzero((np.asarray(frame.convert("L"))[345:370] < 100).any(axis=0))
            if len(dark) and dark[-1] > inked + 3:
                inked = dark[-1]
                arrivals.append(clock)
            clock += frame.info["duration"]
    assert arrivals == [250, 1050, 1550]
    assert clock == 1950 + 1500


def fits(**ious):
    return Segmentation({name: None if iou is None else [Fit("walk", iou, 1, 1, 1)] for name, iou in ious.items()})


def test_curves_use_the_takes_in_common_and_average_seeds():
    results = {"one": fits(a=0.3, b=0.9), "seeds": [fits(a=0.4, b=None), fits(a=0.8, b=0.1)]}
    one, one_dashed, seeds, seeds_dashed = figures.threshold_figure(results).axes[1].lines
    assert [line.get_ydata()[0] for line in (one_dashed, seeds_dashed)] == pytest.approx([0.3, 0.6])
    assert [line.get_ydata()[10] for line in (one, seeds)] == [0, 0.5]
    assert figures.threshold_figure(results, common=False).axes[1].lines[1].get_ydata()[0] == pytest.approx(0.6)
    with pytest.raises(InputError, match="--all-takes"):
        figures.threshold_figure({"one": fits(a=1, b=None), "other": fits(a=None, b=1)})


def test_curves_are_drawn_from_saved_scores(tmp_path):
    paths = [tmp_path / name for name in ("mlp.json", "gru.json", "untimed.json")]
    for path, timing in zip(paths, [TimingScores.of(fits(a=0.7)), TimingScores.of(fits(a=0.2)), None], strict=True):
        save_evaluations([Evaluation(system="m", text={}, timing=timing)], path)
    assert plot("thresholds", *paths[:2], "-o", tmp_path / "curves.svg").exit_code == 0
    assert {"mlp", "gru", "1 take in common"} <= set(texts_in(tmp_path / "curves.svg"))
    assert "untimed.json: has no timing scores" in plot("thresholds", *paths, "-o", tmp_path / "curves.svg").stderr
    paths[0].write_text("{}")
    assert "mlp.json: holds no scores" in plot("thresholds", paths[0], "-o", tmp_path / "curves.svg").stderr


@pytest.mark.parametrize(
    ("command", "name", "magic"),
    [("words", "a.PNG", b"\x89PNG"), ("phrases", "a.pdf", b"%PDF"), ("animation", "a.gif", b"GIF89a")],
)
def test_a_users_file_is_drawn_with_the_bundled_model(bvh, command, name, magic):
    result = plot(command, bvh, "--to", 3, "-o", bvh.parent / name)
    assert "waves" in result.stdout
    assert (bvh.parent / name).read_bytes().startswith(magic)


def test_plotting_needs_no_pytorch(bvh):
    program = "import sys; sys.modules['torch'] = None; from kinescribe.cli import main; main()"
    subprocess.run([sys.executable, "-c", program, "plot", "attention", bvh, "-o", bvh.parent / "a.svg"], check=True)
    assert {"waves", "walks", "kicks", "<end>"} <= set(texts_in(bvh.parent / "a.svg"))


def test_what_cannot_be_drawn_is_refused_with_advice(bvh, take):
    out = bvh.parent / "a.png"
    for arguments, status, cause in (
        (["attention", bvh, "-o", out.with_suffix(".gif")], 2, ".png or .svg or .pdf"),
        (["attention", bvh, "-o", out, "--fps", 3], 1, "--from and --to"),
        (["attention", bvh, "-o", out, "--model", bvh], 1, "not a model"),
        (["attention", bvh.parent / "a.mp4", "-o", out], 1, "is a film"),
        (["words", bvh, "-o", out, "--word", "swims"], 1, "no 'swims' in its caption, 'a person waves"),
    ):
        result = plot(*arguments)
        assert (result.exit_code, len(result.stderr.splitlines())) == (status, 1) and cause in result.stderr
    assert not out.exists()
    with pytest.raises(InputError, match="--from and --to"):
        replace(take, caption=replace(take.caption, words=["waves"] * 81))
